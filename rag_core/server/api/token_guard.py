"""What every API request passes before its body is read: the token, its scope, the rate and the size."""

import asyncio
import logging
import re
from typing import Annotated

from fastapi import Depends, Request
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rag_core.errors import AccessError
from rag_core.messages import say
from rag_core.schemas import Within
from rag_core.server import services
from rag_core.server.access.tokens import Grant
from rag_core.server.api.refusals import refusal, retry_after
from rag_core.server.services import Visit
from rag_core.text.normalising import clean, fold, one_line

_OPEN = re.compile(r"/(?:health|docs|openapi\.json|static-offline-docs/[\w.-]+)")
_MOST_JSON_BYTES = 2**20
_MOST_AT_WORK = 32
"""This is below the size of the thread pool, so that the pages and the health check still get a thread."""
_MOST_IN_PROGRESS = 128
"""This also counts the requests that wait their turn, which take no thread."""
logger = logging.getLogger(__name__)


class TokenGuard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._rate = MovingWindowRateLimiter(MemoryStorage())
        self._in_progress = 0
        self._turns = asyncio.Semaphore(_MOST_AT_WORK)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "").removeprefix(scope.get("root_path", ""))
        if scope["type"] != "http" or (_OPEN.fullmatch(path) and scope["method"] in ("GET", "HEAD")):
            await self._app(scope, receive, send)
            return
        try:
            most_bytes = await run_in_threadpool(self._admit, scope, path)
            if self._in_progress >= _MOST_IN_PROGRESS:
                raise HTTPException(429, say("api.busy"), {"Retry-After": "2"})
        except HTTPException as error:
            await refusal(scope, error.status_code, error.detail, error.headers)(scope, receive, send)
            return
        self._in_progress += 1
        try:
            async with self._turns:
                await self._app(scope, limited(receive, most_bytes), send)
        except Exception:  # it is caught here, or the framework would print it with its message
            logger.exception("request failed")
            await refusal(scope, 500, say("api.unexpected"))(scope, receive, send)
        finally:
            self._in_progress -= 1

    def _admit(self, scope: Scope, path: str) -> int:
        """Checks the token, its scope, the rate and the stated size. Returns the most bytes that the body may have."""
        shared = services.current()
        headers = Headers(scope=scope)
        scheme, _, token = headers.get("authorization", "").partition(" ")
        try:
            if scheme.lower() != "bearer":
                raise AccessError(say("api.token_missing"))
            grant = scope["grant"] = shared.tokens.grant(token.strip())
            scope["visit"] = Visit(shared, shared.permissions.rights_of_token(grant))
        except AccessError as error:
            raise HTTPException(401, str(error), {"WWW-Authenticate": "Bearer"}) from error
        is_writing = path.startswith("/documents") and scope["method"] not in ("GET", "HEAD")
        if is_writing and grant.scope != "write":
            raise HTTPException(403, say("api.token_reads_only"))
        settings = shared.library.settings
        limit = RateLimitItemPerMinute(settings.requests_a_minute)
        if not self._rate.hit(limit, grant.jti):
            why = say("api.too_many_requests", count=limit.amount)
            raise HTTPException(429, why, retry_after(self._rate, limit, grant.jti))
        most_bytes = _MOST_JSON_BYTES
        if is_writing:
            most_bytes += settings.max_file_mb * 2**20
        if (length := headers.get("content-length", "")).isdecimal() and int(length) > most_bytes:
            raise _too_large(most_bytes)
        return most_bytes


def _too_large(most: int) -> HTTPException:
    return HTTPException(413, say("api.request_too_large", most=most))


def limited(receive: Receive, most: int) -> Receive:
    """Wraps `receive` to refuse a body of more than `most` bytes, since a body need not state its length."""
    received = 0

    async def counting() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > most:
            raise _too_large(most)
        return message

    return counting


def _grant(request: Request) -> Grant:
    grant: Grant = request.scope["grant"]
    return grant


def _visit(request: Request) -> Visit:
    visit: Visit = request.scope["visit"]
    return visit


Granted = Annotated[Grant, Depends(_grant)]
Shared = Annotated[Visit, Depends(_visit)]


def within(grant: Grant, collection: str | None) -> Within:
    """The library enforces a token's limits. This only gives a client that names the wrong collection its 403."""
    if (
        collection is not None
        and grant.collections
        and fold(one_line(clean(collection))) not in map(fold, grant.collections)
    ):
        raise HTTPException(403, say("api.token_not_for_collection"))
    return Within(collection=collection)
