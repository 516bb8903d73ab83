"""The first search, and the ways of searching again."""

from dataclasses import replace

from rag_core.answering.evidence import CERTAIN, weigh
from rag_core.answering.legal import intent
from rag_core.answering.nodes.falling_back import usable_writer, without_model
from rag_core.answering.state import State, Tools, kinds_in, revisions_in
from rag_core.answering.writing import asides
from rag_core.errors import ChatError
from rag_core.references.names import is_generic
from rag_core.retrieval import legal_search, searching, second_step
from rag_core.retrieval.named_documents import narrowed_by_name
from rag_core.retrieval.query import Query, parse
from rag_core.retrieval.searching import Results
from rag_core.retrieval.spelling import corrected
from rag_core.text.terms import terms

_LIKELY_QUESTION = 0.15
_WEAK = 3.0
_NOTHING_ON_IT = -4.0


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
    results = _results(query, state, tools)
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


def _results(query: Query, state: State, tools: Tools) -> Results:
    library, lookup = tools.library, state.get("lookup")
    if lookup:
        rest = state["asked"].rest
        # The graph has answered a plain look-up already, and the search only fills the list of passages.
        reranker = tools.reranker if intent.subject_words(rest) and not intent.wants_citing(rest) else None
        if lookup.revisions:
            return legal_search.with_pinned(legal_search.search_within(library, reranker, query, lookup), lookup)
        results = searching.search(library, tools.reranker, query, revisions_in(state))
        return replace(results, hits=[hit for hit in results.hits if not legal_search.is_namesake(hit, lookup)])
    named = (
        {act.revision for name in state["asked"].named if not is_generic(name.name) for act in name.acts}
        if "asked" in state
        else set()
    )
    if kinds_in(state) == {"act", "case"} or named & set(revisions_in(state)):
        return legal_search.search_both_kinds(library, tools.reranker, query, state["scope"], named)
    return _within_named_reports(query, state, tools) or searching.search(
        library, tools.reranker, query, revisions_in(state)
    )


def _within_named_reports(query: Query, state: State, tools: Tools) -> Results | None:
    """None where the question names none, or they have nothing on it."""
    named = None if state["standalone"].context else narrowed_by_name(query.text, state["scope"])
    if named is None or not terms(named.question):
        return None
    rest = replace(parse(named.question, query.language), likeliest=named.likeliest)
    results = searching.search(tools.library, tools.reranker, rest, named.revisions)
    return results if weigh(results).strength > _NOTHING_ON_IT else None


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
