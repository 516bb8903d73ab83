"""The gate checks every request to the app, so it covers the pages, the websocket, uploads and media alike."""

import ipaddress
import logging
import re
import secrets
import socket
import time
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rag_core import logs
from rag_core.errors import FootnoteError
from rag_core.messages import say
from rag_core.server import services
from rag_core.server.access.accounts import COOKIE, LOCAL_USER, NEEDS_ACCOUNT
from rag_core.server.api import signing_in
from rag_core.server.api.refusals import plain_refusal, refusal
from rag_core.settings import is_loopback

_HEADERS = {"X-Content-Type-Options": "nosniff", "X-Frame-Options": "DENY", "Referrer-Policy": "same-origin"}
_PROXY_HEADER = re.compile(r"forwarded|via|x-forwarded-.+|x-original-.+|.+-(?:real|client|connecting)-ip")
"""Headers that a proxy or a tunnel adds, even one that rewrites the host's name to this machine's own."""
_NAME_NEEDS_ACCOUNT = say("api.host_needs_account")
logger = logging.getLogger(__name__)


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._signing_in = signing_in.SigningIn()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        logs.request_id.set(secrets.token_hex(8))
        send = _recording(scope, send)
        try:
            response = await run_in_threadpool(_check, HTTPConnection(scope))
        except FootnoteError:
            logger.exception("library unavailable")
            response = refusal(scope, 503, say("api.library_unavailable"))
        if response and scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
            return
        if not response and scope["type"] == "http" and scope["path"] in signing_in.PATHS:
            response = await self._signing_in.respond(Request(scope, receive))
        await (response or self._app)(scope, receive, send)


def _check(connection: HTTPConnection) -> Response | None:
    """Returns the refusal or redirect that stops the request, or None if the request may go on."""
    shared = services.current()
    path, headers = connection.scope["path"], connection.headers
    person = shared.accounts.person(connection.cookies.get(COOKIE))
    if why := _why_not_host(headers.get("host", ""), shared.library.settings.hosts, is_shared=person != LOCAL_USER):
        return plain_refusal(connection.scope, 400, why)
    if person == LOCAL_USER and not is_loopback((connection.scope.get("server") or [""])[0]):
        return plain_refusal(connection.scope, 403, NEEDS_ACCOUNT)
    if person == LOCAL_USER and any(_PROXY_HEADER.fullmatch(name) for name in headers):
        return plain_refusal(connection.scope, 403, say("api.proxy_needs_account"))
    if path.startswith("/api/") and connection.scope["type"] == "http":
        return None  # the API takes tokens, and never cookies
    # Another port of the same host is the same site to a cookie, but not the same origin.
    if "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host"):
        return plain_refusal(connection.scope, 403, say("api.other_site"))
    if person or path in signing_in.OPEN:
        return None
    if "text/html" in headers.get("accept", ""):
        return RedirectResponse(signing_in.address_for(connection), 303)
    return plain_refusal(connection.scope, 401, say("api.sign_in_first"))


def _why_not_host(header: str, allowed: str, *, is_shared: bool) -> str | None:
    """Returns why the Host header is refused, or None if it is allowed.

    A page from another site can reach this port only under a host name of its own, so IP addresses are safe.
    """
    host = _host_in(header)
    try:
        is_local, is_known = ipaddress.ip_address(host).is_loopback, True
    except ValueError:
        names = [*map(_host_in, allowed.replace(",", " ").split()), socket.gethostname().lower()]
        is_local, is_known = host == "localhost", bool(host) and host in names
    if is_local or (is_known and is_shared):
        return None
    # A name from outside means a proxy, which would pass strangers off as this machine.
    return _NAME_NEEDS_ACCOUNT if is_known else say("api.host_not_allowed")


def _host_in(address: str) -> str:
    """Returns the host of an address, which may or may not have a scheme and a port."""
    with suppress(ValueError):
        return urlsplit(address if "://" in address else f"//{address}").hostname or ""
    return ""


def _recording(scope: Scope, send: Send) -> Send:
    """Wraps `send` to add our response headers, and to log requests to the API and the sign-in pages."""
    start = time.perf_counter()

    async def recorded(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message).update(_HEADERS | {"X-Request-ID": logs.request_id.get() or ""})
            # Only the route's pattern is logged, since a path or a query may hold a file's name or a question.
            route = getattr(scope.get("route"), "path", "") if scope["path"].startswith("/api/") else ""
            if not route and (prefix := re.match(r"^/(?:api|sign-in|sign-out)\b", scope["path"])):
                route = prefix[0]
            if route and route != "/health":
                facts = {"method": scope["method"], "route": route, "status": message["status"]}
                logger.info("request", extra={"facts": facts | {"seconds": round(time.perf_counter() - start, 3)}})
        await send(message)

    return recorded
