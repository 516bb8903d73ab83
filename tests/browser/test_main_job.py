import os
import shutil
import subprocess
import sys
import sysconfig
import threading
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import COMMAND
from tests.browser.steps import ask, passage_ids, send
from tests.files import pdf
from tests.scripted import Say
from tests.servers import serving

ROOT = Path(__file__).parents[2]
TYPED = (
    "Parking costs $15 and $40 for 3~5일, 10~20만원 :red[x] ![x](http://127.0.0.1:9/x.png) <script>alert(1)</script>"
)


def test_upload_ask_see_the_page_inspect_and_restart(visit, serve, library, tmp_path):
    name = "$1 and $2 :red[x] <img src=x>.txt"
    (tmp_path / "lease.pdf").write_bytes(pdf(["Pets need consent."], ["# Rent", "", "The rent is 900 pounds a month."]))
    (tmp_path / name).write_text(TYPED, "utf-8")
    address = serve()
    page = visit(address)
    page.get_by_role("button", name="Add your own documents").click()
    page.get_by_test_id("stFileUploaderDropzoneInput").set_input_files([tmp_path / "lease.pdf", tmp_path / name])
    expect(page.get_by_role("heading", name="2 documents")).to_be_visible()
    for label in ("A folder", "A watched folder", "Files", "한국어", "English"):
        page.get_by_test_id("stButtonGroup").get_by_text(label, exact=True).click()
    page.get_by_role("link", name="Chat").click()
    page.get_by_role("link", name="Documents").click()
    expect(page.get_by_role("button", name=name)).to_be_visible()
    assert [job.state for job in library.uploads.jobs()] == ["added", "added"]

    page.get_by_role("link", name="Chat").click()
    rent = ask(page, "How much is the rent?")
    expect(rent.locator("p")).to_have_text(["Rent", "The rent is 900 pounds a month.1"])
    expect(rent.locator("strong")).to_contain_text("900 pounds")
    expect(ask(page, "What does parking cost at the building?")).to_contain_text(TYPED)
    expect(page.locator(".fn-cited")).to_contain_text(TYPED)
    in_chat, conversation = passage_ids(page.locator(".st-key-passages")), urlsplit(page.url).query

    page.locator(".fn-answer").first.get_by_role("button", name="1").click()
    expect(page.get_by_text("Page 2 of 2")).to_be_visible()
    sheet, mark = page.locator(".fn-page").bounding_box(), page.locator(".fn-hit").bounding_box()
    assert (mark["x"] - sheet["x"]) / sheet["width"] == pytest.approx(72 / 595, abs=0.01)
    assert (mark["y"] + mark["height"] - sheet["y"]) / sheet["height"] == pytest.approx(1 - 750 / 842, abs=0.01)
    with page.expect_download() as download:
        page.get_by_role("link", name="Original").click()
    assert download.value.path().read_bytes() == (tmp_path / "lease.pdf").read_bytes()
    page.get_by_role("button", name="Previous page").click()
    expect(page.get_by_text("Page 1 of 2")).to_be_visible()
    expect(page.locator(".fn-hit")).to_have_count(0)
    page.get_by_role("button", name="Copy").first.click()
    assert "- [1] lease.pdf, p. 2, Rent" in page.evaluate("navigator.clipboard.readText()")

    page.reload()
    expect(page.locator(".fn-answer")).to_have_count(2)
    page.get_by_role("button", name="Inspect").last.click()
    assert passage_ids(page.locator(".fn-final")) == in_chat
    expect(page.get_by_test_id("stGraphVizChart").locator("svg")).to_be_visible()
    page.close()
    with serving(COMMAND, tmp_path / "log") as address:
        page = visit(f"{address}/?{conversation}")
        expect(page.locator(".fn-answer").first).to_contain_text("900 pounds")
        (tmp_path / "bikes.txt").write_text("Bicycles are stored in the north shed.")
        page.get_by_test_id("stChatInput").locator("input[type=file]").set_input_files(tmp_path / "bikes.txt")
        expect(page.get_by_role("button", name="Remove bikes.txt")).to_be_visible()
        page.get_by_test_id("stChatInputTextArea").fill("Where are bicycles stored?")
        page.get_by_test_id("stChatInputSubmitButton").click()
        expect(page.locator(".fn-answer").nth(2)).to_contain_text("north shed")
        expect(page.locator(".fn-title")).to_contain_text("bikes.txt")


def test_an_unsure_answer_looks_so_and_each_place_opens_its_page(visit, serve, add):
    pages = ["# Annual leave", "", "Staff get 25 days of leave."], ["# Sick leave", "", "Sick leave is paid in full."]
    add({"rules.pdf": pdf(*pages)})
    address = serve()
    page = visit(address)
    answer = ask(page, "Is maternity leave paid?")
    expect(answer).to_have_css("border-top-style", "dashed")
    expect(answer.locator("p").first).to_contain_text("These come closest")
    for heading, number in (("Sick leave", 2), ("Annual leave", 1)):
        answer.get_by_role("button", name=heading, exact=True).click()
        expect(page.get_by_text(f"Page {number} of 2")).to_be_visible()
    assert "fn-unsure" not in ask(page, "Is sick leave paid?").get_attribute("class")


def test_a_click_while_an_answer_streams_loses_nothing_and_it_can_be_stopped(visit, serve, add, server, library):
    lunch, parking = "Lunch is at noon.", "Visitors park on level three."
    add({"a.txt": lunch, "b.txt": parking})
    go_on, never = threading.Event(), threading.Event()
    server.replies = [
        f"{lunch} [1]",
        Say([f"{parking} [1] ", go_on, f"{TYPED} [1]"]),
        Say([f"{lunch} [1] ", never, "More."]),
    ]
    address = serve(**{f"FOOTNOTE_{name.upper()}": value for name, value in server.settings("openai").items()})
    page = visit(address)
    ask(page, "When is lunch served?")
    send(page, "Where do the visitors park their cars?")
    expect(page.locator(".fn-unchecked")).to_contain_text(parking)
    page.locator(".fn-answer").get_by_role("button", name="1").click()
    expect(page.locator(".fn-evidence mark")).to_have_text(lunch)
    go_on.set()
    expect(page.locator(".fn-answer").nth(1)).to_contain_text(TYPED)
    expect(page.locator(".fn-unchecked, [data-stale=true]")).to_have_count(0)
    assert (page.locator(".fn-answer").count(), len(server.requests)) == (2, 2)

    send(page, "At what time is lunch served to the staff?")
    expect(page.locator(".fn-unchecked")).to_contain_text(lunch)
    page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
    expect(page.get_by_role("button", name="Ask again")).to_be_visible()
    never.set()
    assert library.conversations().exchange(3).answer is None


@pytest.mark.usefixtures("only_in_ci")
def test_installed_from_a_wheel_it_adds_asks_and_serves(visit, tmp_path):
    """The wheel gets an environment of its own, which borrows only the dependencies of this one."""
    source, venv = tmp_path / "source", tmp_path / "venv"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".venv", ".git", ".*_cache", "build"))
    subprocess.run(
        [sys.executable, "-m", "build", "--outdir", tmp_path / "dist", source], check=True, capture_output=True
    )
    shutil.rmtree(source)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": venv}))
    subprocess.run(
        [
            sys.executable,
            "-m",
            "pip",
            "--python",
            venv,
            "install",
            "-q",
            "--no-deps",
            *(tmp_path / "dist").glob("*.whl"),
        ],
        check=True,
    )
    Path(sysconfig.get_path("purelib", "venv", {"base": venv}), "borrowed.pth").write_text(
        sysconfig.get_path("purelib")
    )
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    with serving([scripts / "footnote"], tmp_path / "log", env, tmp_path) as address:
        page = visit(address)
        page.get_by_role("button", name="Load the sample library").click()
        page.get_by_role("button", name="What does error E-204 mean?").click()
        expect(page.locator(".fn-answer")).to_contain_text("The rain gauge is blocked")

        (tmp_path / "bikes.txt").write_text("Bicycles are stored in the north shed.")
        subprocess.run([scripts / "footnote", "add", "--quick", "bikes.txt"], check=True, env=env, cwd=tmp_path)
        ask(page, "Where are the bicycles stored at night?")
        expect(page.locator(".fn-answer").nth(1)).to_contain_text("north shed")
