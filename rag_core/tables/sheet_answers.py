"""A count or total over all of a spreadsheet's rows, where a search would see only some."""

from rag_core.drafting.drafts import Draft
from rag_core.messages import Language, say
from rag_core.schemas import Notice
from rag_core.storage.catalog import Catalog, LiveRevision
from rag_core.storage.records import Sheet, StoredPassage
from rag_core.tables import figures, questions, sheets
from rag_core.tables.cells import AmbiguousError
from rag_core.text.terms import terms

_MOST_TABLES = 6

Placed = tuple[LiveRevision, Sheet]


def likely_sheets(question: str, scope: list[LiveRevision], found: list[StoredPassage]) -> list[Placed]:
    """Those that search found or that the question names, the likeliest first."""
    asked = set(terms(question))

    def score(placed: Placed) -> int:
        revision, sheet = placed
        named = len(asked & set(terms(f"{revision.source} {sheet.name}")))
        return 2 * named + _holds_any(placed, found) + len(asked & set(terms(" ".join(sheet.columns))))

    return sorted(filter(score, _sheets_in(scope)), key=score, reverse=True)


def computed(question: str, earlier: str, likely: list[Placed], catalog: Catalog, language: Language) -> Draft | None:
    """Where the question fits several tables, each gets its own figure. None if it fits none."""
    drafts = []
    for revision, sheet in likely[:_MOST_TABLES]:
        table = sheets.load(catalog, revision.id, sheet.start, sheet.stop)
        try:
            if table and (computation := questions.understand(question, table, earlier)):
                drafts.append(figures.worded(computation, language))
        except AmbiguousError as error:
            drafts.append(figures.ambiguous(error, table.name if table else "", language))
    if not drafts:
        return None
    notices = [notice for draft in drafts for notice in draft.notices]
    if len(drafts) == _MOST_TABLES < len(likely):
        message = say("sheets.shown", language, count=_MOST_TABLES, total=len(likely))
        notices.append(Notice(code="documents_skipped", message=message))
    lines = [line for draft in drafts for line in draft.lines]
    return Draft(lines, "none" if all(draft.refused for draft in drafts) else "sure", notices)


def sample_notices(scope: list[LiveRevision], used: list[StoredPassage], language: Language) -> list[Notice]:
    """Some rows must never pass for all."""
    sampled = (each for each in _sheets_in(scope) if _holds_any(each, used))
    messages = (say("sheets.sample", language, table=r.source, columns=", ".join(s.columns)) for r, s in sampled)
    return [Notice(code="rows_sampled", message=message) for message in messages]


def _sheets_in(scope: list[LiveRevision]) -> list[Placed]:
    return [(revision, Sheet(*each)) for revision in scope for each in revision.sheets or []]


def _holds_any(placed: Placed, passages: list[StoredPassage]) -> bool:
    revision, sheet = placed
    return any(each.revision == revision.id and sheet.start <= each.position < sheet.stop for each in passages)
