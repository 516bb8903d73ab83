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
"""What one may, must or will do. Rows say only what was done."""


@dataclass(frozen=True)
class Fit:
    words: str
    """The question as the planner read it."""
    plans: list[Planned]
    """There are several where sheets are alike, and none if the question is too long to read."""
    is_firm: bool = False
    """The question is so plainly about the table that no passage need be weighed against it."""
    tables_tried: int = 0


def fit_of(question: str, earlier: Sequence[str], corpus: Corpus) -> Fit | None:
    """Gives None if the question is no figure or look-up of any sheet in scope."""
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
    best = _best(words := tidied(question), tables, corpus, last)
    if not best or not _fits(best[0], is_only_sheets=is_only_sheets, has_rivals=len(tables) > 1):
        return None
    first = best[0]
    if first.query is None:
        return Fit(words, [first], tables_tried=len(sheets))
    if earlier and first.points_back and not first.follows:  # "those" are rows that no query has picked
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
    if len(sheets := sheets_in(corpus.documents)) <= MOST_TRIED:
        return sheets
    asked, meant = set(terms(question)), vocabulary.meanings_in(question)
    found = [passage for passage, _ in look_up(corpus.only(document.id for document, _ in sheets), asked, 50)]

    def score(placed: PlacedSheet) -> float:
        document, sheet = placed
        names = [document.source, sheet.name, *sheet.columns]
        alike = sum(bool(meant & vocabulary.meanings_in(name)) for name in names[:100])
        return len(asked & set(terms(" ".join(names)))) + holds_any(placed, found) + min(alike, 3) / 4

    return sorted(filter(score, sheets), key=score, reverse=True)[:MOST_TRIED]


def _best(question: str, tables: list[Table], corpus: Corpus, last: Planned | None) -> list[Planned]:
    """Gives the plans that fit best. Among equals, one that places every word leads."""
    embedder, plans = corpus.query_embedder, []
    for table in tables:
        try:
            plans.append(plan(question, table, embedder, last.query if last and last.table is table else None))
        except AmbiguousError as error:
            plans.append(Planned(table, LEAST_FIT, True, failure=error))

    def rank(planned: Planned) -> float:
        is_alike = language_of(planned.table.header.text) == question_language(question)
        is_placed = bool(planned.query) or isinstance(planned.failure, TwoReadingsError)
        is_its_own = planned.fit >= LEAST_FIT or planned.follows
        for_placing = (1.2 * is_placed + 0.3 * bool(planned.query)) * (1 if is_its_own else 0.3)
        for_words = planned.fit + 0.7 * planned.spelt - len(planned.passed_over)
        return for_words + for_placing + planned.follows + 0.1 * is_alike

    plans.sort(key=rank, reverse=True)
    return [other for other in plans if rank(other) == rank(plans[0]) and bool(other.query) == bool(plans[0].query)]
