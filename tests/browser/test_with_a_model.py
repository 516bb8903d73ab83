import threading

import mammoth
import pytest
from playwright.sync_api import expect

from tests.browser.steps import ask, press, send
from tests.files import pdf
from tests.scripted import Call, Say, citing, judging

SQL = "SELECT sum(Cost) AS total FROM repairs"
EMAIL = "Dear Ms Oke,\n\nRepairs cost **450** in all. [[450]] You pay for them. [[landlord pays]]\n\nRegards,\nSam"


def test_from_a_question_through_a_tool_call_and_an_email_to_a_word_file(visit, serve, add, server):
    add({"Lease.pdf": pdf(["The landlord pays for all repairs."]), "repairs.csv": "Job,Cost\nTap,150\nRoof,300\n"})
    go_on = threading.Event()
    server.judge = judging({"450": ("stated", "450"), "pay": ("stated", "landlord pays for all repairs")})
    server.replies = [
        Call(query={"sql": SQL}, read={"document": "Lease.pdf", "pages": "1"}),
        lambda request: Say([go_on, citing("They cost 450. [[450]] The owner pays. [[landlord pays]]")(request)]),
        citing(EMAIL),
    ]
    settings = server.settings() | {"check_by": "model"}
    page = visit(serve(**{f"FOOTNOTE_{name.upper()}": value for name, value in settings.items()}))
    send(page, "What did the repairs cost, and who pays?")
    expect(page.locator(".fn-steps")).to_contain_text("Reading Lease.pdf, pages 1")
    go_on.set()
    page.locator(".fn-answer").get_by_role("button", name="1").click()
    expect(page.locator(".fn-evidence .fn-sql")).to_have_text(SQL)
    expect(page.locator(".fn-evidence mark")).to_have_text("450")

    email = ask(page, "as an email")
    expect(email.locator(".fn-verdict")).to_have_count(2)
    expect(page.locator(".fn-flag, .fn-notice")).to_have_count(0)
    page.get_by_role("button", name="Copy text only").last.click()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == "Dear Ms Oke,\n\nRepairs cost 450 in all. You pay for them.\n\nRegards,\nSam"
    with page.expect_download() as download:
        page.get_by_role("link", name="Word").last.click()
    with download.value.path().open("rb") as file:
        html = mammoth.convert_to_html(file).value
    assert download.value.suggested_filename == "as-an-email.docx"
    assert "Dear Ms Oke," in html and SQL in html and "Lease.pdf, p. 1: “landlord pays for all repairs”" in html


@pytest.mark.usefixtures("only_in_ci")
def test_a_text_is_checked_with_no_model_and_each_claim_opens_its_page(visit, serve, add):
    add({"Lease.pdf": pdf(["The tenant must give 30 days of notice."], ["The landlord pays for all repairs."])})
    page = visit(serve())
    page.get_by_role("link", name="Check my text").click()
    draft = b"The landlord pays for all repairs. The tenant must give 90 days of notice."
    page.locator("input[type=file]").set_input_files({"name": "mail.txt", "mimeType": "text/plain", "buffer": draft})
    expect(page.get_by_label("Your text")).to_have_value(draft.decode())
    press(page, "Check")
    expect(page.locator(".fn-tally")).to_contain_text("Confirmed: 1. Contradicted: 1.")
    expect(page.locator(".fn-instead")).to_contain_text("30 days")
    page.locator(".fn-answer").get_by_role("button", name="1").click()
    expect(page.get_by_text("Page 2 of 2")).to_be_visible()
    expect(page.get_by_role("link", name="Word")).to_be_visible()
