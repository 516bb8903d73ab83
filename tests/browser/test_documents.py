"""A document's outline, and adding a web page."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import ask, press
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
        page.wait_for_function("Boolean(window.footnoteStop)")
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
