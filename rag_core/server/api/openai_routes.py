"""OpenAI's chat protocol, so that existing chat clients can use a collection as a model."""

import json
import logging
import secrets
import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from typing import Any, NamedTuple

from fastapi import APIRouter, HTTPException
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from rag_core.messages import known, say
from rag_core.models.token_counts import estimate
from rag_core.quoting.exports import with_sources
from rag_core.schemas import Answer, Turn, Within
from rag_core.server.api import housekeeping
from rag_core.server.api.chat_routes import LONGEST_TURN, MOST_TURNS, Question, event_stream
from rag_core.server.api.token_guard import Granted, Shared, within
from rag_core.server.services import ANSWERS_AT_ONCE, Visit

_ALL = "footnote"
router = APIRouter(prefix="/v1", tags=["OpenAI-compatible"])
logger = logging.getLogger(__name__)


class ReplyPiece(NamedTuple):
    """One piece of a reply. The last piece of an answer also holds the whole text."""

    text: str
    extras: dict[str, Any]
    whole: str = ""


class ContentPart(BaseModel):
    type: str
    text: str = ""


class OpenAIMessage(BaseModel):
    role: str
    content: str | list[ContentPart] | None = None

    @property
    def text(self) -> str:
        return "\n".join(part.text for part in self.content) if isinstance(self.content, list) else self.content or ""


class Completion(BaseModel):
    """Other fields, and system messages, are accepted and ignored."""

    model: str
    messages: list[OpenAIMessage] = Field(min_length=1)
    stream: bool | None = False
    stream_options: dict[str, Any] | None = None


@router.get("/models")
def models(shared: Shared) -> dict[str, Any]:
    """`footnote` is all that the token may see; each other model is a collection."""
    return {"object": "list", "data": [model(name, shared) for name in _models(shared)]}


@router.get("/models/{name:path}")
def model(name: str, shared: Shared) -> dict[str, Any]:
    _collection(name, shared)
    return {"id": name, "object": "model", "created": 0, "owned_by": "footnote"}


@router.post("/chat/completions", response_model=None)
def complete(request: Completion, grant: Granted, shared: Shared) -> dict[str, Any] | StreamingResponse:
    """The protocol cannot take text back, so a stream holds each sentence only once it is checked."""
    scope = within(grant, _collection(request.model, shared))
    if housekeeping_reply := housekeeping.reply_to(housekeeping.question_in(request.messages[-1].text)):
        pieces: Iterable[ReplyPiece] = [ReplyPiece(housekeeping_reply, {})]
    else:
        pieces = _answer_pieces(_question(request.messages[-1]), _history(request.messages[:-1]), scope, shared)
    head = {"id": f"chatcmpl-{secrets.token_hex(12)}", "created": int(time.time()), "model": request.model}
    if request.stream:
        return event_stream(_chunks(head | {"object": "chat.completion.chunk"}, pieces, request))
    all_pieces = list(pieces)
    *_, last = all_pieces
    text = last.whole or "".join(piece.text for piece in all_pieces)
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    return head | {"object": "chat.completion", "choices": [choice], "usage": _usage(request, text)} | last.extras


def _answer_pieces(question: str, history: list[Turn], scope: Within, shared: Visit) -> Iterator[ReplyPiece]:
    sent = ""
    with ANSWERS_AT_ONCE, closing(shared.assistant.stream(question, history, checked=True, **scope)) as events:
        for event in events:
            if event.type == "checked" and event.text:
                sent += event.text
                yield ReplyPiece(event.text, {})
            elif event.answer:
                whole = with_sources(event.answer)
                withdrawn = f"\n\n{say('api.withdrawn', known(event.answer.trace.language))}\n\n{whole}"
                rest = whole[len(sent) :] if whole.startswith(sent) else withdrawn
                yield ReplyPiece(rest, _extras(event.answer), whole)


def _history(messages: list[OpenAIMessage]) -> list[Turn]:
    return [
        Turn(
            role="user" if message.role == "user" else "assistant",
            content=message.text.partition("\n\n---\n")[0][:LONGEST_TURN],
        )
        for message in messages[-MOST_TURNS:]
        if message.role in ("user", "assistant")
    ]


def _collection(name: str, shared: Visit) -> str | None:
    if name not in (offered := _models(shared)):
        raise HTTPException(404, say("api.no_such_model", names=", ".join(offered)))
    return offered[name]


def _usage(request: Completion, reply: str) -> dict[str, int]:
    """Estimates the tokens that the client sent and received."""
    sent = sum(estimate(message.text) for message in request.messages)
    received = estimate(reply)
    return {"prompt_tokens": sent, "completion_tokens": received, "total_tokens": sent + received}


def _models(shared: Visit) -> dict[str, str | None]:
    return {_ALL: None} | {name: name for name in shared.library.collections()}


def _question(message: OpenAIMessage) -> str:
    has_non_text = isinstance(message.content, list) and any(part.type != "text" for part in message.content)
    if message.role != "user" or has_non_text:
        raise HTTPException(422, say("api.last_message_not_a_question"))
    try:
        return str(TypeAdapter(Question).validate_python(housekeeping.question_in(message.text)))
    except ValidationError as error:
        raise HTTPException(422, say("api.question_not_valid", cause=error.errors()[0]["msg"])) from error


def _extras(answer: Answer) -> dict[str, Any]:
    return answer.model_dump(mode="json", include={"citations", "refused", "certainty", "notices"})


def _chunks(head: dict[str, Any], pieces: Iterable[ReplyPiece], request: Completion) -> Generator[str, None, None]:
    def line(delta: dict[str, str], finish: str | None = None, **extras: Any) -> str:
        choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
        return f"data: {json.dumps(head | {'choices': choices} | extras)}\n\n"

    text, extras = "", {}
    try:
        for piece in pieces:
            yield line({"content": piece.text} | ({} if text else {"role": "assistant"}))
            text += piece.text
            extras = piece.extras
    except Exception:  # the status line has gone, so the stream itself must say it
        logger.exception("stream failed")
        yield f"data: {json.dumps({'error': {'message': say('api.unfinished')}})}\n\n"
        return
    yield line({}, "stop", **extras)
    if (request.stream_options or {}).get("include_usage"):
        yield line({}, choices=[], usage=_usage(request, text))
    yield "data: [DONE]\n\n"
