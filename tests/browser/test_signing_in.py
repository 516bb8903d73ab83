import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from rag_core.server.access.accounts import COOKIE, Accounts
from rag_core.server.access.permissions import Permissions
from rag_core.server.access.tokens import Tokens
from tests.browser.steps import PASSWORD, ask, sign_in

pytestmark = pytest.mark.usefixtures("only_in_ci")


def test_two_people_see_only_their_own_and_a_visitor_gets_nothing(visit, serve, library, add):
    add({"a.txt": "Lunch is at noon.", "b.txt": "Visitors park on level three."})
    for name in ("ann", "bo"):
        Accounts(library).set(name, PASSWORD)
    Permissions(library).grant("default", ["group:everyone"], "write")
    address = serve()
    ann = sign_in(visit(address), "ann")
    ask(ann, "When is lunch?").get_by_role("button", name="1").click()
    with ann.expect_download() as download:
        ann.get_by_role("link", name="Original").click()
    ann.get_by_role("button", name="More").click()
    export = ann.get_by_role("link", name="Export as Markdown").get_attribute("href")
    assert "noon" in ann.request.get(address + export).text()
    ann.reload()
    expect(ann.locator(".fn-answer")).to_contain_text("noon")
    expect(ann.get_by_role("link", name="Settings")).to_be_visible()

    bo = sign_in(visit(ann.url), "bo")
    expect(bo.get_by_text("That conversation is not here")).to_be_visible()
    assert bo.request.get(address + export).status == 404
    ask(bo, "Where do visitors park?")
    expect(bo.locator(".fn-entry")).to_have_text(["Where do visitors park?"])
    expect(ann.locator(".fn-entry")).to_have_text(["When is lunch?"])
    expect(bo.get_by_role("link", name="Settings")).to_have_count(0)
    bo.get_by_role("link", name="Documents").click()
    expect(bo.get_by_text("A folder", exact=True)).to_be_visible()
    expect(bo.get_by_text("A watched folder")).to_have_count(0)
    bo.goto(f"{address}/inspector?e=1")
    expect(bo.get_by_role("row").filter(has_text="As asked")).to_contain_text("Where do visitors park?")

    cookie = next(cooky["value"] for cooky in bo.context.cookies() if cooky["name"] == COOKIE)
    (second := bo.context.new_page()).goto(f"{address}/documents")
    expect(second.get_by_role("button", name="a.txt")).to_be_visible()
    bo.get_by_role("button", name="Sign out").click()
    for tab in (bo, second):
        expect(tab.get_by_label("Password")).to_be_visible()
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


def test_an_open_page_follows_a_change_of_access_and_the_end_of_its_session(visit, serve, library, add, tmp_path):
    add({"pay.txt": "The director's salary is 900 pounds."}, collection="hr")
    for name in ("ann", "bo"):
        Accounts(library).set(name, PASSWORD)
    Permissions(library).grant("hr", ["bo"], "read")
    address = serve()
    bo, ann = sign_in(visit(address), "bo"), sign_in(visit(f"{address}/access"), "ann")
    expect(ask(bo, "What is the director's salary?")).to_contain_text("900")
    for label, choice in (("Collection", "hr"), ("People and groups", "bo")):
        ann.get_by_role("combobox", name=label).click()
        ann.get_by_role("option", name=choice, exact=True).click()
    ann.keyboard.press("Escape")
    ann.get_by_role("radiogroup").locator("label").last.click()
    ann.get_by_role("button", name="Set access").click()
    expect(ann.get_by_role("row").filter(has_text="hr")).to_have_text("hrann")
    expect(bo.locator(".fn-answer")).to_contain_text("no longer read")
    expect(bo.get_by_text("900")).to_have_count(0)

    (diary := tmp_path / "diary.txt").write_text("The picnic is on Friday.")
    bo.locator("input[type=file]").set_input_files(diary)
    expect(bo.get_by_test_id("stChatInputSubmitButton")).to_be_enabled()
    expect(ask(bo, "When is the picnic?")).to_contain_text("Friday")
    assert library.documents()[-1].collection == "~bo"

    tokens, [cookie] = Tokens(library), [cooky for cooky in bo.context.cookies() if cooky["name"] == COOKIE]
    claims = tokens.claims("app", cookie["value"])
    bo.context.add_cookies([cookie | {"value": tokens.sign("app", claims, 10)}])
    bo.reload()
    expect(bo.get_by_label("Password")).to_be_visible()
