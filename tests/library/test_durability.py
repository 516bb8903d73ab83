import random
import shutil
import sqlite3
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import pytest

from benchmarks.crashes import checking, killing
from rag_core import Assistant, Library, Settings
from rag_core.errors import InputError, StorageError
from rag_core.evaluation import case_from
from rag_core.schemas import Scope

pytestmark = pytest.mark.slow

FILES = {"a.txt": "Lunch is at noon.", "b.txt": "Visitors park on level three."}
WRITER = """
import sys
from benchmarks.crashes.checking import content
from rag_core import Library
library = Library()
for n in range(12):
    name = ("ash", "birch")[n % 2]
    assert not library.add_uploads([(f"{name}.md", content(name, int(sys.argv[1]) + n))], quick=True)[0].cause
"""
ROOT = Path(__file__).parents[2]


def writer(first_version):
    return subprocess.Popen([sys.executable, "-c", WRITER, str(first_version)], cwd=ROOT)


def said(answer):
    return answer.answer, [citation.place for citation in answer.citations]


@pytest.mark.usefixtures("only_in_ci")
def test_ten_kills(tmp_path):
    assert killing.run(tmp_path, 10, seed=7).total() == 10


def test_two_writers_and_a_reader(library, add):
    add({f"{name}.md": checking.content(name, 1) for name in ("ash", "birch")}, quick=True)
    assistant, writers = Assistant(library.with_settings(rerank_depth=0)), [writer(100), writer(200)]
    while any(writer.poll() is None for writer in writers):
        found = assistant.search("ash", k=20)
        assert len({passage.text.split()[3] for passage in found}) <= 1
        assert len({passage.text for passage in found}) == len(found) in (0, checking.SECTIONS)
    assert [writer.returncode for writer in writers] == [0, 0]
    assert len(library.documents()) == 2 and checking.version_in(library, "ash") in (110, 210)


def test_a_backup_taken_during_an_ingest_restores_to_the_same_answers(library, assistant, add, footnote, tmp_path):
    add(FILES)
    saved = library.conversations()
    saved.set_answer(
        saved.add_question(saved.start("Food").conversation_id, "When?"), answer := assistant.ask("When is lunch?")
    )
    with writer(1) as busy:
        while len(library.documents()) == 2:
            assert busy.poll() is None
        library.backup(tmp_path / "all.zip")
    assert footnote("restore", tmp_path / "all.zip", FOOTNOTE_DATA=str(tmp_path / "new")).returncode == 0
    restored = Library(Settings(data=tmp_path / "new"))
    assert said(Assistant(restored).ask("When is lunch?")) == said(answer)
    assert restored.conversations().exchange(1).answer == answer
    assert checking.version_in(restored, "ash") and restored.documents()[0].status == "ready"


def test_restore_checks_first_and_never_overwrites_unasked(library, add, footnote, data_folder, tmp_path):
    add(FILES, quick=True)
    good = tmp_path / "good.zip"
    assert footnote("backup", good).returncode == 0
    add({"c.txt": "Later."}, quick=True)
    with pytest.raises(InputError, match="--replace"):
        Library.restore(good)
    with library.in_use(), pytest.raises(InputError, match="app is running"):
        Library.restore(good, replace=True)
    for broken in (good.read_bytes()[:-50], good.read_bytes().replace(b"Lunch is at", b"Lunch is in")):
        (tmp_path / "bad.zip").write_bytes(broken)
        with pytest.raises(InputError, match="damaged"):
            Library.restore(tmp_path / "bad.zip", replace=True)
    (tmp_path / "thesis.docx").write_text("Mine.")
    with pytest.raises(InputError, match="left alone"):
        library.backup(tmp_path / "thesis.docx")
    assert len(library.documents()) == 3
    library.store.database.engine.dispose()
    aside = Library.restore(good, replace=True)
    assert [len(Library(Settings(data=folder)).documents()) for folder in (data_folder, aside)] == [2, 3]
    assert "secret.key" not in zipfile.ZipFile(good).namelist()


def test_a_byte_search_finds_none_of_a_removed_document(library, add, scripted, data_folder):
    quoted = "The vault opens at nine."
    add({"other.txt": "The shop opens at ten.", "vault.md": "# Zanzibarkey\n\nAn older xylophonic draft."})
    library.uploads.add([("vault.md", f"# Zanzibarkey\n\n{quoted}\n\n# Code\n\nThe quetzalword is hidden.".encode())])
    library.uploads.work(lambda progress: None, threading.Event())
    library.fill_vectors()
    saved = library.conversations()
    name = saved.start("Hours").conversation_id
    answer = scripted('Action: Search["quetzalword"]', f"{quoted} [1]", data=data_folder).ask(
        "When does the vault open?"
    )
    saved.set_answer(exchange := saved.add_question(name, "When?"), answer)
    hidden = library.passages("vault.md")[1]
    library.cases().put(case_from(saved.exchange(exchange), [], Scope(), hidden))
    library.remove("vault.md")
    saved.set_answer(saved.add_question(name, "And one that ends after the removal?"), answer)
    stored = b"".join(path.read_bytes().lower() for path in data_folder.rglob("*") if path.is_file())
    assert [word for word in (b"zanzibar", b"xylophon", b"quetzal", b"at nine") if word in stored] == []


@pytest.mark.parametrize("harm", ["deleted", "data garbled", "manifests garbled", "search index emptied"])
def test_a_lost_or_damaged_index_comes_back_by_itself(library, assistant, add, data_folder, harm):
    add(FILES | {"long.md": "".join(f"# Note {n}\n\nFiller {n}.\n\n" for n in range(120))})
    before = said(assistant.ask("When is lunch?"))
    pattern = {
        "data garbled": "*/data/*",
        "manifests garbled": "*/_versions/*",
        "search index emptied": "*/_indices/*/*",
    }.get(harm)
    for path in (data_folder / "index").glob(pattern) if pattern else ():
        path.write_bytes(b"" if "emptied" in harm else random.Random(1).randbytes(path.stat().st_size))
    if not pattern:
        shutil.rmtree(data_folder / "index")
    later = Library(Settings())
    assert said(Assistant(later).ask("When is lunch?")) == before
    later.fill_vectors()
    answer = assistant.ask("When is lunch?")
    assert (said(answer), answer.notices) == (before, [])


@pytest.mark.parametrize("room", [100_000, 700_000])
def test_a_full_disk_fails_the_one_write_and_nothing_else(library, assistant, add, tmp_path, room):
    """The system refuses to let any file grow past `room`: first for the catalog's log, then for the original."""
    resource = pytest.importorskip("resource")
    add(FILES, quick=True)
    library.store.database.forget_deleted_text()
    (tmp_path / "big.md").write_text("".join(f"# {n}\n\nText {n}.\n\n" for n in range(1200)) + " " * 800_000)
    full = subprocess.run(
        [sys.executable, "-m", "rag_core", "add", "--quick", tmp_path / "big.md"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert full.returncode == 1 and full.stderr.count("\n") == 1 and "FOOTNOTE_DEBUG" not in full.stderr
    assert len(library.documents()) == 2 and "noon" in assistant.ask("When is lunch?").answer
    assert library.add(tmp_path / "big.md", quick=True)[0].status == "added"


def test_a_newer_library_is_refused_untouched_and_so_is_one_with_no_catalog(library, add, data_folder):
    add(FILES, quick=True)
    library.store.database.engine.dispose()
    catalog = sqlite3.connect(data_folder / "catalog.sqlite3", isolation_level=None)
    catalog.execute("UPDATE alembic_version SET version_num = '9999'")
    catalog.close()
    before = {path: path.read_bytes() for path in data_folder.rglob("*") if path.is_file()}
    with pytest.raises(StorageError, match="newer Footnote"):
        Library(Settings())
    assert before == {path: path.read_bytes() for path in data_folder.rglob("*") if path.is_file()}
    (data_folder / "catalog.sqlite3").unlink()
    with pytest.raises(StorageError, match="stored files but no catalog"):
        Library(Settings())


def test_doctor_says_how_to_mend(add, footnote, data_folder, tmp_path):
    add(FILES)
    next((data_folder / "originals").iterdir()).write_text("rot")
    (tmp_path / "model").mkdir()
    done = footnote("doctor", PATH="", FOOTNOTE_RERANKER=str(tmp_path / "model"))
    states = {line[8:24].strip(): line[:8].strip() for line in done.stdout.splitlines()}
    assert [states[name] for name in ("catalog", "originals", "index", "embedder", "reranker", "ocr")] == [
        "ok",
        "failed",
        "ok",
        "ok",
        "failed",
        "warning",
    ]
    assert done.returncode == 1 and "Add the files again" in done.stdout and "Install Tesseract" in done.stdout
    add(FILES)
    assert Library().original("a.txt") + Library().original("b.txt") == "".join(FILES.values()).encode()
