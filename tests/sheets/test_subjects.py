"""Questions as people word them, on sheets of many subjects. The planner is fitted to them."""

from importlib import import_module

import pytest

from benchmarks.fitting.sheet_results import gives
from rag_core.sheets.feature import figures
from rag_core.sheets.fitting import fit_of
from rag_core.sheets.matching_rows import table_of
from rag_core.text.language import question_language


@pytest.mark.parametrize("number", [1, 4, 8, 12, 16, 22])
def test_a_sure_figure_is_right_and_most_are_given(library, add, number):
    subjects = import_module(f"tests.sheets.questions_{number}")
    add({sheet.name: sheet.saved() for sheet in subjects.SHEETS}, quick=True)
    corpus, surely_wrong, missed = library.corpus(), [], []
    for asked, value in subjects.QUESTIONS.items():
        *earlier, question = asked if isinstance(asked, tuple) else [asked]
        fit = fit_of(question, earlier, corpus)
        draft = fit and figures(fit, corpus, question_language(question))
        computation = draft.computation if draft and not draft.refused else None
        if computation and value is not None and gives(table_of(computation.table, corpus), computation.query, value):
            continue
        if computation and draft.certainty == "sure":
            surely_wrong.append((question, value, draft.lines[0].text))
        elif value is not None:
            missed.append(question)
    assert surely_wrong == [] and len(missed) <= 0.12 * len(subjects.QUESTIONS), missed
