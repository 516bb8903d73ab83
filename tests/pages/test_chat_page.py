import os
from html import escape

from rag_core.errors import StorageError
from rag_core.quoting.exports import transcript
from rag_core.schemas import Scope
from rag_core.server import replies, services
from rag_core.server.attachments import Attached
from rag_core.storage.conversations import Conversations
from tests.files import pdf


def test_first_visit_to_first_answer(app):
    app.run().press("Load the sample library").click("ask", detail="How many days of leave do I get?")
    assert "<mark>Full-time staff get 25 days of paid leave a year." in app.shown
    assert "Larkfield Instruments staff handbook &gt; Leave &gt; Annual leave" in app.shown
    assert "Quoted word for word" in app.shown


def test_an_old_citation_opens_its_text_after_the_document_is_replaced_but_not_once_it_is_erased(
    app, add, library, monkeypatch
):
    monkeypatch.setattr("rag_core.library.upkeep.GRACE_SECONDS", 0)
    add({"a.md": "# Food\n\nLunch is at noon.\n\n# Drink\n\nTea is free.", "b.txt": "Visitors park on level three."})
    app.run().ask("When is lunch?").ask("Where do the visitors park their cars?")
    assert "<mark>Lunch" not in app.shown
    add({"a.md": "Lunch is at one."})
    opened = app.click("cite", 1, "1").shown
    assert "<mark>Lunch is at noon." in opened and "Tea is free." in opened and "has been replaced since" in opened
    library.remove("a.md")
    assert "has since been erased" in app.run().shown and "noon" not in app.shown and "Tea" not in app.shown


def test_the_pages_of_a_pdf_can_be_turned(app, add):
    add({"lease.pdf": pdf(["Pets need consent."], ["The rent is 900 pounds a month."])})
    app.run().ask("How much is the rent?").click("cite", 1, "1")
    assert "Page 2 of 2" in app.shown and "fn-hit" in app.shown
    assert "Page 1 of 2" in app.click("page", 1, "1").shown and 'class="fn-hit' not in app.shown


def test_the_chat_keeps_to_its_scope(app, add, library):
    add({"a.txt": "Lunch is at noon.", "b.txt": "Lunch is at one."})
    library.describe("b.txt", author="Kim", year=2020)
    next(box for box in app.run().selectbox if box.label == "Author").select("Kim").run().ask("When is lunch?")
    assert "at one" in app.shown and "at noon" not in app.shown
    assert library.conversations().find()[0].scope == Scope(author="Kim")
    library.remove("b.txt")
    assert "No document matches the chosen scope" in app.ask("When is the lunch break for staff?").shown


def test_conversations_are_saved_found_renamed_exported_and_deleted(app, add, library):
    add({"a.txt": "Lunch is at noon.", "b.txt": "Visitors park on level three. See ![x](http://127.0.0.1:9/x.png)"})
    app.run().ask("When is lunch?").press("New conversation").ask("Where do visitors park?")
    parking, lunch = library.conversations().find()
    assert app.query_params["c"] in (parking.conversation_id, [parking.conversation_id])
    assert "When is lunch?" not in app.text_input("find_conversation").set_value("level THREE").run().shown
    assert "at noon" in app.click("open", 0, lunch.conversation_id).shown

    next(box for box in app.text_input if box.label == "Title").set_value("Meals <b>").run()
    assert "Meals &lt;b&gt;" in app.shown
    exported = transcript("Meals ![a](b)", library.conversations().exchanges(lunch.conversation_id))
    assert (
        exported
        == "# Meals !\\[a\\](b)\n\n## When is lunch?\n\nLunch is **at noon**. [1]\n\n---\n- [1] a.txt: “Lunch is at "
        "noon.”\n"
    )
    app.press("Delete this conversation")
    assert library.conversations().find() == [parking]


def test_a_question_that_a_restart_cut_off_can_be_asked_again(app, add, library):
    add({"a.txt": "Lunch is at noon."})
    name = library.conversations().start("Lunch").conversation_id
    library.conversations().add_question(name, "When is lunch?")
    app.query_params["c"] = name
    assert "Stopped before it was answered" in app.run().shown
    assert "at noon" in app.click("again", 1).shown and library.conversations().count(name) == 1


def test_an_answer_that_cannot_be_saved_is_still_shown(app, add, monkeypatch):
    def full(self, exchange, answer):
        if answer:
            raise StorageError("The disk is full.")

    add({"a.txt": "Lunch is at noon."})
    monkeypatch.setattr(Conversations, "set_answer", full)
    assert "<strong>at noon</strong>" in app.run().ask("When is lunch?").shown and "could not be saved" in app.shown


def test_text_is_shown_as_typed(app, add):
    typed = "The fee is $15 and $40 :red[x] <script>alert(1)</script> ![x](http://127.0.0.1:9/x.png)"
    add({"<b>fees.txt": typed})
    app.run().ask("What is the <i>fee</i>?")
    assert escape(typed) in app.shown
    assert not any(raw in app.shown for raw in ("<script>", "<b>", "<i>"))
    assert not any("$15" in element.value for element in app.markdown)


def test_it_speaks_korean(app):
    app.session_state["language"] = "ko"
    assert "새 대화" in [button.label for button in app.run().button]
    assert app.open("documents.py").title[0].value == "문서"


def test_a_library_that_cannot_open_gets_a_message(app, data_folder):
    data_folder.write_text("a file, not a folder")
    assert "cannot be used" in app.run().shown


def test_a_read_only_folder_still_answers(app, add, data_folder, monkeypatch):
    add({"a.txt": "Lunch is at noon."})
    access = os.access
    monkeypatch.setattr(os, "access", lambda path, mode, **more: path != data_folder and access(path, mode, **more))
    assert "is read-only" in app.run().shown and "noon" in app.ask("When is lunch?").shown


def test_a_removed_document_in_scope_is_named_and_everything_can_be_searched(app, add, library):
    add({"a.txt": "Lunch is at noon.", "b.txt": "Tea is free.", "c.txt": "Visitors park on level three."})
    app.query_params["c"] = library.conversations().start("Food", Scope(documents=["d1", "d2"])).conversation_id
    library.remove("a.txt")
    assert "keeps to a.txt, which is no longer" in app.run().ask("Is tea free?").shown and "<mark>Tea" in app.shown
    library.remove("b.txt")
    assert "keeps to a.txt, b.txt" in app.ask("Where do the visitors park their cars?").shown
    assert "Search everything" in app.shown and "level three" in app.click("everywhere", 2).shown
    assert library.conversations().find()[0].scope == Scope()


def test_dropped_files_hold_for_a_question_asked_again_and_for_one_asked_meanwhile(app, add, library):
    add({"old.txt": "Bicycles are stored in the cellar."})
    visit, saved, question = services.current().visit_by(""), library.conversations(), "Where are bicycles stored?"
    conversation = saved.start("Bikes")
    with library.store.database.lock("uploads"):  # nothing is read meanwhile
        jobs = library.uploads.add([("new.txt", b"Bicycles are stored in the north shed."), ("bad.pdf", b"junk")])
        replies.start(visit, "", conversation, question, attached=Attached([job.job_id for job in jobs], []))
        replies.stop(visit, "", conversation.conversation_id, 1)
        replies.start(visit, "", conversation, question)
        elsewhere = replies.start(visit, "", saved.start("Other"), question)
        assert elsewhere.is_done.wait(200)
        app.query_params["c"] = conversation.conversation_id
        assert "fn-steps" in app.run().shown and saved.exchange(2).answer is None
    app.settled()
    saved.set_scope(conversation.conversation_id, Scope())
    app.click("again", 1)
    for answer in (saved.exchange(n).answer for n in (1, 2)):
        assert {passage.source for passage in answer.passages} == {"new.txt"}
        assert "bad.pdf was not added" in answer.notices[0].message
    assert "not searched: new.txt, bad.pdf" in saved.exchange(3).answer.notices[0].message
