"""On a phone, by keyboard alone, and as axe-core sees the pages."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from rag_core.server.access.tokens import Tokens
from tests.browser.steps import ask, idle, press
from tests.files import pdf

pytestmark = pytest.mark.usefixtures("only_in_ci")

LEASE = pdf(["# Rent", "", "The rent is 900 pounds a month."], ["# Pets", "", "Pets need consent."])


def test_on_a_phone_what_was_tapped_comes_into_view(visit, serve, add):
    add({"lease.pdf": LEASE})
    page = visit(serve())
    page.set_viewport_size({"width": 390, "height": 520})
    page.reload()
    ask(page, "How much is the rent?")
    for _ in range(2):
        page.locator(".fn-question").scroll_into_view_if_needed()
        press(page, "Passages")
        expect(page.locator(".fn-passage").first).to_be_in_viewport(ratio=1)
    page.get_by_test_id("stExpandSidebarButton").click()
    press(page, "New conversation")
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
    expect(page.locator(".fn-answer")).to_have_count(0)


def test_every_page_by_keyboard_and_with_nothing_serious_in_our_markup(visit, serve, add, library, missing):
    def reach(target, key="Enter"):
        expect(target.first).to_be_visible()
        idle(page)
        for _ in range(120):
            if target.first.evaluate("each => each === document.activeElement"):
                return page.keyboard.press(key)
            page.keyboard.press("Tab")
        raise AssertionError(f"Tab does not reach {target}")

    def check(shown):
        expect(page.locator(shown).first).to_be_visible()
        idle(page)
        page.evaluate(axe.read_text("utf-8"))
        found = page.evaluate("""axe.run('[data-testid="stHtml"]').then(result => result.violations)""")
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [(each["id"], node["html"], node["failureSummary"]) for each in serious for node in each["nodes"]] == []

    if not (axe := Path(os.environ.get("NODE_PATH", ""), "axe-core", "axe.min.js")).exists():
        missing("axe-core is not in NODE_PATH")
    add({"lease.pdf": LEASE, "rules.md": "# Fees\n\n| Item | Fee |\n| --- | --- |\n| Key | 5 |"})
    library.uploads.add([("bad.pdf", b"junk")])
    page = visit(serve())
    reach(page.get_by_test_id("stChatInputTextArea"), "H")
    page.keyboard.type("ow much is the rent?\n")
    check(".fn-cited")
    reach(page.locator(".fn-answer .fn-marker"))
    reach(page.locator(".fn-scroll:has(.fn-page)"))
    check(".fn-zoomed")
    reach(page.get_by_role("button", name="Inspect"))
    check(".fn-final")
    reach(page.get_by_role("tab").first, "ArrowRight")
    reach(page.get_by_role("tabpanel").get_by_role("textbox"), "P")
    page.keyboard.type("ets need\n")
    check(".fn-stages")
    reach(page.get_by_role("link", name="Documents"))
    reach(page.get_by_label("Select lease.pdf"), "Space")
    expect(page.get_by_text("1 selected")).to_be_visible()
    check(".fn-queue .fn-error")
    reach(page.get_by_role("button", name="rules.md"))
    check(".fn-passage")
    Tokens(library).issue("read", 600, name="bot")
    reach(page.get_by_role("link", name="Access"))
    check("text=Last used")
    reach(page.get_by_role("link", name="Settings"))
    reach(page.get_by_role("button", name="Save"))
    check("text=Saved.")


def test_on_a_slow_line_a_timer_of_the_last_page_does_not_blank_the_next(visit, serve, add):
    add({"lease.pdf": LEASE})
    page = visit(serve())
    page.add_init_script("""
        const listen = WebSocket.prototype.addEventListener;
        WebSocket.prototype.addEventListener = function (type, hear) {
            listen.call(this, type, (event) => (window.lag ? setTimeout(hear, window.lag, event) : hear(event)));
        };""")
    page.reload()
    ask(page, "How much is the rent?")
    idle(page)
    page.evaluate("window.lag = 2000")
    press(page, "Inspect")
    expect(page).to_have_url(re.compile("inspector"))
    page.wait_for_timeout(8000)  # for the timers that fired before the browser heard of the new page
    expect(page.locator(".fn-final").first).to_be_visible(timeout=10000)
    expect(page).to_have_url(re.compile(r"inspector\?e="))
