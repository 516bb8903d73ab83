import pytest
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from tests.browser.steps import ask, idle, pick, press
from tests.files import pdf
from tests.review.contracts import CLAUSES
from tests.versions.edits import as_markdown, as_wrapped_text

pytestmark = pytest.mark.usefixtures("only_in_ci")


def test_from_upload_to_an_exported_workbook(visit, serve, tmp_path):
    (tmp_path / "supply v1.pdf").write_bytes(pdf(as_wrapped_text(CLAUSES, 80).replace("£", "GBP ").split("\n")))
    (tmp_path / "supply v2.md").write_text(as_markdown(CLAUSES).replace("£", "GBP ").replace("Scotland", "Wales"))
    page = visit(serve())
    press(page, "Add your own documents")
    page.get_by_test_id("stFileUploaderDropzoneInput").set_input_files(sorted(tmp_path.glob("supply*")))
    expect(page.get_by_role("heading", name="2 documents")).to_be_visible()

    page.get_by_role("link", name="Review").click()
    pick(page, "Start from a list", "Contracts")
    expect(page.get_by_label("Questions, one on each line")).to_contain_text("governing law")
    press(page, "Start the review")
    expect(page.locator(".fn-cell").first).to_be_visible()
    page.reload()
    expect(page.locator(".fn-cell")).to_have_count(24)
    expect(page.get_by_role("button", name="Stop")).to_have_count(0)
    idle(page)

    page.locator(".fn-cell", has_text="Scotland").click()
    expect(page.get_by_role("dialog").locator(".fn-hit").first).to_be_visible()
    press(page.get_by_role("dialog"), "Confirm")
    expect(page.locator(".fn-cell-confirmed")).to_contain_text("Scotland")
    page.locator(".fn-cell", has_text="Wales").click()
    page.get_by_text("Correct it", exact=True).click()
    page.get_by_role("textbox", name="Answer").fill("England and Wales")
    page.keyboard.press("Enter")
    idle(page)
    press(page, "Save the correction")
    expect(page.locator(".fn-cell-corrected")).to_contain_text("England and Wales")
    with page.expect_download() as download:
        page.get_by_role("link", name="Excel").click()
    details = (
        CalamineWorkbook.from_path(download.value.path().rename(tmp_path / "a.xlsx")).get_sheet_by_index(1).to_python()
    )
    checked = [(row[2], row[3], row[5]) for row in details[1:] if row[7]]
    assert sorted(checked) == [("England and Wales", "Corrected", ""), ("Scotland", "Confirmed", "1")]

    press(page, "All reviews")
    page.get_by_text("Compare versions").click()
    expect(page.locator(".fn-change ins")).to_have_text(["Wales"])
    page.get_by_role("link", name="Chat").click()
    ask(page, "Which of these have a liability cap?")
    press(page, "Open in Review")
    expect(page.locator(".fn-cell-sure")).to_have_count(2)


def test_a_computed_answer_has_its_chart_rows_and_controls(visit, serve, add):
    add({"trips.csv": "Origin,Destination,Fare\nAyr,Ely,5\nEly,Ayr,7\nAyr,Rye,9\n"})
    page = visit(serve())
    ask(page, "What is the total fare for Ayr?")
    expect(page.locator(".fn-answer").last).to_contain_text("I read this as")
    page.locator(".fn-choices").get_by_role("button", name="= Ayr").first.click()
    expect(page.locator(".fn-answer")).to_have_count(2)
    expect(page.locator(".fn-answer").last).not_to_contain_text("I read this as")
    ask(page, "What is the total fare with origin Ayr?")
    expect(page.locator(".fn-answer").last).to_contain_text("Total of Fare: 14.")
    page.get_by_text("Matching rows", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="All of them as CSV").click()
    assert download.value.suggested_filename == "trips-Origin-Ayr.csv"
    assert download.value.path().read_text("utf-8-sig").split() == ["Origin,Destination,Fare", "Ayr,Ely,5", "Ayr,Rye,9"]
    page.get_by_text("Change the query").click()
    expect(page.get_by_role("button", name="Compute")).to_be_in_viewport()
    pick(page, "Grouped by", "Destination")
    page.keyboard.press("Escape")
    press(page, "Compute")
    expect(page.locator(".fn-answer").last.locator("tr")).to_have_text(["DestinationTotal of Fare", "Ely5", "Rye9"])
    expect(page.get_by_test_id("stVegaLiteChart")).to_be_visible()
