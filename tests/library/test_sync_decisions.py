"""A synced folder does not undo what a person did."""

import threading

import pytest

from rag_core import Library
from rag_core.library import sync


@pytest.fixture
def folder(tmp_path, library, monkeypatch):
    monkeypatch.setattr(sync, "SETTLE_SECONDS", 0)
    (folder := tmp_path / "shared").mkdir()
    (folder / "pay.txt").write_text("Pay is 100.")
    (folder / "menu.txt").write_text("Lunch is soup.")
    library.sync(folder, collection="office", quick=True)
    return folder


def after_a_restart(folder):
    """Where pay.txt, under any name, is and what it says."""
    (library := Library()).sync(folder, quick=True)
    found = (document for document in library.documents() if document.source != "menu.txt")
    return [(each.source, each.collection, library.original(each.document_id).decode()) for each in found]


def upload(library, text, collection="office"):
    library.uploads.add([("pay.txt", text.encode())], collection=collection)
    library.uploads.work(lambda progress: None, threading.Event())


def test_an_erased_document_stays_out_through_a_rename_and_an_edit(library, folder, data_folder):
    library.remove("pay.txt")
    assert after_a_restart(folder) == []
    assert not [path for path in data_folder.rglob("*") if path.is_file() and b"pay.txt" in path.read_bytes()]
    (folder / "pay.txt").rename(folder / "wages.txt")
    assert after_a_restart(folder) == []
    (folder / "wages.txt").write_text("Pay is 200.")
    [result] = library.sync(folder, quick=True)
    assert result.status == "skipped" and library.left_out(folder) == {"wages.txt": result.cause}
    library.follow_again(folder / "wages.txt")
    assert [each.status for each in library.sync(folder, quick=True)] == ["added"]
    assert after_a_restart(folder) == [("wages.txt", "office", "Pay is 200.")]


def test_a_moved_document_follows_its_file_where_it_is(library, folder):
    library.describe("pay.txt", collection="hr")
    assert after_a_restart(folder) == [("pay.txt", "hr", "Pay is 100.")]
    (folder / "pay.txt").rename(folder / "wages.txt")
    assert after_a_restart(folder) == [("wages.txt", "hr", "Pay is 100.")]
    (folder / "wages.txt").write_text("Pay is 200.")
    assert after_a_restart(folder) == [("wages.txt", "hr", "Pay is 200.")]
    (folder / "wages.txt").unlink()
    assert after_a_restart(folder) == []
    (folder / "wages.txt").write_text("Pay is 300.")
    assert after_a_restart(folder) == [("wages.txt", "hr", "Pay is 300.")]


def test_a_replaced_document_keeps_its_text_class_and_details_until_its_file_is_added(library, folder):
    library.describe("pay.txt", document_class="primary", author="Kim")
    upload(library, "Pay is 150.")
    assert after_a_restart(folder) == [("pay.txt", "office", "Pay is 150.")]
    [document] = [document for document in library.documents() if document.source == "pay.txt"]
    assert (document.document_class, document.author) == ("primary", "Kim")
    (folder / "pay.txt").rename(folder / "wages.txt")
    assert after_a_restart(folder) == [("wages.txt", "office", "Pay is 150.")]
    library.add(folder / "wages.txt", quick=True)
    (folder / "wages.txt").write_text("Pay is 200.")
    assert after_a_restart(folder) == [("wages.txt", "office", "Pay is 200.")]


def test_what_is_no_decision_changes_nothing(library, folder):
    upload(library, "Pay is 100.")
    library.read_again("pay.txt")
    library.uploads.work(lambda progress: None, threading.Event())
    (folder / "pay.txt").unlink()
    assert after_a_restart(folder) == []
    (folder / "pay.txt").write_text("Pay is 200.")
    assert after_a_restart(folder) == [("pay.txt", "office", "Pay is 200.")]


@pytest.mark.parametrize("to", ["hr", None], ids=["moved", "erased"])
def test_a_decision_made_while_the_file_is_being_read_holds(library, folder, to):
    def decide(progress, steps=[]):  # noqa: B006
        steps.append(progress)
        if len(steps) == 2:  # once it has been parsed
            library.describe("pay.txt", collection=to) if to else library.remove("pay.txt")

    (folder / "pay.txt").write_text("Pay is 200.")
    assert [each.status for each in library.sync(folder, quick=True, on_progress=decide)] == ["skipped"]
    library.sync(folder, quick=True)
    assert [library.original("pay.txt") for document in library.documents() if document.collection == to] == [
        b"Pay is 200."
    ] * bool(to)
    assert after_a_restart(folder) == [("pay.txt", "hr", "Pay is 200.")] * bool(to)


def test_a_waiting_upload_moves_with_its_document(library, folder):
    library.uploads.add([("pay.txt", b"Pay is 150.")], collection="office")
    library.describe("pay.txt", collection="hr")
    library.uploads.work(lambda progress: None, threading.Event())
    assert after_a_restart(folder) == [("pay.txt", "hr", "Pay is 150.")]


def test_a_file_that_is_taken_back_before_the_next_look_is_read(library, folder):
    library.remove("pay.txt")
    library.follow_again(folder / "pay.txt")
    assert [each.status for each in library.sync(folder, quick=True)] == ["added"]
