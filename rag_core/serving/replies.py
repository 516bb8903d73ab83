"""Answers in the making. Each has a thread of its own, so no click, reload or closed tab loses it."""

import logging
import secrets
import threading
from contextlib import closing, suppress
from dataclasses import dataclass, field

from rag_core import logs
from rag_core.errors import FootnoteError
from rag_core.messages import say
from rag_core.schemas import Answer, Conversation, Scope, Turn
from rag_core.serving.services import ANSWERS_AT_ONCE, Visit

STOPPED = "Stopped."
logger = logging.getLogger(__name__)


@dataclass
class Reply:
    exchange_id: int
    steps: list[str] = field(default_factory=list)
    text: str = ""
    """What a language model has written so far. It is not yet checked."""
    unsaved: Answer | None = None
    """The answer, if there was no room to save it."""
    is_stopped: threading.Event = field(default_factory=threading.Event)
    is_done: threading.Event = field(default_factory=threading.Event)


_replies: dict[tuple[str, int], Reply] = {}


def of(conversation_id: str) -> dict[int, Reply]:
    """By exchange. Ask before reading the exchanges, or one that ends in between would seem to have been stopped."""
    return {exchange: reply for (name, exchange), reply in dict(_replies).items() if name == conversation_id}


def start(
    visit: Visit,
    owner: str,
    conversation: Conversation,
    question: str,
    *,
    jobs: list[int] | None = None,
    again: int | None = None,
) -> Reply:
    """With `jobs`, it waits for those uploads and asks about them alone. `again` is an exchange that got no answer."""
    saved = visit.library.conversations(owner)
    reply = Reply(again or saved.add_question(conversation.conversation_id, question))
    saved.set_answer(reply.exchange_id, "")
    _replies[conversation.conversation_id, reply.exchange_id] = reply
    arguments = (reply, visit, owner, conversation, question, jobs or [])
    threading.Thread(target=_run, args=arguments, name="footnote-reply", daemon=True).start()
    return reply


def stop(visit: Visit, owner: str, conversation_id: str, exchange_id: int) -> None:
    if (reply := _replies.pop((conversation_id, exchange_id), None)) and not reply.is_done.is_set():
        reply.is_stopped.set()
        visit.library.conversations(owner).set_answer(exchange_id, STOPPED)


def _run(reply: Reply, visit: Visit, owner: str, conversation: Conversation, question: str, jobs: list[int]) -> None:
    logs.request_id.set(secrets.token_hex(8))
    saved, key = visit.library.conversations(owner), (conversation.conversation_id, reply.exchange_id)
    outcome: Answer | str
    try:
        scope = _once_read(reply, visit, jobs) if jobs else conversation.scope
        if jobs:
            saved.set_scope(conversation.conversation_id, scope)
        outcome = _answer(reply, visit, question, [] if jobs else saved.history(*key), scope)
    except FootnoteError as error:
        outcome = str(error)
    except Exception:
        logger.exception("answer failed")
        outcome = say("answers.unexpected", request=logs.request_id.get())
    if not reply.is_stopped.is_set():
        reply.unsaved = outcome if isinstance(outcome, Answer) else None
        with suppress(FootnoteError):  # on a full disk the answer is still shown
            saved.set_answer(reply.exchange_id, outcome)
            _replies.pop(key, None)
    reply.is_done.set()


def _once_read(reply: Reply, visit: Visit, ids: list[int]) -> Scope:
    reply.steps.append("read_files")
    visit.wake()
    while not all(job.is_finished for job in visit.library.uploads.jobs(ids)) and not reply.is_stopped.wait(0.2):
        if error := visit.background_error(in_reading=True):
            raise FootnoteError(error)
    jobs = visit.library.uploads.jobs(ids)
    if failed := [say("library.not_added", source=job.source, cause=job.cause) for job in jobs if job.cause]:
        raise FootnoteError(" ".join(failed))
    return Scope(documents=[job.document_id for job in jobs if job.document_id] or None)


def _answer(reply: Reply, visit: Visit, question: str, history: list[Turn], scope: Scope) -> Answer | str:
    reply.steps.append("load_models")
    visit.assistant.warm_up()
    with ANSWERS_AT_ONCE, closing(visit.assistant.stream(question, history, **scope.within())) as events:
        reply.steps.clear()
        for event in events:
            if event.answer or reply.is_stopped.is_set():
                return event.answer or STOPPED
            if event.step:
                reply.steps.append(event.step)
            reply.text = reply.text + (event.text or "") if event.step in (None, "guard") else ""
    return STOPPED
