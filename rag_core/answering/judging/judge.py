"""The workflow's step between finding and answering."""

from dataclasses import replace

from rag_core.answering.fallbacks import usable_writer
from rag_core.answering.judging.verdict import Answerer, Verdict
from rag_core.answering.judging.weighing import weigh
from rag_core.answering.state import State, Tools


def judge(state: State, tools: Tools) -> State:
    """A search that the language model asked for is judged too, but the first verdict stands."""
    if agent := state.get("agent"):
        later, _ = weigh(state["found_later"][-1], tools)
        return {"agent": replace(agent, has_evidence=agent.has_evidence or later.certainty != "none")}
    by_table: State = {"verdict": Verdict("sure", 1, answerer="compute")}
    if "tables" in state and (state["plan"].is_settled or not state["plan"].from_sheet):
        return by_table
    clause, results = state.get("clause"), state["results"]
    verdict, notices = (clause.verdict, []) if clause and clause.results is results else weigh(results, tools)
    if clause and clause.outdoes(verdict):
        verdict, results = clause.verdict, clause.results
    if "tables" in state and not _prose_does_better(verdict, state):
        return by_table
    if verdict.certainty == "sure" and any(notice.code == "feature_failed" for notice in state["notices"]):
        verdict = replace(verdict, certainty="unsure")
    if lookup := state.get("lookup"):
        verdict = replace(verdict, is_by_number=lookup.settles_it(search_found_any=verdict.certainty != "none"))
    without_model = _without_model(verdict, state)
    answerer = "write" if usable_writer(state, tools) and _is_for_a_model(verdict, state) else without_model
    verdict = replace(verdict, answerer=answerer, without_model=without_model)
    return {"verdict": verdict, "results": results, "notices": notices}


def _prose_does_better(verdict: Verdict, state: State) -> bool:
    """ "How many days of leave do staff get?" may fit a staff list, and is still the handbook's to answer."""
    sheets = {each.id for each in state["scope"] if each.sheets}
    best = verdict.evidence[0].unit if verdict.evidence else None
    if best is None or (best.passage.revision in sheets and best.kind.endswith("row")):
        return False
    found = state["plan"].from_sheet
    is_weak = state["tables"].refused or (found is not None and not found.is_asked_for)
    return verdict.certainty == "sure" or (is_weak and verdict.certainty == "unsure")


def _without_model(verdict: Verdict, state: State) -> Answerer:
    plan = state["plan"]
    if verdict.is_by_number or plan.shape in ("more", "last_answer"):
        return "quote"
    if verdict.certainty == "none":
        return "reply" if plan.classification.route.type == "chitchat" else "decline"
    return "quote"


def _is_for_a_model(verdict: Verdict, state: State) -> bool:
    """Reading on is quoted even with a model, which would repeat itself."""
    plan = state["plan"]
    if verdict.is_by_number:
        return bool(state["lookup"].found) and not state["lookup"].inquiry.intent.wants_citing
    route = plan.classification.route.type
    is_worth_reading = verdict.is_near or (route == "question" and bool(verdict.evidence))
    return is_worth_reading and plan.shape != "more" and not (route == "chitchat" and verdict.certainty == "none")
