"""The first search, and the ways of searching again."""

from dataclasses import replace

from rag_core.answering.constraints import search_as_asked
from rag_core.answering.evidence import CERTAIN, weigh
from rag_core.answering.nodes.falling_back import usable_writer, without_model
from rag_core.answering.state import State, Tools, kinds_in, revisions_in
from rag_core.answering.writing import asides
from rag_core.errors import ChatError
from rag_core.retrieval import legal_search, searching, second_step
from rag_core.retrieval.query import parse
from rag_core.retrieval.spelling import corrected

_LIKELY_QUESTION = 0.15
_WEAK = 3.0


def search(state: State, tools: Tools) -> State:
    """After a rephrasing, the second search stands only if it did better than the first."""
    if (agent := state.get("agent")) and agent.wants:
        return _for_agent(state, tools, agent.wants)
    standalone = state["standalone"]
    query = parse(
        state.get("rephrased") or standalone.own_words,
        state["language"],
        context="" if "lookup" in state and not standalone.reads_on and state["asked"].named else standalone.context,
        background=standalone.background,
        focus=standalone.focus,
    )
    results = search_as_asked(query, state, tools)
    is_pinned = "lookup" in state and state["lookup"].found
    evidence = (
        CERTAIN
        if is_pinned
        else weigh(results, is_a_request=_is_a_request(state), caution=tools.library.settings.caution)
    )
    found: State = {"searches": [results.trace()], "notices": results.notices}
    if state.get("is_widened") and state["rephrased"]:
        results = legal_search.judged_as_asked(results, state["results"], tools.reranker)
        found["searches"].append(results.trace())
        evidence = weigh(results, is_a_request=_is_a_request(state), caution=tools.library.settings.caution)
    elif "evidence" in state and evidence.strength <= state["evidence"].strength:
        return found | {"rephrased": None}
    return found | {"results": results, "evidence": evidence}


def rephrase(state: State, tools: Tools) -> State:
    asked = state["standalone"].own_words
    mended = corrected(tools.library, asked, revisions_in(state))
    if mended != asked or "act" not in kinds_in(state) or "graph" not in state or state["evidence"].strength >= _WEAK:
        return {"rephrased": mended if mended != asked else None}
    update: State = {"is_widened": True}
    writer, formal = usable_writer(state, tools), None
    try:
        formal = asides.formal(writer.model, state["standalone"].text) if writer else None
    except ChatError as error:
        update |= without_model(error, state)
    titles = "" if formal else legal_search.formal_terms(state["graph"], state["results"])
    return update | {"rephrased": formal or (f"{asked} ({titles})" if titles else None)}


def follow_names(state: State, tools: Tools) -> State:
    """Without a model to ask for a second search, the names in the best passages lead to it."""
    first = state["results"]
    second = second_step.search_from_names(tools.library, first, revisions_in(state))
    if second is None:
        return {}
    return {"results": second_step.merged(first, second), "second_step": second, "searches": [second.trace()]}


def _for_agent(state: State, tools: Tools, wanted: str) -> State:
    results = searching.search(tools.library, tools.reranker, parse(wanted), revisions_in(state))
    count = tools.library.settings.passages_per_search
    return {
        "agent": state["agent"].with_results(results, count, is_enough=weigh(results).is_enough),
        "found_later": [*state.get("found_later", []), replace(results, hits=results.hits[:count])],
        "searches": [results.trace()],
        "notices": results.notices,
    }


def _is_a_request(state: State) -> bool:
    route, chances = state["classification"]
    is_likely = chances["question"] >= _LIKELY_QUESTION and len(state["question"].split()) >= 3
    return route.type in ("question", "summary") or is_likely
