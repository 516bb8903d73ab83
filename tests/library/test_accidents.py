"""Damaged originals, a lost catalog, work that was cut off at an exact step, and a folder that cannot be written."""

import os
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from itertools import count

import pytest

from rag_core import Assistant, Library, Settings
from rag_core.errors import InputError, StorageError
from rag_core.server.access.accounts import Accounts
from rag_core.server.doctor import examine
from rag_core.storage.originals import content_hash

pytestmark = pytest.mark.slow

FILES = {"a.txt": "Lunch is at noon.", "b.txt": "Visitors park on level three."}
DYING = """
import os, pkgutil, sys
from rag_core import Library
owner, _, name = sys.argv[1].rpartition(".")
owner, calls = pkgutil.resolve_name(owner), []
real = getattr(owner, name)
def counted(*args, **options):
    calls.append(1)
    if len(calls) == int(sys.argv[2]):
        os._exit(9)
    return real(*args, **options)
setattr(owner, name, counted)
"""


def dies(work, at, call=1):
    """Whether `work` reached that call of a function, where its process ends with no clearing up."""
    status = subprocess.run([sys.executable, "-c", DYING + work, at, str(call)]).returncode
    assert status in (0, 9)
    return status == 9


def stored(data_folder, name):
    return data_folder / "originals" / content_hash(FILES[name].encode())


def on_disk(folder, text):
    return [path for path in folder.rglob("*") if path.is_file() and text in path.read_bytes()]


def sources(data):
    library = Library(Settings(data=data))
    found = {document.source: library.original(document.source).decode() for document in library.documents()}
    library.store.database.engine.dispose()
    return found


@pytest.mark.parametrize("harm", [os.unlink, lambda path: path.write_text("Lunch is at nine.")])
def test_a_damaged_original_never_costs_the_good_backup(library, add, footnote, data_folder, tmp_path, harm):
    add(FILES, quick=True)
    library.backup(good := tmp_path / "good.zip")
    before = good.read_bytes()
    harm(stored(data_folder, "a.txt"))
    for done in (footnote("backup", good), footnote("backup", good, "--despite-damage")):
        assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "a.txt" in done.stderr
    assert good.read_bytes() == before and not any(tmp_path.glob(".footnote-*"))

    [damage] = library.backup(rest := tmp_path / "rest.zip", despite_damage=True)
    assert "a.txt" in damage
    with pytest.raises(InputError, match=r"a\.txt.*--despite-damage"):
        Library.restore(rest, Settings(data=tmp_path / "new"))
    done = footnote("restore", rest, "--despite-damage", FOOTNOTE_DATA=str(tmp_path / "new"))
    assert done.returncode == 0 and "a.txt" in done.stderr
    restored = Library(Settings(data=tmp_path / "new"))
    assert (
        restored.original("b.txt").decode() == FILES["b.txt"] and restored.passages("a.txt")[0].text == FILES["a.txt"]
    )


def test_the_rest_of_a_backup_that_has_rotted_can_be_restored(library, add, tmp_path):
    add(FILES, quick=True)
    library.backup(file := tmp_path / "all.zip")
    with zipfile.ZipFile(file) as archive:
        spoilt = [archive.read(name) for name in archive.namelist() if "/data/" in name] + [FILES["a.txt"].encode()]
    for data in spoilt:
        file.write_bytes(file.read_bytes().replace(data, data[::-1]))
    Library.restore(file, settings := Settings(data=tmp_path / "new", search="keyword"), despite_damage=True)
    assert Assistant(Library(settings)).search("Where do visitors park?")[0].source == "b.txt"


def test_a_damaged_catalog_is_not_backed_up(library, add, data_folder, tmp_path):
    add(FILES, quick=True)
    library.backup(good := tmp_path / "good.zip")
    before = good.read_bytes()
    library.store.database.engine.dispose()
    catalog = data_folder / "catalog.sqlite3"
    catalog.write_bytes(catalog.read_bytes().replace(b"upload:a.txt", b"upload:z.txt", 1))  # in a row or its index
    with pytest.raises(StorageError, match="catalog is damaged"):
        Library().backup(good)
    assert good.read_bytes() == before


@pytest.mark.parametrize("files", [FILES, {}], ids=["with documents", "with accounts alone"])
def test_an_empty_catalog_is_a_lost_one(library, add, data_folder, tmp_path, files):
    add(files, quick=True)
    Accounts(library).set("ann", "a long password")
    library.backup(tmp_path / "all.zip")
    library.store.database.engine.dispose()
    (data_folder / "catalog.sqlite3").write_bytes(b"")
    with pytest.raises(StorageError, match=r"empty catalog\.sqlite3"):
        Library()
    Library.restore(tmp_path / "all.zip", replace=True)
    assert sources(data_folder) == files and Accounts(Library()).person(None) is None


def test_a_catalog_with_no_tables_is_lost_too(library, add, data_folder):
    add(FILES, quick=True)
    library.store.database.engine.dispose()
    (data_folder / "catalog.sqlite3").unlink()
    sqlite3.connect(data_folder / "catalog.sqlite3").execute("VACUUM").connection.close()
    with pytest.raises(StorageError, match="empty catalog"):
        Library()


def test_originals_that_an_older_catalog_does_not_know_are_never_swept(library, add, data_folder, tmp_path):
    add({"a.txt": FILES["a.txt"]}, quick=True)
    library.store.database.copy_to(tmp_path)
    add(FILES, quick=True)
    library.store.database.engine.dispose()
    shutil.copy(tmp_path / "catalog.sqlite3", data_folder)
    older = Library()
    older.remove("a.txt")
    older.uploads.dismiss([])
    assert stored(data_folder, "b.txt").exists() and not stored(data_folder, "a.txt").exists()
    assert "does not know: 1" in next(each.message for each in examine(Settings()) if each.subject == "originals")


def test_a_restore_cut_off_at_any_move_ends_as_the_old_library_or_the_new(library, add, data_folder, tmp_path):
    add({"a.txt": FILES["a.txt"]}, quick=True)
    library.backup(file := tmp_path / "all.zip")
    add(FILES, quick=True)
    library.store.database.engine.dispose()
    shutil.copytree(data_folder, old := tmp_path / "old")
    work = f"Library.restore({str(file)!r}, replace=True)"
    assert dies(work, "rag_core.library.restoring.swap") and any(data_folder.glob(".restoring-*"))
    assert sources(data_folder) == FILES and not any(data_folder.glob(".restoring-*"))
    for call in count(1):
        if not dies(work, "shutil.move", call):
            break
        assert sources(data_folder) == {"a.txt": FILES["a.txt"]} and not any(data_folder.glob(".restoring-*"))
        assert [sources(aside) for aside in data_folder.glob("before-restore-*")] == [FILES]
        shutil.rmtree(data_folder)
        shutil.copytree(old, data_folder)
    assert call > 6


def test_the_next_start_clears_up_after_a_backup(add, tmp_path):
    add(FILES, quick=True)
    (elsewhere := tmp_path / "elsewhere").mkdir()
    assert dies(f"Library().backup({str(elsewhere / 'all.zip')!r})", "rag_core.library.backups._verify")
    assert on_disk(elsewhere, b"Lunch")
    Library()
    assert list(elsewhere.iterdir()) == []


@pytest.mark.parametrize(
    "step", ["index.Index.delete", "originals.Originals.delete", "sqlite.Sqlite.forget_deleted_text"]
)
def test_the_next_start_finishes_a_removal(library, add, data_folder, step):
    add(FILES, quick=True)
    assert dies("Library().remove('b.txt')", f"rag_core.storage.{step}") and on_disk(data_folder, b"Visitors")
    assert [document.source for document in Library().documents()] == ["a.txt"]
    assert on_disk(data_folder, b"isitor") == []


def test_the_next_start_deletes_an_upload_that_was_never_acknowledged(library, data_folder):
    assert dies("Library().uploads.add([('a.txt', b'Lunch')])", "rag_core.storage.jobs.Jobs.add")
    assert on_disk(data_folder, b"Lunch") and Library().uploads.jobs() == [] and not on_disk(data_folder, b"Lunch")


@pytest.mark.parametrize("is_closed", [True, False], ids=["closed", "with a log"])
def test_a_read_only_folder_answers_and_says_so_in_a_line(library, add, data_folder, tmp_path, missing, is_closed):
    add(FILES)
    if is_closed:
        library.store.database.engine.dispose()
    if (is_root := os.geteuid() == 0) and not shutil.which("setpriv"):
        missing("root may write anywhere, unless setpriv is on PATH")
    command = ["setpriv", "--bounding-set=-dac_override"] * is_root + [sys.executable, "-m", "rag_core"]
    subprocess.run(["chmod", "-R", "a-w", data_folder], check=True)
    try:
        asked, removed, saved = (
            subprocess.run([*command, *arguments], capture_output=True, text=True)
            for arguments in (["ask", "When is lunch?"], ["remove", "a.txt"], ["backup", tmp_path / "all.zip"])
        )
    finally:
        subprocess.run(["chmod", "-R", "u+w", data_folder], check=True)
    assert (asked.returncode, removed.returncode, saved.returncode) == (0, 1, 0) and "noon" in asked.stdout
    assert all(done.stderr.count("\n") == 1 and "is read-only" in done.stderr for done in (asked, removed))
    Library.restore(tmp_path / "all.zip", Settings(data=tmp_path / "new"))
    assert sources(tmp_path / "new") == FILES
