"""Commands whose files the system will not let grow."""

import subprocess
import sys

import pytest

resource = pytest.importorskip("resource")
FILES = {f"{n}.txt": f"Room {n} is on level {n}. " * 20 for n in range(30)}


def with_room_for(size, *arguments):
    return subprocess.run(
        [sys.executable, "-m", "rag_core", *arguments],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
    )


def test_a_failed_export_leaves_the_earlier_one_whole(add, footnote, tmp_path):
    add({"a.txt": "Lunch is at noon."})
    export = tmp_path / "review.docx"
    assert footnote("review", "When is lunch?", "--out", export).returncode == 0
    before = export.read_bytes()
    failed = with_room_for(len(before) - 1000, "review", "When is lunch?", "--out", export)
    assert failed.returncode == 1 and "review.docx" in failed.stderr
    assert export.read_bytes() == before and not list(tmp_path.glob("*.partial"))


def test_a_backup_blames_the_disk_that_it_writes_to(library, add, tmp_path, data_folder):
    add(FILES, quick=True)
    library.store.database.forget_deleted_text()
    failed = with_room_for(40_000, "backup", tmp_path / "all.zip")
    assert failed.returncode == 1 and "all.zip" in failed.stderr and str(data_folder) not in failed.stderr


def test_a_removal_says_so_in_a_line_and_is_finished_later(library, add, footnote):
    add(FILES)
    library.store.database.forget_deleted_text()
    failed = with_room_for(40_000, "remove", "3.txt")
    assert failed.returncode == 1 and failed.stderr.count("\n") == 1
    assert (
        "next start finishes" in failed.stderr and ".rs:" not in failed.stderr and "FOOTNOTE_DEBUG" not in failed.stderr
    )
    footnote("remove", "3.txt")
    assert len(library.documents()) == 29
