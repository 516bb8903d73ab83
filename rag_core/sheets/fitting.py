"""Finds the tables that a question may be about, and ranks its readings. Nothing is computed here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rag_core.library.corpus import Corpus
from rag_core.schemas import Group
from rag_core.search.candidates import look_up
from rag_core.sheets.combining import by_month, joined
from rag_core.sheets.describing import as_question
from rag_core.sheets.loading import PlacedSheet, by_shape, holds_any, sheets_in, tables_of
from rag_core.sheets.planning.doubts import is_exact
from rag_core.sheets.planning.links import OPERATIONS, QueryReading
from rag_core.sheets.planning.ranking import Ranked, Ranking, rank
from rag_core.sheets.tables import Table
from rag_core.text import vocabulary
from rag_core.text.language import question_language
from rag_core.text.normalising import one_line, plain_forms
from rag_core.text.terms import terms

MOST_TRIED = 12
LONGEST_QUESTION = 300
CHOSEN = " → "
"""A question may be followed by this and one of its readings in words. That is what a reading's button asks."""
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
    ranking: Ranking
    is_only_sheets: bool
    is_chosen: bool = False
    """The asker has picked the reading."""
    shapes_untried: int = 0

    @property
    def asks_for_a_figure(self) -> bool:
        return any(one.reading.linking.of_kind(*OPERATIONS) for one in self.ranking.readings[:1])

    @property
    def is_firm(self) -> bool:
        """Whether the question is so plainly about the table that no passage need be weighed against it."""
        best = self.ranking.best
        if not best or self.is_chosen:
            return self.is_chosen or (self.is_only_sheets and not self.ranking.readings)
        is_particular = self.asks_for_a_figure and bool(best.query.filter or best.query.groups or best.query.comparison)
        return is_exact(best) and (self.is_only_sheets or bool(best.follows) or is_particular)


def fit_of(question: str, earlier: Sequence[str], corpus: Corpus) -> Fit | None:
    """Gives None if the question asks for no figure or look-up from any sheet in scope."""
    is_only_sheets = all(document.sheets for document in corpus.documents)
    if not is_only_sheets and _OF_A_RULE.search(question):
        return None
    shapes = by_shape(sheets_in(corpus.documents))
    likely = _likely(" ".join([*earlier[-1:], question]), shapes, corpus)
    tables = tables_for(likely, corpus)
    if len(question.partition(CHOSEN)[0]) > LONGEST_QUESTION:
        return Fit(question, Ranking([], 1), is_only_sheets) if is_only_sheets and tables else None
    last: QueryReading | None = None
    for turn in earlier[-_MOST_EARLIER:]:
        if len(turn.partition(CHOSEN)[0]) <= LONGEST_QUESTION:
            last = _fit(turn, tables, corpus, last).ranking.to_follow
    fit = replace(
        _fit(question, tables, corpus, last), is_only_sheets=is_only_sheets, shapes_untried=len(shapes) - len(likely)
    )
    return fit if fit.ranking.best or fit.asks_for_a_figure else None


def tables_for(shapes: list[list[PlacedSheet]], corpus: Corpus) -> list[Table]:
    tables = [joined(parts) for sheets in shapes if (parts := tuple(tables_of(corpus, sheets)))]
    return [view for table in tables if table.size for view in (table, by_month(table)) if view]


def tidied(question: str) -> str:
    return one_line(plain_forms(question))


def in_words(reading: QueryReading, question: str) -> str:
    return tidied(as_question(reading.query, question_language(question)))


def _fit(question: str, tables: list[Table], corpus: Corpus, last: QueryReading | None) -> Fit:
    words, _, chosen = tidied(question).partition(CHOSEN)
    ranking = rank(words, tables, corpus.query_embedder, last)
    for reading in (variant for one in ranking.readings for variant in (one.reading, by_file(one.reading)) if variant):
        if chosen and chosen in (in_words(reading, words), f"{in_words(reading, words)} ({reading.table.name})"):
            return Fit(words, Ranking([Ranked(reading, 1)], 0), is_only_sheets=False, is_chosen=True)
    return Fit(words, ranking, is_only_sheets=False)


def by_file(reading: QueryReading) -> QueryReading | None:
    """Gives the reading with a figure for each file, if it is of joined files and says nothing of them."""
    files, query = reading.table.file_column, reading.query
    if not files or query.operation == "list" or query.order or query.having:
        return None
    if any(one.link.column is files for one in reading.linking.placed):
        return None
    return replace(reading, query=query.model_copy(update={"groups": [Group(column=files.name), *query.groups]}))


def _likely(question: str, shapes: list[list[PlacedSheet]], corpus: Corpus) -> list[list[PlacedSheet]]:
    """Returns the shapes of sheet to try: all of them if there are few, or else those that best match the question."""
    if len(shapes) <= MOST_TRIED:
        return shapes
    question_terms = set(terms(question))
    meanings = vocabulary.meanings_in(question)
    spreadsheets = corpus.only(document.id for sheets in shapes for document, _ in sheets)
    hits = [passage for passage, _ in look_up(spreadsheets, question_terms, 50)]

    def score(sheets: list[PlacedSheet]) -> float:
        document, sheet = sheets[0]
        names = [document.source, sheet.name, *sheet.columns]
        alike = sum(bool(meanings & vocabulary.meanings_in(name)) for name in names[:100])
        shared_terms = question_terms & set(terms(" ".join(names)))
        return len(shared_terms) + any(holds_any(placed, hits) for placed in sheets) + min(alike, 3) / 4

    return sorted(filter(score, shapes), key=score, reverse=True)[:MOST_TRIED]
