"""Responses that turn a request down, in the language that its client asks for."""

import json
import math
import time
from collections.abc import Mapping

from limits import RateLimitItem
from limits.strategies import RateLimiter
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse, Response
from starlette.types import Scope

from rag_core import logs
from rag_core.messages import Language, known, translated


def asked_in(scope: Scope) -> Language:
    return known(Headers(scope=scope).get("accept-language"))


def refusal(scope: Scope, status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    """`detail` is where FastAPI's clients look, and `error` where OpenAI's do."""
    message = translated(message, asked_in(scope))
    body = {"detail": message, "error": {"message": message, "code": status}, "request_id": logs.request_id.get()}
    return Response(json.dumps(body), status, headers, "application/json")


def plain_refusal(scope: Scope, status: int, message: str) -> Response:
    return PlainTextResponse(translated(message, asked_in(scope)), status)


def retry_after(limiter: RateLimiter, limit: RateLimitItem, *key: str) -> dict[str, str]:
    seconds = limiter.get_window_stats(limit, *key).reset_time - time.time()
    return {"Retry-After": str(max(1, math.ceil(seconds)))}
