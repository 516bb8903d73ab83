"""The sign-in page. It is plain HTML, so that nothing of the app need be served before it."""

import asyncio
import logging
import re
from html import escape
from importlib.resources import files
from string import Template
from urllib.parse import parse_qsl, urlencode

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from rag_core.errors import AccessError
from rag_core.messages import say
from rag_core.server import services
from rag_core.server.access.accounts import COOKIE, SESSION_SECONDS
from rag_core.server.api import open_id
from rag_core.server.api.refusals import asked_in, retry_after
from rag_core.server.api.token_guard import limited
from rag_core.settings import Settings
from rag_core.text.normalising import fold

SIGN_IN = "/sign-in"
TO_PROVIDER = "/sign-in/provider"
FROM_PROVIDER = "/sign-in/callback"
SIGN_OUT = "/sign-out"
OPEN = (SIGN_IN, TO_PROVIDER, FROM_PROVIDER)
"""These paths can be reached without signing in."""
PATHS = (*OPEN, SIGN_OUT)

_ATTEMPT_COOKIE = "footnote_attempt"
_ATTEMPT_SECONDS = 600
# These limit the wrong attempts in five minutes.
_FOR_A_NAME = RateLimitItemPerMinute(5, 5)
_FOR_AN_ADDRESS = RateLimitItemPerMinute(30, 5)

logger = logging.getLogger(__name__)


def address_for(connection: HTTPConnection) -> str:
    """Returns the address of the sign-in page, which afterwards leads back to the page that was asked for."""
    onward = connection.scope["path"]
    if query := connection.url.query:
        onward += f"?{query}"
    return f"{SIGN_IN}?{urlencode({'next': onward})}"


class SigningIn:
    def __init__(self) -> None:
        self._wrong_attempts = MovingWindowRateLimiter(MemoryStorage())
        self._turn = asyncio.Lock()

    async def respond(self, request: Request) -> Response:
        if request.scope["path"] in (TO_PROVIDER, FROM_PROVIDER):
            return await _through_provider(request)
        if request.method != "POST":
            return _page(request)
        if request.scope["path"] == SIGN_OUT:
            return await run_in_threadpool(_sign_out, request)
        try:
            body = await Request(request.scope, limited(request.receive, 4096)).body()
        except HTTPException:
            return _page(request, "wrong", 413)
        async with self._turn:  # or attempts side by side would all pass before the first was counted
            return await run_in_threadpool(self._sign_in, request, dict(parse_qsl(body.decode("utf-8", "replace"))))

    def _sign_in(self, request: Request, form: dict[str, str]) -> Response:
        name = fold(form.get("name", "").strip())
        limits = {_FOR_AN_ADDRESS: request.client.host if request.client else "", _FOR_A_NAME: name}
        for limit, key in limits.items():
            if not self._wrong_attempts.test(limit, key):
                return _page(request, "wait", 429, retry_after(self._wrong_attempts, limit, key))
        try:
            session = services.current().accounts.sign_in(name, form.get("password", ""))
        except AccessError:
            for limit, key in limits.items():
                self._wrong_attempts.hit(limit, key)
            return _page(request, "wrong", 401)
        return _signed_in(session, request.query_params.get("next", ""), _is_secure(request))


async def _through_provider(request: Request) -> Response:
    shared = await run_in_threadpool(services.current)
    settings, tokens = shared.library.settings, shared.tokens
    if not settings.oidc_issuer or not shared.accounts.people():
        return RedirectResponse("/", 303)
    try:
        open_id.check_who_may_sign_in(settings)  # the settings may have changed since the start
        if request.scope["path"] == TO_PROVIDER:
            is_secure = _is_secure(request)
            callback = f"{'https' if is_secure else 'http'}://{request.headers['host']}{FROM_PROVIDER}"
            address, attempt = await open_id.begin(settings, callback)
            cookie = tokens.sign("provider", attempt | {"next": request.query_params.get("next", "")}, _ATTEMPT_SECONDS)
            response: Response = RedirectResponse(address, 303)
            response.set_cookie(
                _ATTEMPT_COOKIE, cookie, _ATTEMPT_SECONDS, path=SIGN_IN, httponly=True, secure=is_secure
            )
            return response
        attempt = tokens.claims("provider", request.cookies.get(_ATTEMPT_COOKIE, ""))
        vouched = await open_id.finish(settings, attempt, dict(request.query_params))
    except Exception as error:  # the provider's reply, its keys and the way to it each fail in their own manner
        logger.exception("sign-in through the provider failed", extra={"facts": {"code": getattr(error, "error", "")}})
        return _page(request, "provider_failed", 502)
    if why := open_id.why_not_admitted(settings, vouched):
        return _page(request, why, 403)
    session = await run_in_threadpool(shared.accounts.sign_in_vouched, vouched.identity, vouched.name, vouched.groups)
    response = _signed_in(session, attempt["next"], attempt["callback"].startswith("https:"))
    response.delete_cookie(_ATTEMPT_COOKIE, SIGN_IN)
    return response


def _signed_in(session: str, onward: str, is_secure: bool) -> Response:
    response = RedirectResponse(onward if re.fullmatch(r"/\w*(?:\?[\w=&%-]*)?", onward) else "/", 303)
    response.set_cookie(COOKIE, session, SESSION_SECONDS, httponly=True, samesite="lax", secure=is_secure)
    return response


def _is_secure(request: Request) -> bool:
    """Says whether the browser uses HTTPS. Behind a proxy, only the browser's or the proxy's headers can tell."""
    return any(request.headers.get(name, "").startswith("https") for name in ("origin", "referer", "x-forwarded-proto"))


def _sign_out(request: Request) -> Response:
    accounts = services.current().accounts
    if person := accounts.person(request.cookies.get(COOKIE)):
        accounts.sign_out(person.name)
    response = RedirectResponse(SIGN_IN, 303)
    response.delete_cookie(COOKIE)
    return response


def _page(request: Request, problem: str = "", status: int = 200, headers: dict[str, str] | None = None) -> Response:
    language = asked_in(request.scope)
    words = {name: escape(say(f"sign_in_page.{name}", language)) for name in ("title", "name", "password", "provider")}
    template = Template(files("rag_core.server.api").joinpath("sign_in.html").read_text("utf-8"))
    onward = escape(urlencode({"next": request.query_params.get("next", "/")}))
    html = template.substitute(
        words,
        language=language,
        problem=problem and escape(say(f"sign_in_page.{problem}", language)),
        onward=onward,
        if_no_provider="" if Settings().oidc_issuer else "hidden",
    )
    return HTMLResponse(html, status, {"Cache-Control": "no-store", **(headers or {})})
