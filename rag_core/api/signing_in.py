"""The sign-in page. It is plain HTML, so that nothing of the app need be served before it."""

import re
from html import escape
from importlib.resources import files
from string import Template
from urllib.parse import parse_qsl, urlencode

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from rag_core.access.accounts import COOKIE, SESSION_SECONDS
from rag_core.access.throttle import Throttle
from rag_core.api.guarding import limited
from rag_core.errors import AccessError
from rag_core.serving import services
from rag_core.text.normalising import fold

SIGN_IN, SIGN_OUT = PATHS = "/sign-in", "/sign-out"

_WINDOW_SECONDS = 300
_FOR_A_NAME, _FOR_AN_ADDRESS = 5, 30
_WORDS = {
    "title": ("Sign in", "로그인"),
    "name": ("Name", "이름"),
    "password": ("Password", "비밀번호"),
    "wrong": ("The name or the password is wrong.", "이름 또는 비밀번호가 올바르지 않습니다."),
    "wait": (
        "Too many attempts. Try again in five minutes.",
        "시도 횟수가 너무 많습니다. 5분 뒤에 다시 시도해 주세요.",
    ),
}


def address_for(connection: HTTPConnection) -> str:
    query = connection.url.query
    return f"{SIGN_IN}?{urlencode({'next': connection.scope['path'] + (f'?{query}' if query else '')})}"


class SigningIn:
    def __init__(self) -> None:
        self._attempts = Throttle(_WINDOW_SECONDS)

    async def respond(self, request: Request) -> Response:
        if request.method != "POST":
            return _page(request)
        if request.scope["path"] == SIGN_OUT:
            return await run_in_threadpool(_sign_out, request)
        try:
            body = await Request(request.scope, limited(request.receive, 4096)).body()
        except HTTPException:
            return _page(request, "wrong", 413)
        return await run_in_threadpool(self._sign_in, request, dict(parse_qsl(body.decode("utf-8", "replace"))))

    def _sign_in(self, request: Request, form: dict[str, str]) -> Response:
        name = fold(form.get("name", "").strip())
        limits = {f"at {request.client.host if request.client else ''}": _FOR_AN_ADDRESS, f"as {name}": _FOR_A_NAME}
        for key, most in limits.items():
            if wait := self._attempts.wait_for(key, most):
                return _page(request, "wait", 429, {"Retry-After": str(wait)})
        try:
            session = services.current().accounts.sign_in(name, form.get("password", ""))
        except AccessError:
            return _page(request, "wrong", 401)
        for key in limits:
            self._attempts.forgive(key)
        onward = request.query_params.get("next", "")
        response = RedirectResponse(onward if re.fullmatch(r"/\w*(?:\?[\w=&%-]*)?", onward) else "/", 303)
        is_secure = request.headers.get("origin", "").startswith("https:")
        response.set_cookie(COOKIE, session, SESSION_SECONDS, httponly=True, samesite="lax", secure=is_secure)
        return response


def _sign_out(request: Request) -> Response:
    accounts = services.current().accounts
    if person := accounts.person(request.cookies.get(COOKIE)):
        accounts.sign_out(person.name)
    response = RedirectResponse(SIGN_IN, 303)
    response.delete_cookie(COOKIE)
    return response


def _page(request: Request, problem: str = "", status: int = 200, headers: dict[str, str] | None = None) -> Response:
    is_korean = request.headers.get("accept-language", "").startswith("ko")
    words = {name: escape(pair[is_korean]) for name, pair in _WORDS.items()}
    template = Template(files("rag_core.api").joinpath("sign_in.html").read_text("utf-8"))
    html = template.substitute(words, language="ko" if is_korean else "en", problem=words.get(problem, ""))
    return HTMLResponse(html, status, {"Cache-Control": "no-store", **(headers or {})})
