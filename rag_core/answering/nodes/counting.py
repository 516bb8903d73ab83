"""A count or total over all of a spreadsheet's rows, where a search would see only some."""

from rag_core.answering import figures
from rag_core.answering.drafts import Draft
from rag_core.answering.state import State, Tools
from rag_core.retrieval.tables import questions, sheets
from rag_core.retrieval.tables.values import AmbiguousError
from rag_core.schemas import Notice
from rag_core.storage.records import Sheet
from rag_core.text.terms import terms

_MOST_TABLES = 6


def compute(state: State, tools: Tools) -> State:
    assert state["tables"] is not None
    return {"draft": state["tables"]}


def find_tables(state: State, tools: Tools) -> State:
    """Where the question fits several tables, each gets its own figure."""
    if state["plan"].shape != "figure" or "lookup" in state:
        return {}
    standalone, language = state["plan"].standalone, state["language"]
    candidates, drafts = _candidates(state), []
    for revision, sheet in candidates[:_MOST_TABLES]:
        table = sheets.load(tools.library.store.catalog, revision, sheet.start, sheet.stop)
        try:
            if table and (computation := questions.understand(standalone.question, table, standalone.context)):
                drafts.append(figures.worded(computation, language))
        except AmbiguousError as error:
            drafts.append(figures.ambiguous(error, table.name if table else "", language))
    if not drafts:
        return {"tables": None}
    notices = [notice for draft in drafts for notice in draft.notices]
    if len(drafts) == _MOST_TABLES < len(candidates):
        notices.append(
            Notice(
                code="documents_skipped",
                message=figures.say("shown", language, count=_MOST_TABLES, total=len(candidates)),
            )
        )
    lines = [line for draft in drafts for line in draft.lines]
    return {"tables": Draft(lines, "none" if all(draft.refused for draft in drafts) else "sure", notices)}


def _candidates(state: State) -> list[tuple[int, Sheet]]:
    """Those that search found or that the question names, the likeliest first. If it names a sheet, that one alone."""
    asked, found = set(terms(state["plan"].standalone.text)), [hit.passage for hit in state["results"].top(50)]
    scored = []
    for revision in state["scope"]:
        for sheet in (Sheet(*each) for each in revision.sheets or []):
            named = len(asked & set(terms(f"{revision.source} {sheet.name}")))
            is_found = any(each.revision == revision.id and sheet.start <= each.position < sheet.stop for each in found)
            if score := 2 * named + is_found + len(asked & set(terms(" ".join(sheet.columns)))):
                scored.append((score, revision.id, sheet))
    return [(revision, sheet) for _, revision, sheet in sorted(scored, key=lambda each: -each[0])]


def sample_notices(state: State) -> list[Notice]:
    """Some rows must never pass for all."""
    if "tables" not in state or state["tables"] or not state["plan"].wants_all_rows:
        return []
    draft = state["draft"]
    used = [hit.passage for hit in state["results"].hits[:1]] if draft.refused else draft.cited()
    return [
        Notice(
            code="rows_sampled",
            message=figures.say("sample", state["language"], table=revision.source, columns=", ".join(sheet.columns)),
        )
        for revision in state["scope"]
        for sheet in (Sheet(*each) for each in revision.sheets or [])
        if any(each.revision == revision.id and sheet.start <= each.position < sheet.stop for each in used)
    ]
