import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from playwright.sync_api import expect

from tests.files import pdf
from tests.servers import serving

ROOT = Path(__file__).parents[2]
TYPED = (
    "Parking costs $15 and $40 for 3~5일, 10~20만원 :red[x] ![x](http://127.0.0.1:9/x.png) <script>alert(1)</script>"
)


def ask(page, question):
    page.get_by_test_id("stChatInputTextArea").fill(question)
    page.keyboard.press("Enter")


def test_upload_a_pdf_ask_and_see_the_cited_passage(page, tmp_path):
    (tmp_path / "lease.pdf").write_bytes(pdf(["Pets need consent."], ["# Rent", "", "The rent is 900 pounds a month."]))
    (tmp_path / "fees.txt").write_text(TYPED, "utf-8")
    with serving([sys.executable, "-m", "rag_core"], tmp_path / "log") as address:
        page.goto(address)
        page.get_by_role("button", name="Add your own documents").click()
        page.locator("input[type=file]").set_input_files([tmp_path / "lease.pdf", tmp_path / "fees.txt"])
        expect(page.get_by_role("heading", name="2 documents")).to_be_visible()
        page.get_by_role("link", name="Chat").click()

        ask(page, "How much is the rent?")
        answer, passage = page.locator(".fn-answer"), page.locator(".fn-cited")
        expect(answer).to_have_text("The rent is 900 pounds a month.1")
        expect(passage.locator("mark")).to_have_text("The rent is 900 pounds a month.")
        expect(passage.locator("header")).to_contain_text("lease.pdfp. 2")
        assert answer.bounding_box()["x"] + answer.bounding_box()["width"] < passage.bounding_box()["x"]

        ask(page, "What does parking cost at the building?")
        expect(answer.nth(1)).to_contain_text(TYPED)
        expect(passage).to_contain_text(TYPED)

        page.get_by_role("link", name="Inspector").click()
        expect(page.get_by_role("row").filter(has_text="cited [1]")).to_contain_text("fees.txt")


def test_installed_from_a_wheel_it_adds_asks_and_serves(page, tmp_path):
    """The wheel gets an environment of its own, which borrows only the dependencies of this one."""
    source, venv = tmp_path / "source", tmp_path / "venv"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".venv", ".git", ".*_cache", "build"))
    subprocess.run(
        [sys.executable, "-m", "build", "--outdir", tmp_path / "dist", source], check=True, capture_output=True
    )
    shutil.rmtree(source)
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": venv}))
    subprocess.run([scripts / "pip", "install", "-q", "--no-deps", *(tmp_path / "dist").glob("*.whl")], check=True)
    Path(sysconfig.get_path("purelib", "venv", {"base": venv}), "borrowed.pth").write_text(
        sysconfig.get_path("purelib")
    )
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    with serving([scripts / "footnote"], tmp_path / "log", env, tmp_path) as address:
        page.goto(address)
        page.get_by_role("button", name="Load the sample library").click()
        page.get_by_role("button", name="What does error E-204 mean?").click()
        expect(page.locator(".fn-answer")).to_contain_text("The rain gauge is blocked")

        (tmp_path / "bikes.txt").write_text("Bicycles are stored in the north shed.")
        subprocess.run([scripts / "footnote", "add", "--quick", "bikes.txt"], check=True, env=env, cwd=tmp_path)
        ask(page, "Where are the bicycles stored at night?")
        expect(page.locator(".fn-answer").nth(1)).to_contain_text("north shed")
    asked = subprocess.run(
        [scripts / "footnote", "ask", "Where are bicycles stored?"], capture_output=True, env=env, cwd=tmp_path
    )
    assert b"north shed" in asked.stdout
