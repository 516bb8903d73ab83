"""One part that fails does not take the answer, or the batch, with it."""

import json

from rag_core.sheets.planning.lexicon import Lexicon


def test_a_batch_goes_on_past_a_question_that_fails(add, footnote, tmp_path):
    add({"a.txt": "Lunch is at noon."})
    rows = [{"id": 1, "question": "Lunch?", "documents": ["no-such.txt"]}, {"id": 2, "question": "When is lunch?"}]
    (batch := tmp_path / "questions.jsonl").write_text("\n".join(map(json.dumps, rows)))
    done = footnote("ask", "--batch", batch)
    failed, answered = map(json.loads, done.stdout.splitlines())
    assert "no-such.txt" in failed["error"] and "noon" in answered["answer"]
    assert done.returncode == 1 and "1 of 2" in done.stderr


def test_a_sheet_with_cells_that_have_no_letters_does_not_break_other_questions(add, assistant):
    add({"a.txt": "Lunch is at noon.", "marks.csv": "Name,%,Mark\nAnn,-,?\nBo,--,*\n"})
    answer = assistant.ask("When is lunch - how many minutes after 11?")
    assert "noon" in answer.answer and answer.notices == []


def test_a_feature_that_fails_falls_back_to_the_passages_with_a_notice(add, assistant, monkeypatch):
    add({"a.txt": "The total of the fares is 21 pounds.", "trips.csv": "Origin,Fare\nAyr,5\nEly,7\n"})
    monkeypatch.setattr(Lexicon, "__init__", lambda *_: [][0])
    answer = assistant.ask("What is the total of the fares?")
    assert "21 pounds" in answer.answer and "feature_failed" in [notice.code for notice in answer.notices]


def test_the_steps_of_a_stream_have_the_names_in_the_docs(samples, scripted):
    def steps(assistant):
        return [event.step for event in assistant.stream("How much leave do I get?") if event.type == "step"]

    assert steps(samples) == ["classify", "search", "quote"]
    assert steps(scripted("Staff get 25 days of leave. [1]"))[-2:] == ["write", "guard"]
