"""Each thing is done twice, in two tabs, and with a reload between."""

import pytest
from playwright.sync_api import expect

from rag_core import Settings
from rag_core.schemas import Scope
from tests.browser.steps import another_tab, ask, idle, pick, press

pytestmark = pytest.mark.usefixtures("only_in_ci")


def test_the_scope(visit, serve, add, library):
    def choose(page, *collections):
        press(page, "Scope")
        for collection in collections:
            pick(page, "Collection", collection)
            expect(page.locator(".fn-title")).to_contain_text(collection.replace("Any", "All documents"))
        page.keyboard.press("Escape")

    for name, text in {
        "food": "Lunch is at noon.",
        "cars": "Visitors park on level three.",
        "tea": "Tea is free.",
    }.items():
        add({f"{name}.txt": text}, collection=name)
    page = visit(serve())
    choose(page, "cars", "tea", "food")
    ask(page, "When is lunch?")
    other = another_tab(page)
    choose(other, "cars", "Any", "tea")
    other.close()
    expect(ask(page, "Which glacier carved the Yosemite valley?")).to_contain_text("tea.txt")
    choose(page, "food", "cars")
    page.reload()
    expect(page.locator(".fn-title")).to_contain_text("cars")
    press(page, "New conversation")
    expect(page.locator(".fn-title")).to_contain_text("All documents")
    choose(page, "tea")
    ask(page, "Where do the visitors park their cars?")
    press(page, "Search everything")
    expect(page.locator(".fn-answer").nth(1)).to_contain_text("level three")
    assert [each.scope for each in library.conversations().find()] == [Scope(), Scope(collection="cars")]

    press(page, "More")
    for title in ("Parking", "Cars", "Parking"):
        page.get_by_label("Title").fill(title)
        page.keyboard.press("Enter")
        expect(page.locator(".fn-title .fn-name")).to_have_text(title)
    with page.expect_download() as download:
        page.get_by_role("link", name="Export").click()
    assert "Parking" in download.value.suggested_filename


def test_a_documents_details(visit, serve, add, library):
    def save(page, outcome="Saved.", **fields):
        for label, text in fields.items():
            page.get_by_label(label, exact=True).fill(text)
            page.keyboard.press("Enter")
            expect(page.get_by_text("Saved.", exact=True)).to_have_count(0)
            idle(page)
        press(page, "Save")
        expect(page.get_by_text(outcome, exact=outcome == "Saved.")).to_be_visible()

    add({"a.txt": "Lunch is at noon."}, quick=True)
    page = visit(f"{serve()}/documents?d=d1")
    page.get_by_label("Title").fill("Meals")
    other = another_tab(page)
    save(other, Author="Kim")
    save(page)
    expect(page.get_by_label("Author")).to_have_count(1)
    expect(page.get_by_label("Author")).to_have_value("Kim")
    other.reload()
    save(other, Author="Lee", Year="2020")
    save(page, "someone changed Author to “Lee”", Author="Park")
    save(page)
    [document] = library.documents()
    assert (document.title, document.author, document.year) == ("Meals", "Park", 2020)


def test_a_batch_waits_for_a_choice_and_many_are_moved_and_removed(visit, serve, add, library):
    add({"a.txt": "One."}, quick=True)
    page = visit(f"{serve()}/documents")
    files = [{"name": f"{name}.txt", "mimeType": "text/plain", "buffer": f"{name} two.".encode()} for name in "abc"]
    page.get_by_test_id("stFileUploaderDropzoneInput").set_input_files(files)
    expect(page.get_by_role("heading", name="3 documents")).to_be_visible()
    page.reload()
    press(page, "Keep both")
    expect(page.get_by_role("heading", name="4 documents")).to_be_visible()

    for name in "bc":
        page.get_by_label(f"Select {name}.txt").check()
    expect(page.get_by_text("2 selected")).to_be_visible()
    page.get_by_role("button", name="Move", exact=True).click()
    page.get_by_test_id("stPopoverBody").get_by_role("combobox").fill("law")
    page.get_by_role("option", name="law").click()
    press(page, "Move them")
    expect(page.get_by_text("2 documents were changed.")).to_be_visible()
    assert {document.source for document in library.documents() if document.collection == "law"} == {"b.txt", "c.txt"}
    page.keyboard.press("Escape")
    page.get_by_label("Select all 4").check()
    expect(page.get_by_text("4 selected")).to_be_visible()
    press(page, "Remove")
    press(page, "Undo")
    page.get_by_label("Select b.txt").check()
    expect(page.get_by_text("1 selected")).to_be_visible()
    press(page, "Remove")
    expect(page.get_by_text("Erased: b.txt.")).to_be_visible()
    assert len(library.documents()) == 3


def test_settings(visit, serve):
    def save(page):
        expect(page.get_by_text("Saved.")).to_have_count(0)
        idle(page)
        press(page, "Save")
        expect(page.get_by_text("Saved.")).to_be_visible()
        return Settings().llm, Settings().strict

    page = visit(f"{serve()}/settings")
    for model in ("one", "two"):
        page.get_by_text("Ollama", exact=True).click()
        for label, text in {"Model": model, "Address": "http://127.0.0.1:9"}.items():
            page.get_by_role("textbox", name=label).fill(text)
            page.keyboard.press("Enter")
        assert save(page) == (f"ollama:{model}", False)
    other = another_tab(page)
    other.get_by_test_id("stCheckbox").first.locator("label").click()
    assert save(other) == ("ollama:two", True)
    page.get_by_role("textbox", name="Model").fill("three")
    page.keyboard.press("Enter")
    assert save(page) == ("ollama:three", True)
    page.get_by_role("radiogroup", name="Language model").locator("label").first.click()
    assert save(page) == (None, True)
    page.reload()
    expect(page.get_by_role("radiogroup", name="Language model").get_by_role("radio").first).to_be_checked()


def test_a_model_is_found_pulled_and_tried(visit, serve, server):
    server.is_ollama, server.pulls = True, [{"digest": "a", "total": 2, "completed": 1}, {"status": "success"}]
    server.replies, address = ["Students pay £18 a month. [1]"], server.settings("ollama")["llm_url"]
    page = visit(f"{serve(FOOTNOTE_LOCAL_SERVERS=address)}/settings")
    field = page.get_by_role("textbox", name="Model", exact=True)
    page.get_by_role("button", name="Look for a model").click()
    for _ in range(2):
        page.get_by_role("textbox", name="A model to download").fill("tiny")
        press(page, "Download")
        expect(field).to_have_value("tiny")
        idle(page)
        press(page, "Use this one")
        expect(field).to_have_value("scripted")
        idle(page)
    press(page, "Save")
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert (Settings().llm, Settings().address) == ("ollama:scripted", address)
    press(page, "Try it")
    expect(page.get_by_text("better off without it")).to_be_visible(timeout=120_000)
