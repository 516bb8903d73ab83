"""Questions as people word them, on sheets of many subjects. No figure may be wrong, and few may be declined."""

import re
from importlib import import_module

import pytest

from rag_core.tables.sheet_answers import answer_from_sheets
from rag_core.text.language import question_language


def states(text, value):
    if isinstance(value, list | str):
        return all(each in text for each in ([value] if isinstance(value, str) else value))
    numbers = (float(each.replace(",", "")) for each in re.findall(r"\d[\d,]*(?:\.\d+)?", text))
    return any(abs(each - abs(value)) < 0.006 for each in numbers)


@pytest.mark.parametrize("number", range(1, 13))
def test_right_or_declined(library, add, number):
    subjects = import_module(f"tests.tables.questions_{number}")
    add({sheet.name: sheet.saved() for sheet in subjects.SHEETS}, quick=True)
    wrong, declined = [], []
    for asked, value in subjects.QUESTIONS.items():
        *earlier, question = asked if isinstance(asked, tuple) else [asked]
        found = answer_from_sheets(question, earlier, library.scope(), library, question_language(question))
        if not found or found.draft.refused:
            declined += [question] * (value is not None)
            continue
        result = re.split("Filter:|No filter|조건", " ".join(line.text for line in found.draft.lines))[0]
        wrong += [(question, result)] * (value is None or not states(result, value))
    assert wrong == [] and len(declined) <= 0.1 * len(subjects.QUESTIONS), declined
