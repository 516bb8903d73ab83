"""A document's own page, the queue of uploads, and adding a web page."""

import pytest
from playwright.sync_api import expect

from rag_core.server.access.accounts import Accounts
from rag_core.server.access.permissions import Permissions
from tests.browser.steps import PASSWORD, ask, listening, press, sign_in
from tests.files import pdf
from tests.site import hosted
from tests.site import page as web_page

pytestmark = pytest.mark.usefixtures("only_in_ci")


def test_the_outline_jumps_to_a_page_or_a_passage(visit, serve, add):
    pages = (["# Rent", "", "The rent is 900 pounds a month."], ["# Pets", "", "Pets need consent."])
    add({"lease.pdf": pdf(*pages), "rules.md": "# Bins\n\nBins go out on Monday.\n\n# Noise\n\nBe quiet after ten."})
    address = serve()
    for document, heading, text in (("d1", "Pets", "Pets need consent."), ("d2", "Noise", "Be quiet after ten.")):
        page = visit(f"{address}/documents?d={document}")
        expect(page.locator(".fn-passage").first).to_be_visible()
        listening(page)
        page.locator(".fn-outline").get_by_role("button", name=heading).click()
        expect(page.locator(".fn-passage").first).to_contain_text(text)


def test_a_web_page_is_added_cited_with_its_link_and_fetched_again(visit, serve):
    page = visit(f"{serve()}/documents")
    with hosted({"/fees": web_page("The yearly fee is 80 pounds.")}) as site:
        page.get_by_role("radio", name="A web address").click()
        page.get_by_label("The address of a page or a PDF").fill(f"{site.address}/fees")
        press(page, "Fetch")
        expect(page.get_by_text("Added: 1.")).to_be_visible()
        press(page, "/fees.html")
        site.pages["/fees"] = web_page("The yearly fee is 95 pounds.")
        press(page, "Fetch again")
        expect(page.get_by_text("Changed: 1.")).to_be_visible()
    page.get_by_role("link", name="Chat").click()
    expect(ask(page, "What is the yearly fee?")).to_contain_text("95 pounds")
    expect(page.locator(".fn-sources").get_by_role("link")).to_have_attribute("href", f"{site.address}/fees")


def test_a_document_says_that_it_is_being_read_again_only_while_it_is(visit, serve, add, library):
    add({"lease.pdf": pdf(["The rent is 900 pounds a month."])})
    page = visit(f"{serve()}/documents?d=d1")
    with library.store.database.lock("uploads"):
        press(page, "Read again")
        expect(page.get_by_text("is being read again")).to_be_visible()
    expect(page.get_by_text("is being read again")).to_have_count(0)


def test_a_clash_a_failure_and_a_watched_folder_name_their_collections(visit, serve, add, library, tmp_path):
    add({"a.txt": "Lunch is at noon."}, collection="canteen")
    library.uploads.add([("a.txt", b"Lunch is at one.")], collection="canteen", on_clash="hold")
    library.uploads.add([("bad.pdf", b"junk")], collection="office")
    (tmp_path / "inbox").mkdir()
    library.watch(tmp_path / "inbox", collection="post")
    page = visit(f"{serve()}/documents")
    expect(page.locator(".fn-queue")).to_contain_text("The collection canteen already has a different a.txt")
    expect(page.locator(".fn-queue")).to_contain_text("bad.pdf was not added to office")
    page.get_by_role("radio", name="A watched folder").click()
    expect(page.get_by_text("inbox, into post")).to_be_visible()


def test_a_reader_is_offered_no_choice_that_is_not_theirs(visit, serve, add, library):
    add({"a.txt": "Lunch is at noon."}, collection="canteen")
    library.uploads.add([("a.txt", b"Lunch is at one.")], collection="canteen", on_clash="hold")
    Accounts(library).set("ann", PASSWORD, is_admin=True)
    Accounts(library).set("bo", PASSWORD)
    Permissions(library).grant("canteen", ["bo"], "read")
    page = sign_in(visit(f"{serve()}/documents"), "bo")
    expect(page.get_by_role("button", name="a.txt")).to_be_visible()
    expect(page.get_by_role("button", name="Replace")).to_have_count(0)
