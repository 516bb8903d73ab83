"""As a team runs it: behind a real TLS proxy, and with a real OpenID provider. Both are started here, on loopback."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest
from playwright.sync_api import expect

from rag_core.server.access.accounts import COOKIE, Accounts
from rag_core.server.access.permissions import Permissions
from tests.browser.steps import PASSWORD, ask, sign_in
from tests.certificates import self_signed
from tests.servers import free_port, running

HOST = "docs.localhost"
"""Chromium takes it for loopback, and Footnote for a name like any other."""
CADDYFILE = """{{
    admin off
    auto_https off
    default_bind 127.0.0.1
}}
https://{host}:{port} {{
    tls {certificate} {key}
    reverse_proxy {app}
}}
"""


@pytest.fixture
def proxy(only_in_ci, tmp_path, missing):
    if not shutil.which("caddy"):
        missing("Caddy is not on PATH")
    port, (certificate, key) = free_port(), self_signed(tmp_path, HOST)

    @contextmanager
    def before(app):
        (tmp_path / "Caddyfile").write_text(
            CADDYFILE.format(host=HOST, port=port, certificate=certificate, key=key, app=app)
        )
        env = os.environ | dict.fromkeys(["XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(tmp_path))
        with running(["caddy", "run", "--config", tmp_path / "Caddyfile"], port, tmp_path / "proxy.log", env):
            yield

    return SimpleNamespace(address=f"https://{HOST}:{port}", before=before)


@pytest.fixture
def provider(only_in_ci, tmp_path, missing):
    finds = ["node", "-e", "require.resolve('oidc-provider')"]
    if not shutil.which("node") or subprocess.run(finds, capture_output=True).returncode:
        missing("Node.js is not on PATH, or oidc-provider is not in NODE_PATH")
    port, people = free_port(), tmp_path / "people.json"

    @contextmanager
    def for_app(address):
        command = ["node", Path(__file__).with_name("provider.mjs"), str(port), f"{address}/sign-in/callback", people]
        with running(command, port, tmp_path / "provider.log"):
            yield

    settings = {"ISSUER": f"http://127.0.0.1:{port}", "CLIENT_ID": "footnote", "CLIENT_SECRET": "a-secret-for-tests"}
    return SimpleNamespace(
        address=settings["ISSUER"],
        env={f"FOOTNOTE_OIDC_{name}": value for name, value in settings.items()},
        knows=lambda **claims: people.write_text(json.dumps(claims)),
        for_app=for_app,
    )


def test_behind_a_tls_proxy(visit, serve, library, proxy, provider, tmp_path):
    Accounts(library).set("ann", PASSWORD)
    Permissions(library).grant("default", ["group:everyone"], "write")
    provider.knows(u1={"preferred_username": "di", "email": "di@example.org", "email_verified": True})
    (file := tmp_path / "점심.txt").write_text("Lunch is at noon.")
    app = serve(**provider.env, FOOTNOTE_HOSTS=proxy.address, FOOTNOTE_OIDC_REQUIRED_DOMAIN="example.org")
    with proxy.before(app), provider.for_app(proxy.address):
        page = sign_in(visit(f"{proxy.address}/documents"), "ann")
        page.locator("input[type=file]").set_input_files(file)
        expect(page.get_by_role("button", name=file.name)).to_be_visible()

        page = visit(proxy.address, provider.address)
        page.get_by_role("link", name="Sign in through your organisation").click()
        page.get_by_label("Who").fill("u1")
        page.keyboard.press("Enter")
        ask(page, "When is lunch?").get_by_role("button", name="1").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="Original").click()
        assert (download.value.suggested_filename, download.value.path().read_bytes()) == (file.name, file.read_bytes())
        assert [cooky["secure"] for cooky in page.context.cookies() if cooky["name"] == COOKIE] == [True]


def test_a_provider_gives_an_account_of_its_own_and_its_groups(serve, library, add, provider):
    def at_the_provider(who):
        """A browser that is about to come back, and the address that it was given."""
        browser = httpx.Client(base_url=address, trust_env=False, follow_redirects=True)
        form = browser.get("/sign-in/provider?next=/documents")
        assert parse_qs(urlsplit(form.history[0].headers["location"]).query)["code_challenge_method"] == ["S256"]
        onward = browser.post(form.url, data={"who": who}, follow_redirects=False)
        return browser, browser.send(onward.next_request, follow_redirects=False).headers["location"]

    def signed_in(who):
        browser, back = at_the_provider(who)
        reply = browser.get(back, follow_redirects=False)
        return (
            reply.status_code,
            accounts.person(browser.cookies.get(COOKIE)),
            browser.get("/download/document/d1").status_code,
        )

    (accounts := Accounts(library)).set("ann", PASSWORD)
    add({"pay.txt": "Pay is 100."}, collection="hr", quick=True)
    Permissions(library).grant("hr", ["group:hr"], "read")
    address = serve(**provider.env, FOOTNOTE_OIDC_REQUIRED_GROUP="Staff")
    assert httpx.get(f"{address}/sign-in/provider", trust_env=False).status_code == 502
    with provider.for_app(address):
        provider.knows(u1={"preferred_username": "Ann", "groups": ["staff", "HR"]}, u2={"groups": ["guests"]})
        assert signed_in("u1") == (303, ("ann-2", False), 200)
        assert signed_in("u2") == (403, None, 401)
        provider.knows(u1={"preferred_username": "renamed", "groups": "staff"})
        assert signed_in("u1") == (303, ("ann-2", False), 404)
        provider.knows(u3={"hasgroups": True, "all_groups": ["staff", "hr"]}, u4={"hasgroups": True})
        assert signed_in("u3") == (303, ("u3", False), 200)
        assert signed_in("u4") == (403, None, 401)
        provider.knows(u1={"groups": ["staff"]})
        (one, _), (_, others) = at_the_provider("u1"), at_the_provider("u1")
        assert one.get(others).status_code == 502 and COOKIE not in one.cookies
    for name, status in (("ann-2", 401), ("ann", 303)):
        form = {"name": name, "password": PASSWORD}
        assert httpx.post(f"{address}/sign-in", data=form, trust_env=False).status_code == status
