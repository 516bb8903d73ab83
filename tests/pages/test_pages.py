from html import escape

from tests.files import PICTURE, pdf


def test_first_visit_to_first_answer(app):
    app.run().press("Load the sample library").press("How many days of leave do I get?")
    assert "<mark>Full-time staff get 25 days of paid leave a year." in app.shown
    assert "staff-handbook.md, Larkfield Instruments staff handbook &gt; Leave &gt; Annual leave" in app.shown


def test_an_earlier_answer_brings_back_its_passages(app, add):
    add({"a.txt": "Lunch is at noon.", "b.txt": "Visitors park on level three."})
    app.run().ask("When is lunch?").ask("Where do the visitors park their cars?")
    assert "<mark>Lunch" not in app.shown
    assert "<mark>Lunch" in app.press("Show its passages").shown
    assert not app.press("New conversation").chat_message


def test_the_chat_keeps_to_its_scope(app, add):
    add({"a.txt": "Lunch is at noon."}, collection="office")
    add({"b.txt": "Lunch is at one."}, collection="factory")
    app.run().selectbox("scope_collection").select("factory").run().ask("When is lunch?")
    assert "at one" in app.shown
    assert "at noon" not in app.shown


def test_text_is_shown_as_typed(app, add):
    typed = "The fee is $15 and $40 :red[x] <script>alert(1)</script> ![x](http://127.0.0.1:9/x.png)"
    add({"<b>fees.txt": typed})
    app.run().ask("What is the <i>fee</i>?")
    assert escape(typed) in app.shown
    assert not any(raw in app.shown for raw in ("<script>", "<b>", "<i>"))
    assert not any("$15" in element.value for element in app.markdown)


def test_upload_list_and_remove(app, library):
    app.run().switch_page("documents.py").run()
    assert "No documents yet" in app.info[0].value
    files = [("a.pdf", pdf(["Lunch is at noon."], PICTURE), "application/pdf"), ("bad.pdf", b"junk", "application/pdf")]
    app.file_uploader[0].set_value(files).run()
    assert "a.pdf was added. Page 2 was not read" in app.shown
    assert "bad.pdf was not added: it is not a PDF" in app.shown
    added = [document.added for document in library.documents()]
    assert "was added" not in app.run().shown
    assert [document.added for document in library.documents()] == added != []
    assert "a.pdf was removed." in app.press("Erase").shown
    assert library.documents() == []


def test_the_inspector_shows_the_route_scores_and_times(app, add):
    add({"a.txt": "Lunch is at noon."})
    assert "Ask a question" in app.run().switch_page("inspector.py").run().info[0].value
    app.switch_page("chat.py").run().ask("When is lunch?").switch_page("inspector.py").run()
    answer = app.session_state["chat_so_far"].exchanges[0][1]
    [best] = answer.trace.searches[0].candidates
    assert [metric.value for metric in app.metric][:2] == ["question", f"{answer.route.confidence:.0%}"]
    for figure in (
        f"{best.keyword_score:.2f} (1)",
        f"{best.vector_score:.2f} (1)",
        f"{best.rerank_score:.2f}",
        "↳ rerank",
    ):
        assert figure in app.shown


def test_a_library_that_cannot_open_gets_a_message(app, data_folder):
    data_folder.write_text("a file, not a folder")
    assert "cannot be used" in app.run().shown
