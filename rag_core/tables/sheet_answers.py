"""Finds the table that a question is about, and computes the answer or says why it cannot."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rag_core.drafting.drafts import Draft, own_words
from rag_core.errors import InputError
from rag_core.library.library import Library
from rag_core.messages import Language, listed, say
from rag_core.retrieval.candidates import look_up
from rag_core.schemas import Notice
from rag_core.storage.catalog import LiveRevision
from rag_core.storage.records import Sheet, StoredPassage
from rag_core.tables import sheets, vocabulary
from rag_core.tables.cells import AmbiguousError
from rag_core.tables.executing import execute
from rag_core.tables.figures import computed
from rag_core.tables.outcomes import failure_of, with_assumptions
from rag_core.tables.planning.planner import Planned, plan
from rag_core.tables.planning.tokens import TwoReadingsError
from rag_core.tables.sheets import Table
from rag_core.text.language import language_of, question_language
from rag_core.text.normalising import one_line, plain_forms
from rag_core.text.terms import terms

_MOST_TRIED, _MOST_ANSWERED = 12, 6
_LEAST_FIT = 0.7
_MOST_EARLIER = 5
_LONGEST_QUESTION = 300
_OF_A_RULE = re.compile(
    r"(?i)\b(?:can|may|must|should) (?:i|we)\b(?! (?:see|know|(?:get|have) (?:the|a) ))"
    r"|\b(?:am|do) i\b(?! have(?! to))"
    r"|[아어여해]도 ?[되돼]|[아어여해]야 ?[하되돼해합]|(?<![알볼]) 수 ?있"
)
"""What one may, must or will do. Rows say only what was done."""

Placed = tuple[LiveRevision, Sheet]


@dataclass(frozen=True)
class SheetAnswer:
    draft: Draft
    table: Table
    is_firm: bool
    """It is so plainly about the table that no passage need be weighed against it."""
    is_asked_for: bool = True
    """The question has a word such as "total", and is more than some of the table's words."""


def answer_from_sheets(
    question: str, earlier: Sequence[str], scope: list[LiveRevision], library: Library, language: Language
) -> SheetAnswer | None:
    """None if the question is no figure or look-up of any of them."""
    is_only_sheets = all(revision.sheets for revision in scope)
    if not is_only_sheets and _OF_A_RULE.search(question):
        return None
    placed = _likely(" ".join([*earlier[-1:], question]), scope, library)
    loaded = (sheets.load(library.store.catalog, revision.id, sheet.start, sheet.stop) for revision, sheet in placed)
    tables = [table for table in loaded if table and table.rows]
    found = _answer(question, earlier, tables, library, language, is_only_sheets)
    if found and len(placed) == _MOST_TRIED < (total := len(sheets_in(scope))):
        untried = Notice(
            code="documents_skipped", message=say("sheets.tried", language, count=_MOST_TRIED, total=total)
        )
        return replace(found, draft=replace(found.draft, notices=[*found.draft.notices, untried]))
    return found


def answer_from_passage(question: str, passage: StoredPassage, library: Library, language: Language) -> Draft | None:
    """A table within a document is computed over only where the question is wholly in its terms."""
    table = sheets.holding(library.store.catalog, passage)
    if not table or len(table.rows) < 2 or len(question) > _LONGEST_QUESTION:
        return None
    try:
        planned = plan(_tidy(question), table, None)
        query = planned.query
        if not (query and planned.asks_for_a_figure and planned.fit >= _LEAST_FIT) or planned.assumed:
            return None
        # Where it states its own total, that is quoted.
        is_stated = table.left_out and query.operation == "sum" and not query.groups
        return (
            None
            if is_stated or len(execute(table, query).rows) < 2 - bool(query.limit)
            else computed(table, query, language)
        )
    except InputError:
        return None


def sample_notices(scope: list[LiveRevision], used: list[StoredPassage], language: Language) -> list[Notice]:
    """Some rows must never pass for all."""
    sampled = (each for each in sheets_in(scope) if _holds_any(each, used))
    messages = (
        say("sheets.sample", language, table=r.source, columns=listed(s.columns, language, 40)) for r, s in sampled
    )
    return [Notice(code="rows_sampled", message=message) for message in messages]


def sheets_in(scope: list[LiveRevision]) -> list[Placed]:
    return [(revision, Sheet(*each)) for revision in scope for each in revision.sheets or []]


def _likely(question: str, scope: list[LiveRevision], library: Library) -> list[Placed]:
    if len(placed := sheets_in(scope)) <= _MOST_TRIED:
        return placed
    asked, meant = set(terms(question)), vocabulary.meanings_in(question)
    found = [passage for passage, _ in look_up(library, asked, [each.id for each in scope if each.sheets], 50)]

    def score(each: Placed) -> float:
        names = [each[0].source, each[1].name, *each[1].columns]
        alike = sum(bool(meant & vocabulary.meanings_in(name)) for name in names[:100])
        return len(asked & set(terms(" ".join(names)))) + _holds_any(each, found) + min(alike, 3) / 4

    return sorted(filter(score, placed), key=score, reverse=True)[:_MOST_TRIED]


def _answer(
    question: str,
    earlier: Sequence[str],
    tables: list[Table],
    library: Library,
    language: Language,
    is_only_sheets: bool,
) -> SheetAnswer | None:
    if len(question) > _LONGEST_QUESTION:
        if not (is_only_sheets and tables):
            return None
        refusal = own_words(say("sheets.question_too_long", language, most=_LONGEST_QUESTION), refused=True)
        return SheetAnswer(refusal, tables[0], is_firm=False)
    last: Planned | None = None
    for turn in (turn for turn in earlier[-_MOST_EARLIER:] if len(turn) <= _LONGEST_QUESTION):
        last = next((each for each in _best(_tidy(turn), tables, library, last) if each.query), None)
    question = _tidy(question)
    best = _best(question, tables, library, last)
    if not best or (
        best[0].fit < _LEAST_FIT and not best[0].follows and not (is_only_sheets and best[0].asks_for_a_figure)
    ):
        return None
    first = best[0]
    if not first.follows and first.fit < (_LEAST_FIT if first.passed_over else 0.01 * (len(tables) > 1)):
        return None
    if first.query is None:
        failure = failure_of(first, question, language) if first.asks_for_a_figure and first.failure else None
        return SheetAnswer(failure, first.table, is_firm=False) if failure else None
    if not (first.asks_for_a_figure or first.query.filter or first.query.groups):
        return None
    if earlier and first.points_back and not first.follows:  # "those" are rows that no query has picked
        return None
    drafts = [with_assumptions(each, question, language) for each in best[:_MOST_ANSWERED]]
    notices = [notice for draft in drafts for notice in draft.notices]
    if len(best) > _MOST_ANSWERED:
        message = say("sheets.more_tables", language, count=_MOST_ANSWERED)
        notices.append(Notice(code="documents_skipped", message=message))
    lines = [line for draft in drafts for line in draft.lines]
    whole = replace(next((each for each in drafts if not each.refused), drafts[0]), lines=lines, notices=notices)
    is_firm = (
        is_only_sheets or first.follows or (first.asks_for_a_figure and bool(first.query.filter or first.query.groups))
    )
    return SheetAnswer(whole, first.table, is_firm, first.asks_for_a_figure)


def _best(question: str, tables: list[Table], library: Library, last: Planned | None) -> list[Planned]:
    """Those that fit best: several, where the sheets are alike. One that places every word leads among equals."""
    embedder = None if library.settings.search == "keyword" else library.embedder
    every = []
    for table in tables:
        try:
            every.append(plan(question, table, embedder, last.query if last and last.table is table else None))
        except AmbiguousError as error:
            every.append(Planned(table, _LEAST_FIT, True, failure=error))

    def rank(each: Planned) -> float:
        is_alike = language_of(each.table.header.text) == question_language(question)
        is_placed = bool(each.query) or isinstance(each.failure, TwoReadingsError)
        is_its_own = each.fit >= _LEAST_FIT or each.follows
        for_placing = (1.2 * is_placed + 0.3 * bool(each.query)) * (1 if is_its_own else 0.3)
        return each.fit + 0.7 * each.spelt + for_placing + each.follows - len(each.passed_over) + 0.1 * is_alike

    every.sort(key=rank, reverse=True)
    return [each for each in every if rank(each) == rank(every[0]) and bool(each.query) == bool(every[0].query)]


def _tidy(question: str) -> str:
    return one_line(plain_forms(question))


def _holds_any(placed: Placed, passages: list[StoredPassage]) -> bool:
    revision, sheet = placed
    return any(each.revision == revision.id and sheet.start <= each.position < sheet.stop for each in passages)
