"""The step that holds every way of finding: the reference graph, search, a second hop, and a sheet's rows."""

from rag_core.answering.fallbacks import or_the_passages, usable_writer, without_graph, without_model
from rag_core.answering.finding.constraints import search_as_asked
from rag_core.answering.finding.one_document import clause_in
from rag_core.answering.finding.over_rows import over_rows
from rag_core.answering.state import State, Tools, kinds_in, revisions_in, then
from rag_core.answering.writing import small_tasks
from rag_core.errors import ChatError, StorageError
from rag_core.legal import rule_search
from rag_core.legal.graph_search import look_up_asked
from rag_core.messages import say
from rag_core.retrieval import searching, second_hop
from rag_core.retrieval.query import Query, parse
from rag_core.retrieval.spelling import corrected
from rag_core.schemas import Notice

_WEAK = 0.5
"""A relevance."""
_MOST_PAGES_ON_ONE_SUBJECT = 20


def search(state: State, tools: Tools) -> State:
    if (agent := state.get("agent")) and agent.wants:
        return _for_agent(state, tools, agent.wants)
    if state["plan"].is_settled:
        results = searching.search(tools.library, _query(state), revisions_in(state))
        return {"results": results, "searches": [results.trace()], "notices": results.notices} | over_rows(state, tools)
    found = then(state, tools, _in_graph, _for_clause)
    if "clause" in found and found["clause"].settles_it:
        return found | {"results": found["clause"].results, "searches": [found["clause"].results.trace()]}
    return then(state, tools, lambda *_: found, _spelling, _search, _in_formal_terms, _from_names, over_rows)


@or_the_passages
def _for_clause(state: State, tools: Tools) -> State:
    if len(state["scope"]) != 1 or "lookup" in state or state["plan"].shape != "passage":
        return {}
    clause = clause_in(state["scope"][0], _query(state), tools.library, tools.weights)
    return {"clause": clause} if clause else {}


def _in_graph(state: State, tools: Tools) -> State:
    if not (inquiry := state["plan"].inquiry) or not inquiry.asked.references:
        return {}
    try:
        lookup, notices = look_up_asked(tools.library, inquiry)
    except StorageError as error:
        return without_graph(error, state)
    return {"lookup": lookup, "notices": notices}


def _query(state: State, words: str | None = None) -> Query:
    plan = state["plan"]
    standalone, names_its_act = plan.standalone, "lookup" in state and state["lookup"].inquiry.asked.named
    return parse(
        words or standalone.own_words,
        plan.language,
        context="" if names_its_act and not standalone.reads_on else standalone.context,
        background=standalone.background,
        focus=standalone.focus,
    )


def _spelling(state: State, tools: Tools) -> State:
    """A rare word may look like a slip, so a correction stands only if it comes closer to the documents."""
    asked, library, revisions = state["plan"].standalone.own_words, tools.library, revisions_in(state)
    mended = asked if "lookup" in state else corrected(library, asked, revisions)
    if mended == asked:
        return {}
    as_typed, as_mended = (
        searching.search(library, _query(state, words), revisions).closeness for words in (asked, mended)
    )
    if as_mended <= as_typed:
        return {}
    notice = Notice(code="rephrased", message=say("answers.spelling", state["language"], query=mended))
    return {"rephrased": mended, "notices": [notice]}


def _search(state: State, tools: Tools) -> State:
    results = search_as_asked(_query(state, state.get("rephrased")), state, tools)
    return {"results": results, "searches": [results.trace()], "notices": results.notices}


def _in_formal_terms(state: State, tools: Tools) -> State:
    """Statutes do not use everyday words. A model knows theirs, and so do the cases that tell a similar story."""
    first, writer, plan = state["results"], usable_writer(state, tools), state["plan"]
    acts = [each.id for each in state["scope"] if each.kind == "act"]
    if not plan.inquiry or plan.inquiry.asked.named or "lookup" in state or plan.documents:
        return {}
    if not acts or not first.hits or first.relevance >= _WEAK or not (writer or "case" in kinds_in(state)):
        return {}
    update: State = {}
    try:
        formal = small_tasks.formal(writer.model, plan.standalone.text) if writer else None
    except ChatError as error:
        update, formal = without_model(error, state), None
    titles = "" if formal else rule_search.formal_terms(plan.inquiry.graph, first)
    if not (formal or titles):
        return update
    words = formal or f"{plan.standalone.own_words} ({titles})"
    widened = rule_search.search_for_rules(tools.library, _query(state, words), acts)
    results = tools.ranker(widened) if formal else rule_search.ranked_as_asked(widened, first, tools.ranker)
    searched: State = {"rephrased": words, "searches": [widened.trace(), results.trace()]}
    # The provisions displace a manual or a handbook only by answering better.
    is_better = results.sentences and (first.hits[0].passage.kind or results.relevance > first.relevance)
    return update | searched | {"results": results if is_better else first}


def _from_names(state: State, tools: Tools) -> State:
    """Without a model to ask for a second search, the names in the best passages lead to it."""
    first = state["results"]
    if usable_writer(state, tools) or "lookup" in state or not state["plan"].has_names:
        return {}
    if not (second_hop.may_take_two_steps(first) and _has_one_subject_a_file(state)):
        return {}
    second = second_hop.search_from_names(tools.library, first, revisions_in(state))
    if second is None:
        return {}
    return {"results": second_hop.merged(first, second), "second_step": second, "searches": [second.trace()]}


def _has_one_subject_a_file(state: State) -> bool:
    """Following a name leads to the document about it, which among reports or judgments there is not."""
    best = next(each for each in state["scope"] if each.id == state["results"].hits[0].passage.revision)
    is_report = (
        best.pages and best.pages > 2 and any((each.pages or 0) > _MOST_PAGES_ON_ONE_SUBJECT for each in state["scope"])
    )
    return not is_report and kinds_in(state) != {"act", "case"}


def _for_agent(state: State, tools: Tools, wanted: str) -> State:
    results = tools.ranker(searching.search(tools.library, parse(wanted), revisions_in(state)))
    count = tools.library.settings.passages_per_search
    return {
        "agent": state["agent"].with_results(results, count),
        "found_later": [*state.get("found_later", []), results],
        "searches": [results.trace()],
        "notices": results.notices,
    }
