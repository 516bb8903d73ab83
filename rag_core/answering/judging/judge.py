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
    if state.get("tables"):
        return {"verdict": Verdict("sure", 1, answerer="compute")}
    verdict, notices = weigh(state["results"], tools)
    if lookup := state.get("lookup"):
        verdict = replace(verdict, is_by_number=lookup.settles_it(search_found_any=verdict.certainty != "none"))
    without_model = _without_model(verdict, state)
    answerer = "write" if usable_writer(state, tools) and _is_for_a_model(verdict, state) else without_model
    return {"verdict": replace(verdict, answerer=answerer, without_model=without_model), "notices": notices}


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
    is_small_talk = plan.classification.route.type == "chitchat" and verdict.certainty == "none"
    return verdict.is_near and plan.shape != "more" and not is_small_talk
