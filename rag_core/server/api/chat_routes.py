"""Chat and search."""

import asyncio
import json
import logging
import threading
from collections.abc import AsyncIterator, Generator, Sequence
from contextlib import closing
from contextvars import copy_context
from itertools import takewhile
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field, StringConstraints

from rag_core.messages import say
from rag_core.schemas import Answer, Event, Passage, Turn, TurnCitation, Within
from rag_core.server.api.token_guard import Granted, Shared, within
from rag_core.server.services import ANSWERS_AT_ONCE, Visit
from rag_core.text.language import question_language

MOST_TURNS = 100
LONGEST_TURN = 20_000
Question = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4000)]
DocumentName = Annotated[str, StringConstraints(min_length=1, max_length=1000)]
"""A document is named by its id or its source."""

router = APIRouter(tags=["asking"])
logger = logging.getLogger(__name__)


class HistoryMessage(BaseModel):
    role: Literal["user", "assistant", "system"]
    content: str = Field(max_length=LONGEST_TURN)
    citations: list[TurnCitation] = Field([], max_length=500)


class ChatRequest(BaseModel):
    question: Question
    history: list[HistoryMessage] | None = Field(None, max_length=MOST_TURNS)
    collection: str | None = Field(None, max_length=500)
    documents: list[DocumentName] | None = Field(None, max_length=1000)
    stream: bool = False


class SearchRequest(BaseModel):
    query: Question
    k: int = Field(20, ge=1, le=100)
    collection: str | None = Field(None, max_length=500)


@router.post("/chat", response_model=Answer)
def chat(request: ChatRequest, grant: Granted, shared: Shared) -> Answer | StreamingResponse:
    """With `stream`, server-sent events: `step`, `text` (not yet checked), and last `answer` or `error`."""
    history = [Turn(**message.model_dump()) for message in request.history or []]
    scope = within(grant, request.collection)
    scope["documents"] = request.documents
    if not request.stream:
        return answer(shared, request.question, history, scope)
    shared.library.scope(**scope)  # a wrong collection is an error of the request, not of the stream
    return event_stream(_events(shared, request.question, history, scope))


@router.post("/search")
def search(request: SearchRequest, grant: Granted, shared: Shared) -> list[Passage]:
    with ANSWERS_AT_ONCE:
        return shared.assistant.search(request.query, request.k, **within(grant, request.collection))


@router.get("/search")
def search_by_address(request: Annotated[SearchRequest, Query()], grant: Granted, shared: Shared) -> list[Passage]:
    return search(request, grant, shared)


def answer(shared: Visit, question: str, history: Sequence[Turn], scope: Within) -> Answer:
    with ANSWERS_AT_ONCE:
        return shared.assistant.ask(question, history, **scope)


def _events(shared: Visit, question: str, history: Sequence[Turn], scope: Within) -> Generator[str, None, None]:
    try:
        with ANSWERS_AT_ONCE, closing(shared.assistant.stream(question, history, **scope)) as events:
            yield from map(_server_sent_event, events)
    except Exception:  # the status line has gone, so the stream itself must say it
        logger.exception("stream failed")
        why = say("api.unfinished", question_language(question))
        yield f"event: error\ndata: {json.dumps({'type': 'error', 'detail': why})}\n\n"


def _server_sent_event(event: Event) -> str:
    unset = {name for name, value in event if value is None}
    return f"event: {event.type}\ndata: {json.dumps(event.model_dump(mode='json', exclude=unset))}\n\n"


def event_stream(events: Generator[str, None, None]) -> StreamingResponse:
    return StreamingResponse(
        _pumped(events),
        media_type="text/event-stream",
        headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"},
    )


async def _pumped(events: Generator[str, None, None]) -> AsyncIterator[str]:
    """A thread runs the answer at its own pace, so a client that reads slowly holds nobody else up."""
    loop = asyncio.get_running_loop()
    client_has_left = threading.Event()
    pieces: asyncio.Queue[str | None] = asyncio.Queue()

    def pump() -> None:
        for piece in takewhile(lambda _: not client_has_left.is_set(), events):
            loop.call_soon_threadsafe(pieces.put_nowait, piece)
        events.close()
        loop.call_soon_threadsafe(pieces.put_nowait, None)

    threading.Thread(target=copy_context().run, args=(pump,), daemon=True).start()
    try:
        while (piece := await pieces.get()) is not None:
            yield piece
    finally:
        client_has_left.set()
