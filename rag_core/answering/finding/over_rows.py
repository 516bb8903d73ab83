"""The figure from a table, if the question asks for one. The judge then weighs it against the passages."""

from dataclasses import replace

from rag_core.answering.fallbacks import or_the_passages, usable_writer, without_model
from rag_core.answering.state import State, Tools
from rag_core.errors import ChatError
from rag_core.messages import say
from rag_core.schemas import Notice
from rag_core.tables.model_planner import by_model
from rag_core.tables.outcomes import drafted
from rag_core.tables.sheet_answers import answer_from_passage

_EARLIER_QUESTIONS = 2
_BEST_HITS = 2


@or_the_passages
def over_rows(state: State, tools: Tools) -> State:
    plan, writer = state["plan"], usable_writer(state, tools)
    if "lookup" in state:
        return {}
    if plan.from_sheet is None:
        return _in_a_document(state, tools)
    draft, table = plan.from_sheet.draft, plan.from_sheet.table
    if not (writer and draft.refused) or draft.choices or not _is_about_a_sheet(state):
        return {"tables": draft}
    asked = [turn.content for turn in state["history"] if turn.role == "user"][-_EARLIER_QUESTIONS:]
    try:
        query = by_model(writer.model, table, [*asked, state["question"]])
    except ChatError as error:
        return without_model(error, state) | {"tables": draft}
    if query is None:
        return {"tables": draft}
    draft, notice = drafted(table, query, plan.language), say("sheets.by_model", plan.language)
    return {"tables": replace(draft, notices=[Notice(code="query_by_model", message=notice), *draft.notices])}


def _is_about_a_sheet(state: State) -> bool:
    sheets = {each.id for each in state["scope"] if each.sheets}
    return "results" not in state or all(hit.passage.revision in sheets for hit in state["results"].hits[:1])


def _in_a_document(state: State, tools: Tools) -> State:
    sheets = {each.id for each in state["scope"] if each.sheets}
    for passage in (hit.passage for hit in state["results"].hits[:_BEST_HITS] if hit.passage.revision not in sheets):
        if draft := answer_from_passage(state["question"], passage, tools.library, state["language"]):
            return {"tables": draft}
    return {}
