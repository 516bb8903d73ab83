"""Measures how soon the first page paints, and what a click costs in a long conversation and in a large library.

python -m benchmarks.pages      (needs chromium on PATH)
"""

import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.hosting import serving
from rag_core import Assistant, Library, Settings

SAMPLES = Path(__file__).parents[1] / "assets" / "sample"


def conversations(library: Library) -> dict[int, str]:
    """Saves a short and a long conversation, and returns their ids by number of turns."""
    answer = Assistant(library).ask("How many days of leave do I get?")
    saved = library.conversations()
    names = {turns: saved.start(f"{turns} turns").conversation_id for turns in (2, 100)}
    for turns, name in names.items():
        for _ in range(turns):
            saved.set_answer(saved.add_question(name, "How many days of leave do I get?"), answer)
    return names


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def appears(page: Page, selector: str) -> None:
    page.wait_for_function("selector => document.querySelector(selector)", arg=selector, timeout=200_000)


def click_twice(page: Page) -> None:
    page.locator(".fn-answer .fn-marker").last.click()
    appears(page, ".fn-evidence")
    page.get_by_role("button", name="All passages").click()
    appears(page, ".fn-cited")


def open_table(page: Page) -> float:
    page.get_by_role("link", name="Inspector").click()
    appears(page, ".fn-waterfall")
    start = time.perf_counter()
    page.get_by_role("link", name="Documents").click()
    appears(page, ".fn-documents")
    return time.perf_counter() - start


def main(data: Path) -> None:
    library = Library(Settings(data=data))
    library.add(SAMPLES)
    names = conversations(library)
    expect.set_options(timeout=200_000)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
        serving(data) as (address, _),
    ):
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        start = time.perf_counter()
        page.goto(address)
        page.get_by_test_id("stChatInputTextArea").fill("When is the office open?")
        print(f"first page painted: {time.perf_counter() - start:.1f} s after the server was up")
        page.keyboard.press("Enter")
        appears(page, ".fn-answer")
        print(f"models loaded, and first answer: {time.perf_counter() - start:.1f} s")
        for turns, name in names.items():
            page.goto(f"{address}/?c={name}")
            appears(page, ".fn-cited")
            two_clicks = statistics.median(seconds(lambda: click_twice(page)) for _ in range(9))
            print(f"a click in {turns} turns: {two_clicks / 2:.2f} s")
        print(f"the table of a few documents: {statistics.median(open_table(page) for _ in range(3)):.2f} s")
        library.add_uploads([(f"note-{n}.txt", b"A note.") for n in range(5000)])
        print(f"the table of 5,000 documents: {statistics.median(open_table(page) for _ in range(3)):.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
