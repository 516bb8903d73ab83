"""The Inspector and its Evaluation tab tell the truth about an answer."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import ask, idle, press
from tests.scripted import Fail

pytestmark = pytest.mark.usefixtures("only_in_ci")

RULES = "# Grants\n\nThe largest grant is ${}.\n\n# Keys\n\nKeys are kept at the desk."


def keep(page, question):
    ask(page, question)
    idle(page)
    page.locator("[data-action=approve]").last.click()
    expect(page.get_by_text("Kept as a test case").last).to_be_visible()
    idle(page)


def open_tab(page, name):
    page.get_by_role("link", name="Inspector").click()
    page.get_by_role("tab", name=name).click()


def test_why_not_follows_each_sentence_and_no_code_is_shown(visit, serve, add):
    add({"rules.md": RULES.format("5,000"), "tea.txt": "Tea is free."})
    page = visit(serve())
    ask(page, "What is the largest grant? " * 200)
    expect(page.locator(".fn-notice")).not_to_have_count(0)
    open_tab(page, "How it was made")
    expect(page.locator(".fn-final")).to_be_visible()
    assert not re.findall(r"\b[a-z]+_[a-z_]+\b", page.get_by_role("main").inner_text())
    page.get_by_role("tab", name="Why not").click()
    page.get_by_role("tabpanel").get_by_role("textbox").fill("The largest grant is $5,000. Keys are kept at the desk.")
    page.keyboard.press("Enter")
    expect(page.locator(".fn-stages")).to_have_count(2)
    expect(page.get_by_text("No passage holds")).to_have_count(0)


def test_a_case_breaks_mends_and_is_never_said_to_pass_unrun(visit, serve, add):
    add({"rules.md": RULES.format("5,000")})
    page = visit(serve())
    keep(page, "What is the largest grant?")
    add({"rules.md": RULES.format("500")})
    open_tab(page, "Evaluation")
    press(page, "Run 1 case")
    expect(page.locator(".fn-results .fn-state")).to_have_text(["broken"])
    expect(page.locator(".fn-rendered strong").first).to_have_text("Grants")
    add({"rules.md": RULES.format("5,000")})
    press(page, "Run 1 case")
    expect(page.locator(".fn-results .fn-mended")).to_have_count(1)
    press(page, "Run 1 case")
    expect(page.get_by_text("Every case passes")).to_be_visible()
    page.get_by_role("link", name="Chat").click()
    expect(page.locator(".fn-answer")).to_have_count(1)
    expect(page.get_by_text("Kept as a test case")).to_have_count(0)
    keep(page, "Where are the keys kept?")
    open_tab(page, "Evaluation")
    expect(page.get_by_text("have not been run yet: 1")).to_be_visible()
    expect(page.get_by_text("Every case passes")).to_have_count(0)


def test_a_run_in_which_no_model_answered_says_so(visit, serve, add, server):
    add({"rules.md": RULES.format("5,000")})
    page = visit(serve())
    keep(page, "What is the largest grant?")
    server.replies = [Fail(400)] * 10
    serve(**{f"FOOTNOTE_{name.upper()}": value for name, value in server.settings().items()})
    open_tab(page, "Evaluation")
    press(page, "Run 1 case")
    expect(page.get_by_text("No model answered 1 of the 1")).to_be_visible()
    expect(page.get_by_text("Every case passes")).to_have_count(0)
