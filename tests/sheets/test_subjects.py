"""Questions as people word them, on sheets of many subjects. No figure may be wrong, and few may be declined."""

import re
from importlib import import_module
from itertools import takewhile

import pytest

from rag_core.sheets.feature import figures
from rag_core.sheets.fitting import fit_of
from rag_core.text.language import question_language


def states(draft, value):
    """A number must be the very figure that was worked out or looked up, sign and all, to two places."""
    result = [
        line.text for line in takewhile(lambda line: not re.match("Filter:|No filter|조건", line.text), draft.lines)
    ]
    if isinstance(value, list | str):
        return all(words in " ".join(result) for words in ([value] if isinstance(value, str) else value))
    if draft.computation.figures:
        return float(draft.computation.figures[0].value) == pytest.approx(value, abs=0.006)
    last_cell = re.split(r": | \| ", result[-1].rstrip(" |."))[-1]
    return float(re.sub(r"[^\d.-]", "", last_cell)) == value


@pytest.mark.parametrize("number", range(1, 13))
def test_right_or_declined(library, add, number):
    subjects = import_module(f"tests.sheets.questions_{number}")
    add({sheet.name: sheet.saved() for sheet in subjects.SHEETS}, quick=True)
    wrong, declined = [], []
    for asked, value in subjects.QUESTIONS.items():
        *earlier, question = asked if isinstance(asked, tuple) else [asked]
        fit = fit_of(question, earlier, library.corpus())
        draft = fit and figures(fit, library.corpus(), question_language(question))
        if not draft or draft.refused:
            if value is not None:
                declined.append(question)
        elif value is None or not states(draft, value):
            wrong.append((question, value, [line.text for line in draft.lines[:3]]))
    assert wrong == [] and len(declined) <= 0.1 * len(subjects.QUESTIONS), declined
