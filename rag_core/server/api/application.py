"""The FastAPI application, mounted under /api, and which other origins may call it."""

import logging
from importlib.metadata import version

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from rag_core.errors import AccessError, DocumentNotFoundError, FootnoteError, InputError, NameTakenError
from rag_core.messages import say
from rag_core.server import services
from rag_core.server.api import chat_routes, document_routes, health_routes, openai_routes, review_routes
from rag_core.server.api.refusals import refusal
from rag_core.server.api.token_guard import TokenGuard

logger = logging.getLogger(__name__)


class OtherOrigins:
    """Applies CORS. It reads the origins for each request, since the settings are not yet read when the app is made."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        listed = services.current().library.settings.cors_origins.replace(",", " ").split()
        origins = [origin.rstrip("/").lower() for origin in listed]
        await CORSMiddleware(self._app, origins, ("GET", "POST", "DELETE"), ("*",))(scope, receive, send)


def create() -> FastAPI:
    api: FastAPI = FastAPIOffline(
        title="Footnote",
        version=version("footnote-rag"),
        description="Answers from your documents, with the passage behind every sentence. `footnote token` prints "
        "a token.",
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
    )
    api.include_router(health_routes.open_router)
    for module in (chat_routes, review_routes, document_routes, openai_routes, health_routes):
        # The guard has checked the token before any body is read. This only tells the docs.
        api.include_router(module.router, dependencies=[Depends(HTTPBearer(auto_error=False))])
    for kind in (FootnoteError, HTTPException, RequestValidationError):
        api.add_exception_handler(kind, _as_response)
    api.add_middleware(TokenGuard)
    api.add_middleware(OtherOrigins)  # outside the guard, since a browser's preflight has no token
    return api


def _as_response(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(request.scope, error.status_code, error.detail, error.headers)
    if isinstance(error, RequestValidationError):
        problem = error.errors()[0]
        return refusal(request.scope, 422, f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}.")
    if isinstance(error, AccessError):
        return refusal(request.scope, 403, str(error))
    if isinstance(error, NameTakenError):
        return refusal(request.scope, 409, str(error))
    if isinstance(error, DocumentNotFoundError | InputError):
        return refusal(request.scope, 404 if isinstance(error, DocumentNotFoundError) else 422, str(error))
    logger.error("request failed", exc_info=error)  # its message names folders and servers
    return refusal(request.scope, 503, say("api.library_failed"))
