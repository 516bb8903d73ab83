"""Every test gets its own data folder and none of the developer's settings. The models and LanceDB are real."""

import gc
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from rag_core import Assistant, Library, Settings, cli
from rag_core.models.loading import LocalModel
from rag_core.reading import ocr
from tests.scripted import Scripted, judging

SAMPLES = Path(__file__).parent.parent / "assets" / "sample"
SLOW = {"library", "samples", "footnote", "process", "missing", "api", "app", "replica"}
"""Fixtures that `--quick` leaves out. A test that is slow without them is marked `slow`."""
ON_TORCH = {"test_local_check", "test_local_models", "test_reader", "test_ollama", "test_commands"}


class Done(NamedTuple):
    returncode: int
    stdout: str
    stderr: str


def pytest_addoption(parser):
    parser.addoption("--skipped-to", type=Path, help="list the skipped tests in this file, to run later as @FILE")
    parser.addoption("--screenshots", action="store_true", help="renew the tutorial's pictures")
    parser.addoption("--attachments", type=int, default=10, help="how many files the test of a busy page attaches")
    parser.addoption("--quick", action="store_true", help="only the tests that need no model, library or server")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Tests that share something costly go to one worker: the app's server, torch, or their own file's library."""
    for item in items:
        uses_torch = "server" in item.fixturenames or item.path.stem in ON_TORCH
        folder = item.path.parent.name
        group = folder if folder in ("browser", "storage") else "torch" if uses_torch else item.path.stem
        item.add_marker(pytest.mark.xdist_group(group))
    if config.getoption("--quick"):
        slow = [each for each in items if SLOW & set(each.fixturenames) or each.get_closest_marker("slow")]
        config.hook.pytest_deselected(items=slow)
        items[:] = [each for each in items if each not in slow]


def pytest_terminal_summary(terminalreporter, config):
    if path := config.getoption("--skipped-to"):
        names = (report.nodeid.rsplit("@", 1)[0] for report in terminalreporter.stats.get("skipped", []))
        path.write_text("".join(f"{name}\n" for name in names), "utf-8")


@pytest.fixture(scope="session", autouse=True)
def no_outside_settings(tmp_path_factory, pytestconfig):
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if (
                name.startswith(("FOOTNOTE_", "OPENAI_", "ANTHROPIC_", "GEMINI_", "AZURE_", "OPENROUTER_"))
                and name != "FOOTNOTE_TEST_EVERYTHING"
            ):
                patch.delenv(name)
        patch.setenv("LC_ALL", "C.UTF-8")
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # or each process that a test starts compiles it all
        if pytestconfig.getoption("--quick"):
            patch.setattr(LocalModel, "_load", lambda *_: pytest.fail("It loads a model: mark it `slow`."))
        patch.chdir(tmp_path_factory.mktemp("away-from-dotenv"))
        yield


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def library():
    return Library(Settings())


@pytest.fixture
def assistant(library):
    return Assistant(library)


@pytest.fixture
def add(library):
    """`add({"name.md": "text"})`"""

    def add(files, **options):
        contents = [(name, text if isinstance(text, bytes) else text.encode()) for name, text in files.items()]
        return library.add_uploads(contents, **options)

    return add


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    """An assistant over the sample library, for tests that change nothing."""
    library = Library(Settings(data=tmp_path_factory.mktemp("samples")))
    library.add([SAMPLES])
    return Assistant(library)


@pytest.fixture
def footnote(capsys):
    """Runs the command in this process, where the models are loaded already. Keywords set variables."""

    def run(*args, **env):
        capsys.readouterr()
        with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as stopped:
            patch.setattr(sys, "argv", ["footnote", *map(str, args)])
            for name, value in env.items():
                patch.setenv(name, value)
            cli.main()
        gc.unfreeze()  # `ask` keeps all that its process has made so far.
        return Done(stopped.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def process():
    """Runs the command in a process of its own."""

    def run(*args, **env):
        command = [sys.executable, "-m", "rag_core", *map(str, args)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | env, timeout=300)

    return run


@pytest.fixture(scope="session")
def missing():
    """Skips a test whose browser or server is not here, except in CI."""
    return pytest.fail if os.environ.get("FOOTNOTE_TEST_EVERYTHING") else pytest.skip


@pytest.fixture(scope="session")
def only_in_ci():
    """For the slowest tests: the quality floor, parity with torch, real servers, and most of those in a browser."""
    if not os.environ.get("FOOTNOTE_TEST_EVERYTHING"):
        pytest.skip("`.ci/run` runs it, as does FOOTNOTE_TEST_EVERYTHING=1")


@pytest.fixture
def tesseract(missing):
    if ocr.languages() != ("eng", "kor"):
        missing("Tesseract, with English and Korean, is not on PATH")


@pytest.fixture
def libreoffice(missing):
    if not shutil.which("soffice"):
        missing("LibreOffice is not on PATH")


@pytest.fixture
def server():
    with Scripted() as server:
        yield server
        server.shutdown()


@pytest.fixture
def scripted(server, samples):
    """`scripted(reply, ..., strict=True)` is an assistant over the samples whose model gives those replies.

    With `verdicts`, as for `judging`, the model also judges. Without, the local check runs.
    """

    def scripted(*replies, provider="openai", data=samples.library.settings.data, verdicts=None, **settings):
        server.replies, server.requests, server.hearings = list(replies), [], []
        if verdicts is not None:
            server.judge = judging(verdicts)
        check_by = {"check_by": "local" if verdicts is None else "model"}
        return Assistant(Library(Settings(data=data, **server.settings(provider) | check_by | settings)))

    return scripted
