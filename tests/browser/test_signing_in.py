import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from rag_core.access.accounts import COOKIE, Accounts
from tests.browser.steps import ask

PASSWORD = "correct horse battery"


def sign_in(page, name):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    return page


def test_two_people_see_only_their_own_and_a_visitor_gets_nothing(visit, serve, library, add):
    add({"a.txt": "Lunch is at noon.", "b.txt": "Visitors park on level three."})
    for name in ("ann", "bo"):
        Accounts(library).set(name, PASSWORD)
    with serve() as address:
        ann = sign_in(visit(address), "ann")
        ask(ann, "When is lunch?").get_by_role("button", name="1").click()
        with ann.expect_download() as download:
            ann.get_by_role("button", name="Original").click()
        ann.reload()
        expect(ann.locator(".fn-answer")).to_contain_text("noon")
        expect(ann.get_by_role("link", name="Settings")).to_be_visible()

        bo = sign_in(visit(ann.url), "bo")
        expect(bo.get_by_text("That conversation is not here")).to_be_visible()
        ask(bo, "Where do visitors park?")
        expect(bo.locator(".fn-entry")).to_have_text(["Where do visitors park?"])
        expect(ann.locator(".fn-entry")).to_have_text(["When is lunch?"])
        expect(bo.get_by_role("link", name="Settings")).to_have_count(0)
        bo.get_by_role("link", name="Documents").click()
        expect(bo.get_by_text("A folder", exact=True)).to_be_visible()
        expect(bo.get_by_text("A watched folder")).to_have_count(0)
        bo.goto(f"{address}/inspector?e=1")
        expect(bo.get_by_role("row").filter(has_text="As asked")).to_contain_text("Where do visitors park?")

        cookie = next(each["value"] for each in bo.context.cookies() if each["name"] == COOKIE)
        bo.get_by_role("button", name="Sign out").click()
        expect(bo.get_by_label("Password")).to_be_visible()
        with httpx.Client(base_url=address, trust_env=False, cookies={COOKIE: cookie}) as visitor:
            for path in (
                "/",
                "/documents",
                "/settings",
                "/_stcore/host-config",
                "/api/documents",
                "/api/../documents",
                download.value.url,
            ):
                assert visitor.get(path).status_code == 401
            assert visitor.put("/_stcore/upload_file/a/b", content=b"x").status_code == 401
        with pytest.raises(InvalidStatus, match="403"):
            connect(f"{address.replace('http', 'ws')}/_stcore/stream", proxy=None)

        docs = visit(f"{address}/api/docs")
        expect(docs.get_by_text("/v1/chat/completions").first).to_be_visible()
