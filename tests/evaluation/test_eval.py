import json

import pytest

from rag_core import evaluation
from rag_core.errors import InputError
from rag_core.schemas import Case, Scope

CASES = [
    {
        "id": 1,
        "question": "When is lunch?",
        "answers": ["noon"],
        "evidence": [{"source": "a.txt", "text": "Lunch is at noon."}],
        "kind": "x",
    },
    {"id": 2, "question": "Where do visitors park?", "evidence": [{"source": "b.txt"}]},
    {"id": 3, "question": "What is the capital of Peru?", "answerable": False},
]


def test_the_command_catches_a_case_that_a_removed_document_breaks(add, library, footnote, tmp_path):
    add({"a.txt": "Lunch is at noon.", "b.txt": "Visitors park on level three."})
    (tmp_path / "questions.jsonl").write_text("\n".join(map(json.dumps, CASES)))
    first = footnote("eval", tmp_path, "--need", "found>=1", "--json")
    figures = json.loads(first.stdout)["figures"]
    assert (first.returncode, figures["found"], figures["correct"], figures["declined"]) == (0, 1, 1, 1)
    library.remove("a.txt")
    second = footnote("eval", tmp_path / "questions.jsonl", "--need", "found>=0.9", "--need", "broken<=0")
    assert "0.500  (was 1.000)" in second.stdout and "broken found: 1 When is lunch?" in second.stdout
    assert (second.returncode, second.stderr.splitlines()[-1]) == (
        1,
        "footnote: found is 0.5, and needs >= 0.9; broken is 1, and needs <= 0",
    )
    assert footnote("eval", "--need", "good").returncode == 2


def test_a_number_must_stand_alone_and_a_lost_scope_fails_only_its_case(add, assistant):
    add({"a.txt": "The fee is 125 euros."})
    cases = [
        Case(question="What is the fee?", answers=[answer], scope=scope)
        for answer, scope in [("125", Scope()), ("25", Scope()), ("125", Scope(collection="gone"))]
    ]
    run = evaluation.evaluate(assistant, cases)
    assert [result.verdicts["correct"] for result in run.results] == [True, False, False]
    assert "no collection named" in run.results[2].error
    with pytest.raises(InputError, match="no test cases"):
        evaluation.evaluate(assistant, [])
