import os
import re
import subprocess
import sys
import time
from pathlib import Path

import jwt
import pytest

from rag_core.errors import InputError
from rag_core.server.access.accounts import COOKIE, Accounts

PASSWORD = "correct horse battery"


def routes(api):
    paths = api.app.openapi()["paths"]
    return [
        (method, "/api" + re.sub(r"\{.*\}", "1", path))
        for path, methods in paths.items()
        for method in methods
        if path != "/health"
    ]


def test_a_bad_token_is_refused_on_every_route(api, library):
    claims = {"jti": "x", "scope": "write", "aud": "api", "exp": time.time() + 600}
    rotated = api.tokens.issue("write", 600)
    api.tokens.rotate()
    Accounts(library).set("ann", PASSWORD)
    cookie = Accounts(library).sign_in("ann", PASSWORD)
    bad = {
        "missing": None,
        "expired": api.tokens.issue("write", -5),
        "unsigned": jwt.encode(claims, None, "none"),
        "wrongly signed": jwt.encode(claims, "k" * 64, "HS256"),
        "from before a rotation": rotated,
        "of an unknown scope": api.tokens.sign("api", claims | {"scope": "admin"}, 600),
        "a sign-in's": cookie,
    }
    assert len(routes(api)) == 16
    client = api.client()
    client.cookies[COOKIE] = cookie
    for kind, token in bad.items():
        for method, path in routes(api):
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            assert client.request(method, path, headers=headers).status_code == 401, (kind, path)
    refused = {
        (method, path) for method, path in routes(api) if api.client("read").request(method, path).status_code == 403
    }
    assert refused == {("post", "/api/documents"), ("post", "/api/documents/fetch"), ("delete", "/api/documents/1")}
    assert [api.client().get(f"/api/{path}").status_code for path in ("health", "docs", "openapi.json")] == [200] * 3


def test_the_token_command_and_its_secret(api, footnote, data_folder):
    grant = api.tokens.grant(
        footnote("token", "--scope", "write", "--collection", "hr", "--expires", "2h").stdout.strip()
    )
    assert (grant.scope, grant.collections) == ("write", ("hr",))
    assert (data_folder / "secret.key").stat().st_mode & 0o777 == 0o600
    earlier = api.client("read")
    footnote("token", "--rotate")
    assert earlier.get("/api/documents").status_code == 401
    assert {footnote("token", "--expires", time).returncode for time in ("soon", "0d")} == {2}


def test_the_host_and_the_origin_are_checked(api, library, monkeypatch):
    client = api.client()
    assert client.get("/").text == "the pages"
    monkeypatch.setenv("FOOTNOTE_HOSTS", "docs.example")
    assert [client.get(path, headers={"Host": "docs.example"}).status_code for path in ("/", "/api/health")] == [
        400,
        400,
    ]
    assert "footnote user add" in client.get("/", headers={"Host": "docs.example"}).text
    assert client.post("/", headers={"Origin": "http://127.0.0.1:1"}).status_code == 403
    Accounts(library).set("ann", PASSWORD)
    assert [
        client.get("/api/health", headers={"Host": host}).status_code for host in ("docs.example", "other.example")
    ] == [200, 400]


@pytest.mark.parametrize("header", ["X-Forwarded-For", "Forwarded", "X-Real-IP", "CF-Connecting-IP"])
def test_with_no_accounts_a_forwarded_request_is_refused(api, library, header):
    client = api.client()
    refused = client.get("/", headers={header: "127.0.0.1"})
    assert refused.status_code == 403 and "footnote user add" in refused.text
    Accounts(library).set("ann", PASSWORD)
    client.cookies[COOKIE] = Accounts(library).sign_in("ann", PASSWORD)
    assert client.get("/", headers={header: "127.0.0.1"}).text == "the pages"


def test_signing_in_is_throttled_and_ends_with_a_new_password(api, library):
    accounts, client = Accounts(library), api.client()
    accounts.set("Ann", PASSWORD)
    assert client.get("/?c=1", headers={"Accept": "text/html"}).headers["location"] == "/sign-in?next=%2F%3Fc%3D1"
    signed = client.post("/sign-in?next=//other.example", data={"name": "ANN", "password": PASSWORD})
    assert signed.headers["location"] == "/" and "HttpOnly" in signed.headers["set-cookie"]
    assert client.get("/").text == "the pages"
    accounts.set("ann", PASSWORD[::-1])
    assert client.get("/").status_code == 401
    attempts = [
        client.post("/sign-in", data={"name": "ann", "password": password})
        for password in [PASSWORD] * 5 + [PASSWORD[::-1]]
    ]
    assert [attempt.status_code for attempt in attempts] == [401] * 5 + [429]


def test_accounts_and_their_saved_work(library, data_folder):
    conversation = library.conversations().start("Before sign-in")
    for name in ("ann", "bo"):
        subprocess.run([sys.executable, "-m", "rag_core", "user", "add", name], input=PASSWORD, text=True, check=True)
    accounts, name = Accounts(library), conversation.conversation_id
    assert accounts.people() == [("ann", True), ("bo", False)]
    stored = b"".join(path.read_bytes() for path in data_folder.glob("catalog*"))
    assert b"$argon2id$" in stored and PASSWORD.encode() not in stored

    ann, bo = library.conversations("ann"), library.conversations("bo")
    exchange = ann.add_question(name, "Hello?")
    bo.rename(name, "Mine")
    bo.set_answer(exchange, "Mine")
    bo.delete(name)
    assert (bo.find(), bo.get(name), bo.exchange(exchange), bo.exchanges(name)) == ([], None, None, [])
    assert (ann.get(name).title, ann.exchange(exchange).reply) == ("Before sign-in", "")
    accounts.remove("ann", force=True)
    assert ann.find() == []
    with pytest.raises(InputError, match="at least 10"):
        accounts.set("cy", "short")


def test_it_refuses_to_start_beyond_loopback_without_sign_in(footnote):
    app = Path(__file__).parents[3] / "app.py"
    direct = [sys.executable, "-m", "streamlit", "run", app, "--server.address=0.0.0.0", "--server.headless=true"]
    for done in (
        footnote("serve", "--host", "0.0.0.0"),
        subprocess.run(direct, capture_output=True, text=True, timeout=120, env=os.environ),
    ):
        assert done.returncode == 1 and "footnote user add" in done.stderr and "Traceback" not in done.stderr


def test_a_refusal_is_in_the_language_that_the_client_asks_for(api):
    reply = api.client("read").get("/api/documents/d9", headers={"Accept-Language": "ko-KR,en;q=0.8"})
    assert (reply.status_code, reply.json()["detail"]) == (404, "그런 문서가 없습니다.")
