"""Which collection a file goes to."""

import pytest

from rag_core.library import sync


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(sync, "SETTLE_SECONDS", 0)
    (folder := tmp_path / "hr").mkdir()
    (folder / "pay.txt").write_text("The director is paid 700 pounds a week, and has a car.")
    (folder / "menu.txt").write_text("Lunch is soup.")
    return folder


def places(library):
    return sorted((document.source, document.collection) for document in library.documents())


def test_a_new_file_joins_its_neighbours(library, folder):
    library.add(folder, collection="hr", quick=True)
    (folder / "2025").mkdir()
    for name in ("bonus.txt", "2025/rise.txt", "alone.txt"):
        (folder / name).write_text(f"This is {name}.")
    library.add(folder / "alone.txt", quick=True)
    library.add(folder, quick=True)
    assert library.collections() == ["hr"] and len(library.documents()) == 5


def test_a_name_in_other_letters_is_the_same_collection(library, add):
    add({"a.txt": "One."}, collection="hr", quick=True)
    add({"b.txt": "Two."}, collection=" HR ", quick=True)
    assert library.collections() == ["hr"] and len(library.scope(collection="Hr")) == 2


def test_a_moved_file_that_is_renamed_and_edited_at_once_stays_moved(library, folder):
    library.sync(folder, collection="office", quick=True)
    library.describe("pay.txt", collection="hr")
    (folder / "pay.txt").unlink()
    (folder / "wages.txt").write_text("The director is paid 800 pounds a week, and has a car.")
    library.sync(folder, quick=True)
    assert places(library) == [("menu.txt", "office"), ("wages.txt", "hr")]
    assert b"800" in library.original("wages.txt")


def test_a_file_that_may_be_a_moved_one_rewritten_waits_for_a_person(library, folder):
    library.sync(folder, collection="office", quick=True)
    library.describe("pay.txt", collection="hr")
    (folder / "pay.txt").unlink()
    (folder / "wages.txt").write_text("Salaries go up in May.")
    library.sync(folder, quick=True)
    assert places(library) == [("menu.txt", "office")] and list(library.left_out(folder)) == ["wages.txt"]


def test_a_folder_that_is_given_another_collection_takes_its_documents_along(library, folder):
    library.sync(folder, collection="office", quick=True)
    library.watch(folder, collection="hr")
    library.sync(folder, quick=True)
    assert places(library) == [("menu.txt", "hr"), ("pay.txt", "hr")]
    (folder / "pay.txt").unlink()
    library.sync(folder, quick=True)
    assert places(library) == [("menu.txt", "hr")]


def test_a_link_to_a_file_outside_the_folder_is_not_read(library, folder, tmp_path):
    (tmp_path / "secret.txt").write_text("The key is heron42.")
    (folder / "link.txt").symlink_to(tmp_path / "secret.txt")
    [skipped] = [result for result in library.sync(folder, quick=True) if result.source == "link.txt"]
    assert "outside the folder" in skipped.cause and len(library.documents()) == 2
