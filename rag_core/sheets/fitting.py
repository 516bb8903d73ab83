"""Finds the tables that a question fits, and the query that it puts to each. Nothing is computed here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rag_core.library.corpus import Corpus
from rag_core.search.candidates import look_up
from rag_core.sheets import vocabulary
from rag_core.sheets.cells import AmbiguousError
from rag_core.sheets.loading import PlacedSheet, Table, holds_any, sheets_in, tables_of
from rag_core.sheets.planning.planner import Planned, plan
from rag_core.sheets.planning.tokens import TwoReadingsError
from rag_core.text.language import language_of, question_language
from rag_core.text.normalising import one_line, plain_forms
from rag_core.text.terms import terms

MOST_TRIED = 12
LEAST_FIT = 0.7
LONGEST_QUESTION = 300
_MOST_EARLIER = 5
_OF_A_RULE = re.compile(
    r"(?i)\b(?:can|may|must|should) (?:i|we)\b(?! (?:see|know|(?:get|have) (?:the|a) ))"
    r"|\b(?:am|do) i\b(?! have(?! to))"
    r"|[아어여해]도 ?[되돼]|[아어여해]야 ?[하되돼해합]|(?<![알볼]) 수 ?있"
)
"""This matches a question on what one may, must or will do. Rows cannot answer it: they say only what was done."""


@dataclass(frozen=True)
class Fit:
    words: str
    """The question as the planner read it."""
    plans: list[Planned]
    """There are several plans where sheets are alike, and none if the question is too long to read."""
    is_firm: bool = False
    """The question is so plainly about the table that no passage need be weighed against it."""
    tables_tried: int = 0


def fit_of(question: str, earlier: Sequence[str], corpus: Corpus) -> Fit | None:
    """Returns the best plans for a question, or None if it asks for no figure or look-up from any sheet in scope."""
    is_only_sheets = all(document.sheets for document in corpus.documents)
    if not is_only_sheets and _OF_A_RULE.search(question):
        return None
    sheets = _likely(" ".join([*earlier[-1:], question]), corpus)
    tables = [table for table in tables_of(corpus, sheets) if table.rows]
    if len(question) > LONGEST_QUESTION:
        return Fit(question, []) if is_only_sheets and tables else None
    last: Planned | None = None
    for turn in earlier[-_MOST_EARLIER:]:
        if len(turn) <= LONGEST_QUESTION:
            last = next((planned for planned in _best(tidied(turn), tables, corpus, last) if planned.query), None)
    words = tidied(question)
    best = _best(words, tables, corpus, last)
    if not best or not _fits(best[0], is_only_sheets=is_only_sheets, has_rivals=len(tables) > 1):
        return None
    first = best[0]
    if first.query is None:
        return Fit(words, [first], tables_tried=len(sheets))
    if earlier and first.points_back and not first.follows:  # No earlier query picked the rows of "those".
        return None
    is_particular = first.asks_for_a_figure and bool(first.query.filter or first.query.groups)
    return Fit(words, best, is_only_sheets or first.follows or is_particular, len(sheets))


def tidied(question: str) -> str:
    return one_line(plain_forms(question))


def _fits(planned: Planned, *, is_only_sheets: bool, has_rivals: bool) -> bool:
    if planned.fit < LEAST_FIT and not planned.follows:
        is_all_there_is = is_only_sheets and planned.asks_for_a_figure and not planned.passed_over
        if not is_all_there_is or (has_rivals and planned.fit < 0.01):
            return False
    if planned.query is None:
        return planned.asks_for_a_figure and planned.failure is not None
    return bool(planned.asks_for_a_figure or planned.query.filter or planned.query.groups)


def _likely(question: str, corpus: Corpus) -> list[PlacedSheet]:
    """Returns the sheets to try: all of them if there are few, or else those that best match the question."""
    sheets = sheets_in(corpus.documents)
    if len(sheets) <= MOST_TRIED:
        return sheets
    question_terms = set(terms(question))
    meanings = vocabulary.meanings_in(question)
    spreadsheets = corpus.only(document.id for document, _ in sheets)
    hits = [passage for passage, _ in look_up(spreadsheets, question_terms, 50)]

    def score(placed: PlacedSheet) -> float:
        document, sheet = placed
        names = [document.source, sheet.name, *sheet.columns]
        alike = sum(bool(meanings & vocabulary.meanings_in(name)) for name in names[:100])
        shared_terms = question_terms & set(terms(" ".join(names)))
        return len(shared_terms) + int(holds_any(placed, hits)) + min(alike, 3) / 4

    return sorted(filter(score, sheets), key=score, reverse=True)[:MOST_TRIED]


def _best(question: str, tables: list[Table], corpus: Corpus, last: Planned | None) -> list[Planned]:
    """Gives the plans that fit best. Among equals, one that places every word leads."""
    embedder = corpus.query_embedder
    plans = []
    for table in tables:
        earlier_query = last.query if last and last.table is table else None
        try:
            plans.append(plan(question, table, embedder, earlier_query))
        except AmbiguousError as error:
            plans.append(Planned(table, LEAST_FIT, asks_for_a_figure=True, failure=error))

    def rank(planned: Planned) -> float:
        is_same_language = language_of(planned.table.header.text) == question_language(question)
        is_placed = bool(planned.query) or isinstance(planned.failure, TwoReadingsError)
        is_about_table = planned.fit >= LEAST_FIT or planned.follows
        for_placing = (1.2 if is_placed else 0) + (0.3 if planned.query else 0)
        if not is_about_table:
            for_placing *= 0.3
        for_words = planned.fit + 0.7 * planned.spelt - len(planned.passed_over)
        return for_words + for_placing + int(planned.follows) + (0.1 if is_same_language else 0)

    plans.sort(key=rank, reverse=True)
    return [
        planned for planned in plans if rank(planned) == rank(plans[0]) and bool(planned.query) == bool(plans[0].query)
    ]
