import shutil
import threading
import unicodedata

import pytest

from rag_core import Assistant, Library, Settings
from rag_core.errors import DocumentNotFoundError, InputError, StorageError
from rag_core.library import ingest, upkeep, workers
from rag_core.models.embedder import Embedder
from rag_core.storage.ledger import Ledger
from tests.files import pdf, word


def statuses(results):
    return {result.source: result.status for result in results}


def texts(assistant, query):
    return [passage.text for passage in assistant.search(query)]


def test_a_folder_of_every_format_with_a_bad_file_among_them(library, tmp_path):
    folder = tmp_path / "docs"
    (folder / "sub").mkdir(parents=True)
    files = {
        "a.pdf": pdf(["Text."]),
        "bad.pdf": b"junk",
        "sub/b.docx": word(lambda document: document.add_paragraph("Text.")),
        "c.MD": b"Text.",
        "d.txt": b"Text.",
        "e.mp3": b"x",
        ".hidden.txt": b"x",
    }
    for name, data in files.items():
        (folder / name).write_bytes(data)
    results = library.add([folder, tmp_path / "gone.txt"], quick=True)
    assert {result.source: result.cause for result in results if result.status != "added"} == {
        "bad.pdf": "it is not a PDF, or it is damaged or cut short",
        "e.mp3": "not a supported type",
        "gone.txt": "no such file or directory",
    }
    assert [(d.source, d.document_class) for d in library.documents()] == [
        (name, "about") for name in ("a.pdf", "c.MD", "d.txt", "sub/b.docx")
    ]
    assert library.original("a.pdf") == files["a.pdf"]


def test_adding_twice_changes_nothing_and_a_changed_file_replaces_itself(library, assistant, tmp_path):
    path = tmp_path / "rent.txt"
    path.write_text("The rent is 900 pounds.")
    [first] = library.add([path], collection="home", document_class="primary")
    before = library.documents()
    assert statuses(library.add([path, path])) == {"rent.txt": "unchanged"}
    assert library.documents() == before
    path.write_text("The rent is 950 pounds.")
    [second] = library.add(path)
    assert (second.status, second.document_id) == ("replaced", first.document_id)
    assert [(d.collection, d.document_class) for d in library.documents()] == [("home", "primary")]
    assert texts(assistant, "rent 900") == ["The rent is 950 pounds."]


def test_a_replacement_that_cannot_be_read_leaves_the_old_one(add, assistant):
    add({"a.pdf": pdf(["The rent is 900 pounds."])}, quick=True)
    assert statuses(add({"a.pdf": b"junk"}, quick=True)) == {"a.pdf": "failed"}
    assert texts(assistant, "rent") == ["The rent is 900 pounds."]


def test_a_writer_that_dies_before_the_last_step_shows_nothing_of_its_work(add, assistant, library, monkeypatch):
    add({"a.txt": "The rent is 900 pounds."}, quick=True)
    with monkeypatch.context() as patch, pytest.raises(StorageError, match="No space left"):
        patch.setattr(Ledger, "make_live", lambda *args: (_ for _ in ()).throw(OSError(28, "No space left on device")))
        add({"a.txt": "The rent is 950 pounds.", "b.txt": "The rent is due monthly."}, quick=True)
    assert texts(assistant, "rent") == ["The rent is 900 pounds."]
    assert statuses(add({"a.txt": "The rent is 950 pounds."}, quick=True)) == {"a.txt": "replaced"}
    assert texts(assistant, "rent") == ["The rent is 950 pounds."]
    assert len(library.documents()) == 1


def test_writers_racing_on_one_document_leave_one_whole_version(library):
    def write(n):
        text = "\n\n".join(f"# Part {part}\n\nversion{n} of the lease" for part in range(5))
        Library(Settings()).add_uploads([("a.md", text.encode())], quick=True)

    writers = [threading.Thread(target=write, args=(n,)) for n in range(4)]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    passages = library.passages("a.md")
    assert (len(passages), len({passage.text for passage in passages})) == (5, 1)


def test_two_files_of_one_name_are_two_documents(library, tmp_path):
    for folder in ("x", "y"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "notes.txt").write_text(f"Notes from {folder}.")
    library.add([tmp_path / "x", tmp_path / "y"], quick=True)
    with pytest.raises(DocumentNotFoundError, match=r"names 2 documents.*d1, d2"):
        library.remove(["notes.txt"])
    with pytest.raises(DocumentNotFoundError, match="nothing"):
        library.remove(["d1", "nothing"])
    assert [document.document_id for document in library.remove("d1")] == ["d1"]
    assert [passage.text for passage in library.passages("notes.txt")] == ["Notes from y."]


def test_uploads_of_one_name_that_arrive_together_are_both_kept(library):
    results = library.add_uploads([("a.txt", b"One."), ("a.txt", b"Two."), ("a.txt", b"One.")], quick=True)
    assert statuses(results) == {"a.txt": "added", "a (2).txt": "added"}


def test_names_are_only_names(add, library, tmp_path):
    names = ["../../out.txt", 'it\'s "x" OR 1=1.txt', unicodedata.normalize("NFD", "계약서.txt")]
    add({name: f"Text {n}." for n, name in enumerate(names)}, quick=True, collection="o'brien")
    library.remove([names[1], "계약서.txt"])
    assert [document.source for document in library.documents()] == [names[0]]
    assert [path.name for path in tmp_path.iterdir()] == ["data"]


def test_removing_erases_every_revision_from_the_disk(add, library, assistant, data_folder):
    add({"secret.txt": "The password is zqxjkvold.", "other.txt": "Lunch is at noon."})
    add({"secret.txt": "The password is zqxjkvnew."})
    library.remove(["secret.txt"])
    assert texts(assistant, "password zqxjkvnew") == ["Lunch is at noon."]
    assert [path for path in data_folder.rglob("*") if path.is_file() and b"zqxjkv" in path.read_bytes()] == []


def test_the_last_document_can_be_removed_and_another_added(add, library, assistant):
    add({"a.txt": "Lunch is at noon."})
    library.remove("a.txt")
    add({"b.txt": "Dinner is at six."})
    assert texts(assistant, "dinner") == ["Dinner is at six."]


def test_keywords_work_at_once_and_vectors_fill_in_behind(add, library, assistant):
    add({"a.md": "# Car\n\nThe car needs new tyres.\n\n# Lunch\n\nLunch is at noon."}, quick=True)
    answer = assistant.ask("When is lunch?")
    assert "noon" in answer.answer
    assert [notice.code for notice in answer.notices] == ["vectors_incomplete"]
    assert library.documents()[0].status == "searchable, vectors 0%"
    caught_up = threading.Event()
    background = library.start_background(then=caught_up.set)
    assert caught_up.wait(200)
    background.stop()
    assert library.documents()[0].status == "ready"
    assert texts(assistant, "자동차 타이어")[0] == "The car needs new tyres."


def test_unchanged_passages_keep_their_vectors(add, monkeypatch):
    add({"a.md": "# One\n\nFirst.\n\n# Two\n\nSecond."})
    embedded, embed = [], Embedder.embed_passages
    monkeypatch.setattr(Embedder, "embed_passages", lambda self, batch: embedded.extend(batch) or embed(self, batch))
    add({"a.md": "# One\n\nFirst.\n\n# Two\n\nChanged."})
    assert embedded == ["Two\nChanged."]


def test_a_replaced_revision_is_swept_after_its_grace(add, data_folder, monkeypatch):
    """The last one before the live one stays, to be compared with it."""
    for text in ("One.", "Two.", "Three."):
        add({"a.txt": text})
    assert len(list((data_folder / "originals").iterdir())) == 3
    monkeypatch.setattr(upkeep, "GRACE_SECONDS", -1)
    add({"a.txt": "Three."})
    assert {path.read_text() for path in (data_folder / "originals").iterdir()} == {"Two.", "Three."}


def test_a_newer_reader_reads_the_file_again(add, monkeypatch):
    add({"a.txt": "One."}, quick=True)
    for module in (ingest, workers):
        monkeypatch.setattr(module, "VERSION", "next")
    assert statuses(add({"a.txt": "One."}, quick=True)) == {"a.txt": "replaced"}


def test_a_lost_index_is_rebuilt(add, data_folder):
    add({"a.txt": "Lunch is at noon."})
    shutil.rmtree(data_folder / "index")
    reopened = Library(Settings())
    assert texts(Assistant(reopened), "lunch") == ["Lunch is at noon."]
    reopened.fill_vectors()
    assert texts(Assistant(reopened), "점심 시간") == ["Lunch is at noon."]


def test_vectors_of_two_embedders_are_never_mixed(add, library):
    add({"a.txt": "The car needs new tyres.", "b.txt": "Lunch is at noon."})

    def cosines(of):
        return [c.vector_score for c in Assistant(of).ask("Which vehicle needs repair?").trace.searches[0].candidates]

    before = cosines(library)
    other = Library(Settings(embedder="intfloat/e5-small-v2"))  # 384 dimensions, like the default
    assert cosines(other) == before  # the old vectors serve until the new ones are there
    other.fill_vectors()
    passages = other.embedder.embed_passages(["The car needs new tyres.", "Lunch is at noon."])
    assert cosines(other) == pytest.approx(
        passages @ other.embedder.embed_query("Which vehicle needs repair?"), abs=1e-4
    )
    assert library.documents()[0].embedded == 0


def test_limits_and_bad_options_are_named(tmp_path):
    library = Library(Settings(max_file_mb=1))
    [result] = library.add_uploads([("big.txt", b"a " * 2**20)])
    assert result.cause == "it is 2.0 MB, and the limit is 1 MB (FOOTNOTE_MAX_FILE_MB)"
    with pytest.raises(InputError, match="not a document class"):
        library.add([tmp_path], document_class="secret")
    with pytest.raises(InputError, match="cannot be empty"):
        library.add([tmp_path], collection=" ")
