from rag_core.server import erasures
from tests.files import PICTURE, pdf
from tests.reading.references.laws import FORESTS


def upload(app, files):
    return (
        app.file_uploader[0]
        .set_value([(name, data, "application/octet-stream") for name, data in files.items()])
        .run()
        .settled()
        .run()
    )


def test_upload_list_and_remove(app, library):
    assert "No documents yet" in app.open("documents.py").info[0].value
    upload(app, {"a.pdf": pdf(["Lunch is at noon."], PICTURE), "bad.pdf": b"junk"})
    assert "Page 2 was not read" in app.shown and "bad.pdf was not added to default: it is not a PDF" in app.shown
    assert "bad.pdf was not added" in app.click("retry", 2).run().shown
    assert "bad.pdf" not in app.click("dismiss", 2).shown
    assert "No passage begins on this page" in app.click("open", 1).shown  # it opens at the page that was not read
    app.number_input[0].set_value(1)
    assert "Lunch is at noon." in app.run().shown and "quotes are taken out" in app.shown
    assert "Erasing a.pdf in 10 seconds" in app.press("Erase").shown and len(library.documents()) == 1
    erasures.finish("")
    assert "Erased: a.pdf" in app.run().shown and library.documents() == []


def test_an_existing_name_asks_whether_to_replace_or_keep_both(app, library, tmp_path):
    (tmp_path / "a.txt").write_text("One.")
    library.add(tmp_path / "a.txt", quick=True)
    assert "already has a different a.txt" in upload(app.open("documents.py"), {"a.txt": b"Two."}).shown
    assert library.original("a.txt") == b"One."
    upload(app.click("replace"), {"a.txt": b"Three."}).click("keep_both")
    upload(app, {"a.txt": b"Four."}).click("cancel")
    assert "already has" not in app.shown
    assert {document.source: library.original(document.document_id) for document in library.documents()} == {
        "a.txt": b"Two.",
        "a (2).txt": b"Three.",
    }


def test_details_and_aliases_are_edited_and_a_document_is_read_again(app, library, add):
    add({"forests.txt": FORESTS}, quick=True)
    add({"other.txt": "Hello."}, collection="law", quick=True)
    app.open("documents.py").click("open", 1)
    app.selectbox("collection-d1").select("law")
    app.text_input("author-d1").set_value("Parliament")
    app.text_input("year-d1").set_value("1987")
    app.multiselect("aliases-d1").unselect("NFPA")
    before = library.passages("d1")
    app.press("Save").press("Read again")
    document = library.documents()[0]
    assert (document.collection, document.author, document.year) == ("law", "Parliament", 1987)
    assert "NFPA" not in library.acts()[0].aliases
    assert library.passages("d1")[0].passage_id != before[0].passage_id


def test_the_table_is_paged_and_searchable(app, add):
    add({f"note-{n}.txt": f"Note {n}." for n in range(30)}, quick=True)
    assert app.open("documents.py").shown.count('data-action="open"') == 25
    assert app.text_input("find").set_value("NOTE-17").run().shown.count('data-action="open"') == 1


def test_a_folder_is_watched(app, library, tmp_path):
    app.session_state["way"] = "watch"
    app.open("documents.py").text_input("folder").set_value(str(tmp_path / "nowhere"))
    assert "is not a folder" in app.press("Watch").shown and "No documents yet" in app.info[0].value
    app.text_input("folder").set_value(str(tmp_path))
    app.press("Watch")
    assert list(library.watched()) == [str(tmp_path)]
    app.press("Stop watching")
    assert library.watched() == {}


def test_a_watched_folder_lists_what_it_leaves_out_and_takes_it_back(app, library, tmp_path):
    (folder := tmp_path / "shared").mkdir()
    (folder / "pay.txt").write_text("Pay is 100.")
    library.sync(folder, quick=True)
    library.remove("pay.txt")
    library.watch(folder)
    app.session_state["way"] = "watch"
    assert "It was erased from the library" in app.open("documents.py").shown
    app.multiselect[0].select("pay.txt").run().press("Add again")
    library.sync(folder, quick=True)
    assert library.original("pay.txt") == b"Pay is 100." and "It was erased" not in app.run().shown


def test_every_failure_is_listed_until_its_file_is_mended(app):
    upload(app.open("documents.py"), {f"{n}.pdf": b"junk" for n in range(10)})
    assert app.shown.count("was not added") == 10
    upload(app, {"3.pdf": pdf(["Lunch is at noon."])})
    assert app.shown.count("was not added") == 9 and "3.pdf was not added" not in app.shown


def test_a_namesake_elsewhere_gets_a_hint_and_a_dot_file_a_reason(app, add, library):
    add({"a.txt": "One."}, collection="law", quick=True)
    files = [("a.txt", b"Two.", "text/plain"), (".notes.txt", b"Three.", "text/plain")]
    shown = app.open("documents.py").file_uploader[0].set_value(files).run().shown
    assert "The collection law also has a.txt" in shown and "hidden or temporary file: .notes.txt" in shown
    app.settled()
    assert [document.collection for document in library.documents()] == ["law", "default"]


def test_a_year_that_is_none_is_named_and_the_other_edits_wait(app, add, library):
    add({"a.txt": "One."}, quick=True)
    app.open("documents.py").click("open", 1).text_input("author-d1").set_value("Kim")
    assert "soon is not a year" in app.text_input("year-d1").set_value("soon").run().press("Save").shown
    app.text_input("year-d1").set_value("").run().press("Save")
    assert library.documents()[0].author == "Kim"


def test_an_erasure_spares_a_document_that_was_replaced_while_it_waited(add, library, monkeypatch):
    add({"a.txt": "One.", "b.txt": "Two."}, quick=True)
    chosen = library.documents()
    add({"a.txt": "Three."}, quick=True)
    monkeypatch.setattr(erasures, "SECONDS_TO_UNDO", 0)
    assert erasures.start(library, "", chosen).is_done.wait(60)
    assert [document.source for document in library.documents()] == ["a.txt"]


def test_the_chosen_collection_is_remembered_while_a_document_is_open(app, add, library):
    add({"a.txt": "One."}, collection="hr", quick=True)
    app.open("documents.py").selectbox("collection").select("hr").run()
    app.click("open", 1).press("All documents")
    upload(app, {"b.txt": b"Two."})
    assert library.collections() == ["hr"] and len(library.documents()) == 2


def test_replace_offers_to_erase_the_old_file(app, add, library):
    add({"a.txt": "One."}, quick=True)
    assert "Replace and erase the old one" in upload(app.open("documents.py"), {"a.txt": b"Two."}).shown
    app.click("replace_and_erase")
    assert library.original("a.txt") == b"Two." and library.erase_earlier("a.txt") == 0


def test_the_bin_is_shown_and_emptied(app, library, tmp_path):
    (folder := tmp_path / "shared").mkdir()
    for name in ("pay.txt", "menu.txt"):
        (folder / name).write_text(f"This is {name}.")
    library.sync(folder, quick=True)
    (folder / "pay.txt").unlink()
    library.sync(folder, quick=True)
    assert "pay.txt" in app.open("documents.py").shown
    assert "pay.txt" not in app.press("Empty the bin").shown and library.bin() == []
