"""Answers that are being made. Each runs in its own thread, so no click, reload or closed tab loses it."""

import logging
import secrets
import threading
from contextlib import closing, suppress
from dataclasses import dataclass, field

from rag_core import logs
from rag_core.errors import FootnoteError
from rag_core.library.answer_log import StoppedError
from rag_core.messages import has, known, listed, say
from rag_core.quoting.verdicts import text_to_check
from rag_core.schemas import Answer, Conversation, Notice, Progress, Scope, Turn
from rag_core.server.attachments import Attached, once_read
from rag_core.server.services import ANSWERS_AT_ONCE, Visit
from rag_core.storage.conversations import Conversations

STOPPED = "Stopped."
logger = logging.getLogger(__name__)


@dataclass
class Reply:
    exchange_id: int
    steps: list[str] = field(default_factory=list)
    """What has been done so far, in words."""
    text: str = ""
    """What a language model has written so far. It is not yet checked."""
    unsaved: Answer | None = None
    """The answer, if there was no room to save it."""
    is_stopped: threading.Event = field(default_factory=threading.Event)
    is_done: threading.Event = field(default_factory=threading.Event)


_replies: dict[tuple[str, int], Reply] = {}


def of(conversation_id: str) -> dict[int, Reply]:
    """Returns the conversation's unsaved replies, by exchange id.

    Call it before reading the exchanges, or a reply that ends in between would seem to have been stopped.
    """
    return {exchange: reply for (name, exchange), reply in dict(_replies).items() if name == conversation_id}


def start(
    visit: Visit,
    owner: str,
    conversation: Conversation,
    question: str,
    *,
    attached: Attached | None = None,
    again: int | None = None,
    in_place_of: int | None = None,
) -> Reply:
    """Starts answering the question in a new thread.

    Files that are `attached` are waited for, and join the scope. `again` is the id of an exchange that got no answer
    and is to be retried. `in_place_of` is that of one whose question was edited: only what came before it is history.
    """
    conversations = visit.library.conversations(owner)
    jobs_by_exchange = conversations.uploads(conversation.conversation_id)
    if not (attached and (attached.jobs or attached.lost)):
        attached = Attached(jobs_by_exchange.get(again or 0, []), [])
    reply = Reply(again or conversations.add_question(conversation.conversation_id, question, attached.jobs))
    if not (attached.jobs or attached.lost):
        attached = Attached(_still_being_read(visit, jobs_by_exchange), [])
    conversations.set_answer(reply.exchange_id, "")
    _replies[conversation.conversation_id, reply.exchange_id] = reply
    arguments = (reply, visit, owner, conversation, question, attached, in_place_of or reply.exchange_id)
    threading.Thread(target=_run, args=arguments, name="footnote-reply", daemon=True).start()
    return reply


def stop(visit: Visit, owner: str, conversation_id: str, exchange_id: int) -> None:
    if (reply := _replies.pop((conversation_id, exchange_id), None)) and not reply.is_done.is_set():
        reply.is_stopped.set()
        visit.library.conversations(owner).set_answer(exchange_id, STOPPED)


def _run(
    reply: Reply, visit: Visit, owner: str, conversation: Conversation, question: str, attached: Attached, before: int
) -> None:
    logs.request_id.set(secrets.token_hex(8))
    conversations = visit.library.conversations(owner)
    key = (conversation.conversation_id, reply.exchange_id)
    outcome: Answer | str
    try:
        history = conversations.history(conversation.conversation_id, before)
        if attached.jobs or attached.lost:
            scope, notices = _with_files(reply, visit, conversations, conversation, attached)
            history = history if len(scope.documents or []) > len(attached.jobs) else []
        else:
            scope, notices = _remaining_scope(visit, conversations, conversation)
        outcome = _answer(reply, visit, question, history, scope)
        if isinstance(outcome, Answer):
            outcome = _with_notices(outcome, notices)
    except FootnoteError as error:
        outcome = str(error)
    except Exception:
        logger.exception("answer failed")
        outcome = say("answers.unexpected", request=logs.request_id.get())
    if not reply.is_stopped.is_set():
        reply.unsaved = outcome if isinstance(outcome, Answer) else None
        with suppress(FootnoteError):  # on a full disk the answer is still shown
            conversations.set_answer(reply.exchange_id, outcome)
            _replies.pop(key, None)
    reply.is_done.set()


def _still_being_read(visit: Visit, jobs_by_exchange: dict[int, list[int]]) -> list[int]:
    """Returns the jobs of the conversation's latest upload, unless all of them have finished."""
    latest = jobs_by_exchange[max(jobs_by_exchange)] if jobs_by_exchange else []
    return [] if all(job.is_finished for job in visit.library.uploads.jobs(latest)) else latest


def _with_files(
    reply: Reply, visit: Visit, conversations: Conversations, conversation: Conversation, attached: Attached
) -> tuple[Scope, list[Notice]]:
    """Waits for the files, and returns the scope of the question. Files that came with none are summarised alone."""
    reply.steps.append(say("chat_page.step_read_files"))
    document_ids, notices = once_read(visit, attached)
    present = {document.document_id for document in visit.library.scope()}
    before = (conversations.get(conversation.conversation_id) or conversation).scope.documents or []
    scope = Scope(documents=list(dict.fromkeys([*(name for name in before if name in present), *document_ids])))
    # The scope is saved even if the reply was stopped, since the next question is about these files too.
    conversations.set_scope(conversation.conversation_id, scope)
    return Scope(documents=document_ids) if attached.is_alone else scope, notices


def _remaining_scope(
    visit: Visit, conversations: Conversations, conversation: Conversation
) -> tuple[Scope, list[Notice]]:
    """Returns the conversation's scope without the documents that have gone. A scope never widens by itself."""
    scope, live = conversation.scope, visit.library.scope()
    if scope.documents == []:
        raise FootnoteError(say("chat_page.none_ticked"))
    if not scope.documents:
        unfinished = [job for job in visit.library.uploads.jobs() if not job.is_finished]
        names = [job.source for job in unfinished if scope.collection in (None, job.collection)]
        notice = Notice(code="still_reading", message=say("answers.still_reading", names=listed(names, "en")))
        return scope, [notice] if names else []
    present = {f"d{document.document}" for document in live} | {document.source for document in live}
    if not (gone := [name for name in scope.documents if name not in present]):
        return scope, []
    saved_names = conversations.names_in_scope(conversation.conversation_id)
    gone_names = listed([saved_names[name] for name in gone if name in saved_names], "en")
    message = say("answers.left_the_scope", names=gone_names) if gone_names else say("answers.one_left_the_scope")
    if not (remaining := [name for name in scope.documents if name in present]):
        raise FootnoteError(message)
    return scope.model_copy(update={"documents": remaining}), [Notice(code="document_removed", message=message)]


def _with_notices(answer: Answer, notices: list[Notice]) -> Answer:
    language = known(answer.trace.language)
    localised = [notice.in_language(language) for notice in notices]
    return answer.model_copy(update={"notices": [*localised, *answer.notices]})


def _answer(reply: Reply, visit: Visit, question: str, history: list[Turn], scope: Scope) -> Answer | str:
    if reply.is_stopped.is_set():
        return STOPPED
    reply.steps.append(say("chat_page.step_load_models"))
    visit.assistant.warm_up()
    if text := text_to_check(question):
        return _verify(reply, visit, text, scope)
    with ANSWERS_AT_ONCE, closing(visit.assistant.stream(question, history, **scope.within())) as events:
        reply.steps.clear()
        for event in events:
            if event.answer or reply.is_stopped.is_set():
                return event.answer or STOPPED
            if event.doing or has(f"chat_page.step_{event.step}"):
                reply.steps.append(event.doing or say(f"chat_page.step_{event.step}"))
            if event.step in (None, "guard"):
                reply.text += event.text or ""
            else:
                reply.text = ""
    return STOPPED


def _verify(reply: Reply, visit: Visit, text: str, scope: Scope) -> Answer | str:
    def tell(progress: Progress) -> None:
        if reply.is_stopped.is_set():
            raise StoppedError
        reply.steps[:] = [str(progress)]

    with suppress(StoppedError), ANSWERS_AT_ONCE:
        return visit.assistant.verify(text, tell, **scope.within())
    return STOPPED
