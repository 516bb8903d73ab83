import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from rag_core.errors import InputError
from rag_core.library import sync
from rag_core.models.embedder import Embedder
from tests.files import pdf

pytestmark = pytest.mark.slow


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(sync, "SETTLE_SECONDS", 0.05)
    folder = tmp_path / "shared"
    (folder / "hr").mkdir(parents=True)
    (folder / "hr" / "leave.md").write_text("# Leave\n\nStaff get 25 days.\n\n# Pay\n\nPay comes monthly.")
    (folder / "bikes.txt").write_text("Bicycles go in the shed.")
    return folder


def changes(library, folder, quick=True):
    return {
        result.source: result.status for result in library.sync(folder, quick=quick) if result.status != "unchanged"
    }


def test_new_changed_renamed_and_deleted_files(library, assistant, folder, monkeypatch):
    for unwanted in (".hidden.md", "~$leave.docx", "big.pdf.crdownload"):
        (folder / unwanted).write_text("x")
    assert changes(library, folder, quick=False) == {"bikes.txt": "added", "hr/leave.md": "added"}
    library.describe("bikes.txt", author="Kim")
    embedded, embed = [], Embedder.embed_passages
    monkeypatch.setattr(Embedder, "embed_passages", lambda self, texts: embedded.extend(texts) or embed(self, texts))

    (folder / "hr" / "leave.md").write_text("# Leave\n\nStaff get 30 days.\n\n# Pay\n\nPay comes monthly.")
    (folder / "bikes.txt").rename(folder / "hr" / "transport.txt")
    before = {path: path.stat().st_mtime_ns for path in [folder, *folder.rglob("*")]}
    assert changes(library, folder, quick=False) == {"hr/leave.md": "replaced", "hr/transport.txt": "renamed"}
    assert embedded == ["Leave\nStaff get 30 days."]
    assert before == {path: path.stat().st_mtime_ns for path in [folder, *folder.rglob("*")]}
    assert (library.documents()[0].source, library.documents()[0].author) == ("hr/transport.txt", "Kim")
    assert assistant.search("transport.txt")[0].source == "hr/transport.txt"

    (folder / "hr" / "leave.md").unlink()
    assert changes(library, folder) == {"hr/leave.md": "removed"}
    assert changes(library, folder) == {}
    assert [document.source for document in library.documents()] == ["hr/transport.txt"]


def test_a_half_written_file_waits_and_its_last_version_stays(library, folder, monkeypatch):
    path, whole = folder / "lease.pdf", pdf(["The rent is 950."])
    path.write_bytes(pdf(["The rent is 900."]))
    changes(library, folder)
    monkeypatch.setattr(sync, "SETTLE_SECONDS", 30)
    monkeypatch.setattr(sync.time, "sleep", lambda seconds: path.write_bytes(whole[:300]))  # the copy goes on meanwhile
    path.write_bytes(whole[:200])
    assert changes(library, folder) == {"lease.pdf": "skipped"}
    monkeypatch.setattr(sync, "SETTLE_SECONDS", 0)
    assert changes(library, folder) == {"lease.pdf": "failed"}
    assert library.passages("lease.pdf")[0].text == "The rent is 900."
    path.write_bytes(whole)
    assert changes(library, folder) == {"lease.pdf": "replaced"}


def test_a_folder_that_disappears_or_is_unmounted_deletes_nothing(library, folder, monkeypatch):
    monkeypatch.setattr(Path, "is_mount", lambda path: path.name == "hr")
    changes(library, folder)
    (folder / "hr" / "leave.md").unlink()
    assert changes(library, folder) == {"hr/leave.md": "skipped"}
    shutil.rmtree(folder)
    with pytest.raises(InputError, match="nothing was changed"):
        library.sync(folder)
    folder.mkdir()
    assert set(changes(library, folder).values()) == {"skipped"}
    assert len(library.documents()) == 2


def test_documents_from_elsewhere_are_left_alone(library, folder, add):
    add({"bikes.txt": "An upload of the same name."}, quick=True)
    other = shutil.copytree(folder, folder.with_name("shared-too"))
    library.add(other, quick=True)
    shutil.rmtree(other)
    assert set(changes(library, folder).values()) == {"added"}
    assert len(library.documents()) == 5


def test_a_watched_folder_is_followed_in_the_background(library, folder):
    (folder / "empty.txt").touch()
    library.watch(folder, collection="office")
    caught_up = threading.Event()
    background = library.start_background(then=caught_up.set)
    assert caught_up.wait(200)
    background.stop()
    assert library.collections() == ["office"]
    assert library.watched() == {str(folder): ["empty.txt: the file is empty."]}
    library.unwatch(folder)
    assert library.watched() == {} and len(library.documents()) == 2


def test_the_command_watches(folder):
    command = [sys.executable, "-m", "rag_core", "sync", folder, "--watch", "--quick"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as watcher:
        try:
            assert [watcher.stdout.readline() for _ in range(3)][-1] == "2 added\n"
            (folder / "bikes.txt").unlink()
            assert watcher.stdout.readline() == "removed d1 bikes.txt\n"
        finally:
            watcher.terminate()
