"""Lets pages from the origins in `FOOTNOTE_CORS_ORIGINS` call the API. They still need a token."""

from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from rag_core.server import services


class OtherOrigins:
    """The settings are not yet read when the application is made."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        listed = services.current().library.settings.cors_origins.replace(",", " ").split()
        origins = [each.rstrip("/").lower() for each in listed]
        await CORSMiddleware(self._app, origins, ("GET", "POST", "DELETE"), ("*",))(scope, receive, send)
