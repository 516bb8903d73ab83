"""A floor under the figures on everyday questions that nothing was fitted to."""

from pathlib import Path

import pytest

from rag_core import Assistant, Library, Settings
from rag_core.evaluation import parse_cases
from rag_core.evaluation.verdicts import says
from tests.answering.checks import assert_accounted_for

pytestmark = pytest.mark.slow

COLLECTIONS = sorted(path.parent for path in (Path(__file__).parents[1] / "everyday").glob("*/questions.jsonl"))


@pytest.mark.usefixtures("only_in_ci")
def test_everyday_questions_are_helped_and_seldom_misled(tmp_path):
    asked = []
    for folder in COLLECTIONS:
        library = Library(Settings(data=tmp_path / folder.name))
        library.add([folder / "docs"])
        assistant = Assistant(library)
        for case in parse_cases((folder / "questions.jsonl").read_bytes(), folder.name):
            answer = assistant.ask(case.question, case.history)
            is_right = not answer.refused and any(says(answer.answer[:600], each) for each in case.answers)
            asked.append((case.answerable, is_right, answer.certainty == "sure"))
            if answer.citations:
                assert_accounted_for(answer)
    answerable = sum(has_answer for has_answer, _, _ in asked)
    figures = {
        "helped": sum(is_right for _, is_right, _ in asked) / answerable,
        "sure_and_right": sum(is_right and is_sure for _, is_right, is_sure in asked) / answerable,
        "not_misled": sum(is_right or not is_sure for _, is_right, is_sure in asked) / len(asked),
    }
    floors = {"helped": 0.66, "sure_and_right": 0.35, "not_misled": 0.84}
    assert len(asked) == 144
    assert {name: figures[name] for name in floors if figures[name] < floors[name]} == {}
