"""What makes the chat an assistant: sources in view, questions to begin with, editing, and saying that it was wrong."""

import pytest
from playwright.sync_api import expect

from rag_core.schemas import Scope
from tests.browser.steps import ask, idle, listening, press

pytestmark = pytest.mark.usefixtures("only_in_ci")

SECTIONS = {
    "Boats": "Members may borrow a boat for up to four hours.",
    "Lockers": "A locker costs 12 pounds a year.",
    "Guests": "Each member may bring two guests.",
    "Parking": "Cars are left behind the boathouse.",
    "Showers": "The showers close at nine in the evening.",
}
HANDBOOK = "# Club handbook\n\n" + "".join(f"## {title}\n\n{text}\n\n" for title, text in SECTIONS.items())


def test_sources_are_ticked_beside_the_conversation(visit, serve, add, library):
    add({"noon.txt": "Lunch is at noon.", "two.txt": "Lunch is at two.", "tea.txt": "Tea is free.", "x.txt": "Hello."})
    page = visit(serve())
    sources = page.locator(".fn-source-list")
    expect(sources).to_contain_text("4 of 4 ticked")
    expect(sources.get_by_role("checkbox", name="x.txt")).to_be_checked()
    for name in ("noon.txt", "x.txt"):
        sources.get_by_role("checkbox", name=name).click()
    expect(page.locator(".fn-title")).to_contain_text("tea.txt, two.txt")
    expect(ask(page, "When is lunch?")).not_to_contain_text("noon")
    press(page, "Only this: noon.txt")
    expect(sources).to_contain_text("1 of 4 ticked")
    page.reload()
    expect(sources.get_by_role("checkbox", name="noon.txt")).to_be_checked()
    sources.get_by_role("checkbox", name="noon.txt").click()
    expect(page.locator(".fn-title")).to_contain_text("No source is ticked")
    press(page, "Tick all")
    expect(sources).to_contain_text("4 of 4 ticked")
    assert library.conversations().find()[0].scope == Scope()


def test_a_library_and_a_document_open_with_what_they_hold_and_three_questions(visit, serve, add):
    add({"club.md": HANDBOOK})
    address = serve()
    page = visit(address)
    expect(page.locator(".fn-holds")).to_have_text("club.md covers: Boats, Lockers, Guests, Parking, Showers.")
    questions = page.locator(".fn-suggested button")
    expect(questions).to_have_count(3)
    page.get_by_role("radio", name="한국어").click()
    expect(questions.first).to_contain_text("어떻게 나와 있나요")

    page = visit(f"{address}/documents?d=d1")
    question = page.locator(".fn-suggested button").last
    expect(question).to_be_visible()
    subject = question.inner_text().split("“")[1].split("”")[0]
    listening(page)
    question.click()
    expect(page.locator(".fn-answer")).to_contain_text(SECTIONS[subject])


def test_cited_passages_lead_weak_ones_fold_away_and_a_source_line_is_short(visit, serve, add):
    add({"club.md": HANDBOOK})
    page = visit(serve())
    expect(ask(page, "How much does a locker cost?")).to_contain_text("Lockers")
    expect(page.locator(".fn-passage").first).to_contain_text("12 pounds")
    expect(page.locator(".fn-passage", has_text="showers")).to_be_hidden()
    expect(page.locator(".st-key-passages")).not_to_contain_text("score", ignore_case=True)
    expect(page.locator(".fn-sources")).to_have_text("1club.md")
    page.locator(".fn-weak summary").click()
    expect(page.locator(".fn-passage", has_text="showers")).to_be_visible()


def test_a_question_is_edited_and_a_wrong_answer_is_given_its_right_passage(visit, serve, add, library):
    add({"club.md": HANDBOOK})
    page = visit(serve())
    ask(page, "How much does a locker cost?")
    press(page, "Edit")
    page.get_by_label("Your question").fill("How many guests may a member bring?")
    press(page, "Ask again")
    expect(page.locator(".fn-answer").nth(1)).to_contain_text("two guests")
    idle(page)
    page.get_by_role("button", name="Wrong").last.click()
    page.locator(".fn-passage", has_text="boathouse").get_by_role("button", name="This is the right source").click()
    expect(page.get_by_text("You marked this wrong. The answer is in club.md.")).to_be_visible()
    [case] = library.cases().all()
    assert case.is_correction and case.evidence[0].text == SECTIONS["Parking"]
    press(page, "Wrong")
    press(page, "The documents do not answer this")
    expect(page.get_by_text("You marked this wrong: the documents do not answer it.")).to_be_visible()


def test_on_a_phone_the_question_box_stays_at_the_bottom(visit, serve, add):
    add({"club.md": HANDBOOK})
    page = visit(serve())
    page.set_viewport_size({"width": 390, "height": 600})
    page.reload()
    ask(page, "How much does a locker cost?")
    idle(page)
    for target in (".fn-question", ".fn-weak"):
        page.locator(target).scroll_into_view_if_needed()
        box = page.get_by_test_id("stChatInput").bounding_box()
        assert 570 < box["y"] + box["height"] <= 600


def test_versions_in_the_chat_and_side_by_side(visit, serve, add):
    policy = "# Leave policy\n\nStaff get {} days of paid leave a year.\n\nLeave is booked through the portal.\n\n"
    policy += "Unused leave lapses at the end of March.\n\n| Grade | Extra days |\n| --- | --- |\n| Senior | {} |\n"
    add({"leave policy v1.md": policy.format(20, 2), "leave policy v2.md": policy.format(25, 3)})
    add({"parking rules.md": "# Parking rules\n\nCars are left behind the boathouse."})
    page = visit(address := serve())
    old = ask(page, "How many days of paid leave did staff get under the old policy?")
    expect(old.locator(".fn-quoted").first).to_contain_text("20 days")
    expect(ask(page, "What changed in the parking rules?")).to_contain_text("only one version of parking rules.md")
    changed = ask(page, "What changed in the leave policy?")
    expect(changed.locator("table").first).to_contain_text("Extra days")
    expect(changed).not_to_contain_text("|")
    page = visit(f"{address}/review?new=d2&old=d1")
    expect(page.locator(".fn-change table")).to_contain_text("Extra days")
    expect(page.locator(".fn-change table ins")).to_have_text("3")
