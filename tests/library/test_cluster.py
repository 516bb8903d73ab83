"""On a real Ray cluster, started here on loopback."""

import os
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from rag_core import Assistant, Cluster, Library, Settings
from rag_core.errors import ClusterError, ModelError
from tests.conftest import SAMPLES
from tests.files import pdf
from tests.servers import free_port

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


@pytest.fixture(scope="module", autouse=True)
def extra(missing):
    if not find_spec("ray"):
        missing("The cluster extra is not installed")


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "docs").mkdir()
    for sample in SAMPLES.iterdir():
        (folder / sample.name).write_bytes(sample.read_bytes())
    (folder / "lease.pdf").write_bytes(pdf(["The rent is 900 pounds a month."]))
    (folder / "torn.pdf").write_bytes(pdf(["Lost."])[:200])
    return folder


def descendants():
    """The command lines of what this process has started, by id."""
    parents, found = [os.getpid()], {}
    while parents:
        for children in Path(f"/proc/{parents.pop()}/task").glob("*/children"):
            for child in map(int, text_of(children).split()):
                parents.append(child)
                found[child] = text_of(Path(f"/proc/{child}/cmdline"))
    return found


def text_of(path):
    try:
        return path.read_text()
    except OSError:  # it has just ended
        return ""


def stored(library):
    passages = [passage for batch in library.store.catalog.all_passages() for passage in batch]
    vectors = library.store.index.vectors_by(library.embedder.key, "passage", [passage.id for passage in passages])
    return passages, np.stack([vectors[passage.id] for passage in passages])


def test_the_private_method_that_we_patch_is_still_the_one_that_starts_the_dashboard():
    """It reads Ray's source and starts nothing, so it fails before a Ray that has changed could call out."""
    source = (Path(find_spec("ray").origin).parent / "_private" / "node.py").read_text()
    methods = {word.partition("(")[0]: word for word in source.split("\n    def ")}
    assert [name for name in methods if "services.start_api_server(" in methods[name]] == ["start_api_server"]
    assert "self.start_api_server(" in methods["start_head_processes"]


@pytest.mark.usefixtures("only_in_ci")
def test_with_a_worker_killed_it_gives_what_a_plain_add_does(library, folder, tmp_path):
    for n in range(9):
        (folder / f"log {n}.md").write_text(
            "".join(f"# Day {day}\n\nGauge {n} read {day * n} mm.\n\n" for day in range(100))
        )
    killed, seen = [], []

    def kill_one(progress):
        seen.append(progress)
        if progress.stage == "embedding" and progress.done and not killed:
            killed.extend([pid for pid, command in descendants().items() if command.startswith("ray::Map")][:1])
            for pid in killed:
                os.kill(pid, signal.SIGKILL)

    with Cluster("local", workers=2) as cluster:
        assert not any("dashboard.py" in command for command in descendants().values())  # which calls out
        assert [node["NodeManagerAddress"] for node in sys.modules["ray"].nodes()] == ["127.0.0.1"]
        results = library.add(folder, cluster=cluster, on_progress=kill_one)
        with pytest.raises(ModelError, match="not a folder"):
            library.with_settings(embedder="no/such/folder").fill_vectors(cluster=cluster)
    plain = Library(Settings(data=tmp_path / "plain"))
    assert len(killed) == 1 and results == plain.add(folder)
    assert [result.source for result in results if result.status == "failed"] == ["torn.pdf"]
    assert {progress.stage for progress in seen} == {"reading", "embedding"} and seen[-1].done == seen[-1].total > 900
    (passages, vectors), (plain_passages, plain_vectors) = stored(library), stored(plain)
    assert passages == plain_passages and np.allclose(vectors, plain_vectors, atol=1e-6)
    for question in ("How much is the rent?", "How many days of leave do I get?", "보증금은 얼마인가요?"):
        ours, theirs = Assistant(library).ask(question), Assistant(plain).ask(question)
        assert ours.citations and (ours.answer, ours.citations) == (theirs.answer, theirs.citations)


@pytest.mark.usefixtures("only_in_ci")
def test_the_command_resumes_and_reports_a_bad_file(library, folder, process):
    library.add(folder / "lease.pdf", quick=True)
    done = process("add", "--ray", "local", folder)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "1 unchanged, 3 added, 1 failed")
    assert [
        line.partition(": not added: ")[0]
        for line in done.stderr.splitlines()
        if "mbedding" not in line and "eading" not in line
    ] == ["torn.pdf"]
    assert {document.status for document in library.documents()} == {"ready"}


@pytest.mark.parametrize(
    ("address", "cause"), [("127.0.0.1:{}", "refused"), ("ray://127.0.0.1:{}", "auto"), ("", "give local")]
)
def test_an_address_that_cannot_be_used_is_named(address, cause):
    with pytest.raises(ClusterError, match=cause), Cluster(address.format(free_port())):
        pass


def test_without_the_extra_it_says_how_to_get_it(tmp_path):
    program = "import sys; sys.modules.update(ray=None, pg8000=None); from rag_core.cli import main; main()"
    for arguments, env in (
        (["add", "--ray", "local", "."], {}),
        (["list"], {"FOOTNOTE_DATABASE_URL": "postgresql:///x"}),
    ):
        done = subprocess.run(
            [sys.executable, "-c", program, *arguments], env=os.environ | env, capture_output=True, text=True
        )
        assert (done.returncode, done.stderr.count("\n")) == (1, 1) and ' "pg8000>=' in done.stderr
