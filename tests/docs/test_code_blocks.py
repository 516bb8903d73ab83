"""Each page's code blocks, run from top to bottom as a reader would, in a folder with the files that they name."""

import io
import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from rag_core import Library, Settings, cli
from tests.docs.pages import PAGES, ROOT, blocks_of
from tests.files import pdf
from tests.reading.references.laws import FORESTS
from tests.server.api.conftest import api  # noqa: F401
from tests.servers import free_port
from tests.storage.conftest import ports, shared  # noqa: F401

PROGRAMS = Path(sys.executable).parent


class Reader:
    """Has a method for each language that a block may be in."""

    def __init__(self, request):
        self.fixture, self.output, self.changed = request.getfixturevalue, "", None
        self.names = {}

    def sh(self, block):
        self.output = ""
        if "curl" in block:
            Library().add("handbook.pdf", quick=True)
            reply = self._in_bash(block.replace("http://127.0.0.1:8501", self.fixture("api").address))
            assert "25 days" in json.loads(reply)["answer"]
            return
        if "export FOOTNOTE_" in block:
            self.fixture("shared")  # real servers stand in for the example's
        for line in block.splitlines():
            self._line(shlex.split(line, comments=True))

    def text(self, block):
        assert block.strip() in self.output

    def python(self, block):
        printed = self.fixture("capsys")
        is_first = not self.names
        exec(block, self.names)
        said = printed.readouterr().out
        assert "25 days" in said if is_first else said

    def bat(self, block):
        """Windows is not at hand. Its steps must be those that `make run` takes."""
        steps = self._in_bash("make --always-make --dry-run run", ROOT)
        for step in block.replace("\\Scripts\\", "/bin/").splitlines():
            assert step.removeprefix("py ") in steps

    def jsonl(self, block):
        Path("questions.jsonl").write_text(block, "utf-8")

    def json(self, block):
        name, *arguments = json.loads(block)["mcpServers"]["footnote"]["args"]
        assert cli.footnote.commands[name].make_context(name, arguments).params["collections"]

    def dotenv(self, block):
        Path(".env").write_text(block, "utf-8")
        for name in re.findall(r"FOOTNOTE_(\w+)=", block):
            assert name.lower() in Settings().model_fields_set

    def mermaid(self, block):
        assert block == self.fixture("footnote")("graph").stdout

    def diff(self, block):
        if not self.changed:
            self.changed = shutil.copytree(ROOT / "rag_core", Path("rag_core").absolute())
        changes = re.findall(r"(?m)^--- (.*)\n((?:(?!--- ).*\n)*)", block)
        folders = [Path(name).parts[1] for name, _ in changes]
        assert sum(folder != folders[0] for folder in folders) <= 1
        for name, lines in changes:
            old, new = (
                "".join(line[1:] for line in lines.splitlines(True) if line[0] in kept) for kept in (" -", " +")
            )
            text = Path(name).read_text("utf-8") if Path(name).exists() else ""
            assert old in text
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text.replace(old, new) if old else text + new, "utf-8")

    def _line(self, words):
        variables = dict(word.split("=", 1) for word in words if word.startswith("FOOTNOTE_"))
        program, *arguments = (word for word in words if not word.startswith("FOOTNOTE_"))
        if program == "export":
            assert all(name in os.environ for name in variables)
        elif program == "make":  # these install, or run this very test
            assert self._in_bash(shlex.join(["make", "--always-make", "--dry-run", *arguments]), ROOT)
        elif program == "source":
            activate = PROGRAMS / Path(*arguments).name
            assert self._in_bash(f"PATH=/usr/bin:/bin; source {activate}; command -v footnote").endswith("footnote\n")
        elif program == "python":
            assert self._in_bash(shlex.join(words), ROOT).lower().startswith("usage")
        else:
            assert program == "footnote"
            self._footnote(arguments, variables)

    def _footnote(self, arguments, variables):
        patch = self.fixture("monkeypatch")
        patch.setattr(sys, "stdin", io.StringIO("a long enough password\n"))
        if arguments[0] == "serve":  # all up to the start of Streamlit, which the browser tests cover
            patch.setattr(runpy, "run_module", lambda *_, **__: None)
            arguments += ["--port", free_port()]
        if "--ray" in arguments and not find_spec("ray"):
            self.fixture("missing")("The cluster extra is not installed")
        done = self.fixture("process" if "--ray" in arguments else "footnote")(*arguments, **variables)
        assert done.returncode == 0, (arguments, done.stdout, done.stderr)
        self.output += done.stdout

    def _in_bash(self, script, folder=None):
        if not all(map(shutil.which, ["bash", "make", "curl"])):
            self.fixture("missing")("bash, make or curl is not on PATH")
        env = os.environ | {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}", "NO_PROXY": "127.0.0.1"}
        done = subprocess.run(["bash", "-ec", script], cwd=folder, env=env, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout


@pytest.fixture
def reader(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "tests" / "everyday", "tests/everyday")
    Path("handbook.pdf").write_bytes(pdf(["# Leave", "", "Full-time staff get 25 days of paid leave a year."]))
    Path("contracts").mkdir()
    Path("contracts/lease.txt").write_text("The rent is 900 pounds a month.")
    Path("draft.txt").write_text("Full-time staff get 25 days of paid leave a year.")
    Path("diary.txt").write_text("The harbour froze in January.")
    Path("forest-act.txt").write_text(FORESTS, "utf-8")
    Path("orders.csv").write_text("Order,Status,Amount\nA1,Late,10\nA2,Sent,25\nA3,Late,40\n")
    return Reader(request)


def run(page, reader):
    for language, block in blocks_of(page):
        getattr(reader, language)(block)


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks_of(page) and page.name != "CONTRIBUTING.md"], ids=lambda page: page.name
)
def test_a_page_can_be_followed(page, reader, request):
    if page.name in ("quality.md", "deployment.md"):  # one measures a whole set, and the other starts servers
        request.getfixturevalue("only_in_ci")
    run(page, reader)


def test_the_three_examples_of_a_change_work(only_in_ci, reader, process):
    run(ROOT / "CONTRIBUTING.md", reader)
    Path("song.lrc").write_text("[ti:Dawn]\n[00:01.00]Good morning.\n")
    assert process("read", "song.lrc", PYTHONPATH=str(Path.cwd())).stdout == "Good morning.\n"
    Library().add(["diary.txt", "orders.csv"], quick=True)
    assert process("ask", "p1").stdout.startswith("The harbour froze in January. [1]")
    assert "문서 1개를 지웠습니다." in process("remove", "orders.csv", LC_ALL="ko_KR.UTF-8").stderr
