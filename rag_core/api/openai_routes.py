"""OpenAI's chat protocol, so that existing chat clients can use a collection as a model."""

import json
import secrets
import time
from collections.abc import Generator
from typing import Any

from fastapi import APIRouter, HTTPException
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from rag_core.api.chat_routes import LONGEST_TURN, MOST_TURNS, Question, answer, event_stream
from rag_core.api.token_guard import Granted, Shared, within
from rag_core.drafting.exports import with_sources
from rag_core.messages import say
from rag_core.schemas import Answer, Turn
from rag_core.serving.services import Visit

_ALL = "footnote"
router = APIRouter(prefix="/v1", tags=["OpenAI-compatible"])


class Part(BaseModel):
    type: str
    text: str = ""


class Message(BaseModel):
    __module__ = "rag_core.api.compatible"  # as in `chat_routes`
    role: str
    content: str | list[Part] | None = None

    @property
    def text(self) -> str:
        return "\n".join(part.text for part in self.content) if isinstance(self.content, list) else self.content or ""


class Completion(BaseModel):
    """Other fields, and system messages, are accepted and ignored."""

    model: str
    messages: list[Message] = Field(min_length=1, max_length=MOST_TURNS + 1)
    stream: bool | None = False


@router.get("/models")
def models(shared: Shared) -> dict[str, Any]:
    """`footnote` is all that the token may see; each other model is a collection."""
    listed = [{"id": name, "object": "model", "created": 0, "owned_by": "footnote"} for name in _models(shared)]
    return {"object": "list", "data": listed}


@router.post("/chat/completions", response_model=None)
def complete(request: Completion, grant: Granted, shared: Shared) -> dict[str, Any] | StreamingResponse:
    """The protocol cannot take text back, so a stream holds only the checked answer, in one piece."""
    if request.model not in (known := _models(shared)):
        raise HTTPException(404, say("api.no_such_model", names=", ".join(known)))
    *earlier, last = request.messages
    history = [
        Turn(
            role="user" if each.role == "user" else "assistant",
            content=each.text.partition("\n\n---\n")[0][:LONGEST_TURN],
        )
        for each in earlier
        if each.role in ("user", "assistant")
    ]
    found = answer(shared, _question(last), history, within(grant, known[request.model]))
    head = {"id": f"chatcmpl-{secrets.token_hex(12)}", "created": int(time.time()), "model": request.model}
    if request.stream:
        return event_stream(_chunks(head, found))
    choice = {"index": 0, "message": {"role": "assistant", "content": with_sources(found)}, "finish_reason": "stop"}
    return head | {"object": "chat.completion", "choices": [choice]} | _extras(found)


def _models(shared: Visit) -> dict[str, str | None]:
    return {_ALL: None} | {name: name for name in shared.library.collections()}


def _question(message: Message) -> str:
    if message.role != "user" or (
        isinstance(message.content, list) and any(part.type != "text" for part in message.content)
    ):
        raise HTTPException(422, say("api.last_message_not_a_question"))
    try:
        return str(TypeAdapter(Question).validate_python(message.text))
    except ValidationError as error:
        raise HTTPException(422, say("api.question_not_valid", cause=error.errors()[0]["msg"])) from error


def _extras(found: Answer) -> dict[str, Any]:
    return found.model_dump(mode="json", include={"citations", "refused", "certainty", "notices"})


def _chunks(head: dict[str, Any], found: Answer) -> Generator[str, None, None]:
    head = head | {"object": "chat.completion.chunk"}
    text = {"index": 0, "delta": {"role": "assistant", "content": with_sources(found)}, "finish_reason": None}
    end = {"index": 0, "delta": {}, "finish_reason": "stop"}
    for chunk in (head | {"choices": [text]}, head | {"choices": [end]} | _extras(found)):
        yield f"data: {json.dumps(chunk)}\n\n"
    yield "data: [DONE]\n\n"
