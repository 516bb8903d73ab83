"""docs/tutorial.md, step by step. With --screenshots it renews the page's pictures."""

from playwright.sync_api import expect

from tests.browser.steps import ask
from tests.docs.pages import ROOT
from tests.files import pdf

LEASE = pdf(
    ["# Tenancy agreement: 14 Maple Street", "", "This agreement is between the landlord and the tenant."],
    [
        *["# Rent", "", "The rent is 900 pounds a month. It is due on the first day of each month.", ""],
        *["# Deposit", "", "The tenant pays a deposit of 1,800 pounds before moving in.", ""],
        *["The landlord returns the deposit within 14 days of the end of the tenancy.", ""],
        *["# Pets", "", "No animal may be kept without the landlord's written consent."],
    ],
)


def test_the_tutorial(visit, serve, library, tmp_path, pytestconfig):
    def picture(name):
        assert f"screenshots/{name}.png" in (ROOT / "docs" / "tutorial.md").read_text("utf-8")
        if pytestconfig.getoption("--screenshots"):
            page.mouse.move(700, 5)
            page.wait_for_timeout(3000)
            page.screenshot(path=ROOT / "assets" / "screenshots" / f"{name}.png")

    page = visit(serve())
    page.set_viewport_size({"width": 1280, "height": 720})
    expect(start := page.get_by_role("button", name="Load the sample library")).to_be_visible()
    picture("welcome")
    start.click()
    expect(question := page.get_by_role("button", name="How many days of leave do I get?")).to_be_visible()
    library.fill_vectors()
    question.click()
    expect(page.locator(".fn-answer")).to_contain_text("25 days of paid leave")
    picture("answer")
    expect(ask(page, "What is the capital of Peru?")).to_contain_text("I can't answer")

    (tmp_path / "lease.pdf").write_bytes(LEASE)
    page.get_by_role("link", name="Documents").click()
    page.get_by_test_id("stFileUploaderDropzoneInput").set_input_files(tmp_path / "lease.pdf")
    expect(page.get_by_role("row").filter(has_text="lease.pdf")).to_contain_text("ready")
    picture("documents")

    page.get_by_role("link", name="Chat").click()
    expect(page.locator(".fn-answer")).to_have_count(2)
    page.get_by_role("button", name="New conversation").click()
    expect(page.locator(".fn-answer")).to_have_count(0)
    answer = ask(page, "When does the landlord return the deposit?")
    expect(answer).to_contain_text("within 14 days")
    answer.get_by_role("button", name="1").click()
    expect(page.locator(".fn-hit").first).to_be_visible()
    picture("evidence")
