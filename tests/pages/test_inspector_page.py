import re
import shutil
from pathlib import Path

import pytest

from rag_core import Library, Settings
from rag_core.errors import InputError
from rag_core.evaluation import parse_cases
from rag_core.schemas import Scope
from rag_core.server.access.accounts import Accounts
from tests.reading.references.laws import LAWS

FILES = {"a.txt": "Lunch is at noon.", "b.txt": "Visitors park on level three."}


def test_with_nothing_asked(app):
    assert {each.value[:14] for each in app.open("inspector.py").info} == {"Ask a question", "No test cases "}


def test_it_shows_the_stored_trace(app, add, library):
    add(FILES)
    app.run().ask("When is lunch?")
    answer = library.conversations().exchange(1).answer
    library.remove("b.txt")
    best = answer.trace.searches[0].candidates[0]
    shown = app.click("inspect", 1).shown
    for figure in (
        f"{best.keyword_score:.2f} (1)",
        f"{best.vector_score:.2f} (1)",
        f"{best.rerank_score:.2f} (1)",
        "↳ rerank",
        "Chance that the best place answers",
    ):
        assert figure in shown
    assert '"search" -> "quote" [color="#2f8f88"' in app.get("graphviz_chart")[0].proto.spec


def test_a_trace_stored_by_an_earlier_release_opens(app, data_folder):
    shutil.unpack_archive(Path(__file__).parents[1] / "releases" / "0006-folder.zip", data_folder)
    library = Library(Settings())
    [conversation] = library.conversations("ann").find()
    [stored] = library.conversations("ann").exchanges(conversation.conversation_id)
    Accounts(library).remove("ann", force=True)
    saved = library.conversations()
    exchange = saved.add_question(saved.start("Rent", Scope()).conversation_id, stored.question)
    saved.set_answer(exchange, stored.answer)
    shown = app.run().click("inspect", exchange).shown
    assert stored.answer.certainty == "sure" and stored.answer.trace.steps[0].name == "classify"
    assert "classify" in shown and "↳ rerank" in shown


def test_a_models_prompt_and_the_reference_graph(app, add, server, monkeypatch):
    for name, value in server.settings("openai").items():
        monkeypatch.setenv(f"FOOTNOTE_{name.upper()}", str(value))
    server.replies = [
        "Whoever wrecks a ship on purpose shall be imprisoned for twelve years. [1] The fine is 90 crowns. [1]"
    ]
    add({name: LAWS[name] for name in ("harbour.pdf", "Reed_v_State.txt")})
    assert "fn-flag" in app.run().ask("What does s. 302 IHC say?").shown and "Checked on this machine" in app.shown
    shown = app.click("inspect", 1).shown
    assert "file=&quot;harbour.pdf&quot; page=&quot;2&quot;" in shown and "not confirmed" in shown and "In all" in shown
    assert "Reed v State" in app.get("graphviz_chart")[1].proto.spec


def test_why_not_and_a_corrected_source(app, add, library):
    add(FILES)
    app.run().ask("When is lunch?").click("inspect", 1)
    assert "Rerank: " in app.text_input("wanted").set_value("level three").run().shown
    app.press("This is the right source: keep it as a test case")
    assert [source.source for source in library.cases().all()[0].evidence] == ["b.txt"]
    assert "Give a phrase" in app.text_input("wanted").set_value("???").run().shown


def test_the_two_sides_differ_when_a_setting_does(app, add):
    add(FILES)
    assert "The answers are the same" in app.run().ask("When is lunch?").click("inspect", 1).press("Run both").shown
    app.slider("caution-B").set_value(20.0)
    assert "The answers differ" in app.press("Run both").shown and "can&#x27;t answer" in app.shown


def test_a_thumbs_up_becomes_a_case_that_a_removal_breaks(app, add, library):
    add(FILES)
    app.run().ask("When is lunch?").click("approve", 1).click("inspect", 1)
    assert "Every case passes" in app.press("Run 1 case").shown
    library.remove("a.txt")
    assert ">broken</span>" in app.press("Run 1 case").shown and "was 100%" in app.shown
    app.file_uploader("questions").set_value(("q.jsonl", b'{"id": 1}', "text/plain")).run()
    assert "q.jsonl, line 1: `question`" in app.shown


def test_a_changed_figure_breaks_a_case_and_a_change_makes_a_run_stale(app, add, library):
    rule = "Full-time staff of the company get {} days of paid leave in each calendar year."
    add({"a.txt": rule.format(25)})
    app.run().ask("How many days of leave do staff get?").click("approve", 1).click("inspect", 1)
    assert "Run on 20" in app.press("Run 1 case").shown and "stale" not in app.shown
    add({"a.txt": rule.format(12)})
    assert "it is stale" in app.run().shown
    assert re.search("(?s)>broken</span>.*25 days.*12 days", app.press("Run 1 case").shown)
    library.remove("a.txt")
    assert "calendar" not in repr([library.cases().runs(), library.cases().all()])


@pytest.mark.parametrize(
    ("more", "slip"), [('"answerble": false', "answerble"), ('"evidence": [{"source": "a", "txt": "b"}]', "txt")]
)
def test_a_misspelt_field_is_named(more, slip):
    with pytest.raises(InputError, match=f"line 1: `{slip}` is not a field. Did you mean"):
        parse_cases(f'{{"question": "Why?", "kind": "other", {more}}}'.encode(), "q.jsonl")
