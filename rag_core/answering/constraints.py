"""Holds a search to what the question names: provisions, an act, a case or a company's reports."""

from dataclasses import replace

from rag_core.answering.evidence import weigh
from rag_core.answering.legal import intent
from rag_core.answering.state import State, Tools, kinds_in, revisions_in
from rag_core.references.names import is_generic
from rag_core.retrieval import legal_search
from rag_core.retrieval.graph_lookup import Lookup
from rag_core.retrieval.named_documents import narrowed_by_name
from rag_core.retrieval.query import Query, parse
from rag_core.retrieval.searching import TOP, Results, search
from rag_core.text.terms import terms

_NOTHING_ON_IT = -4.0


def search_as_asked(query: Query, state: State, tools: Tools) -> Results:
    library, reranker, named = tools.library, tools.reranker, _within_named_documents(query, state, tools)
    if lookup := state.get("lookup"):
        return legal_search.with_pinned(
            _filled(named or _by_the_graph(query, lookup, state, tools), state, tools), lookup
        )
    if named := named or _within_named_acts(query, state, tools):
        return _filled(named, state, tools)
    if kinds_in(state) == {"act", "case"}:
        return legal_search.search_both_kinds(library, reranker, query, state["scope"])
    return search(library, reranker, query, revisions_in(state))


def _by_the_graph(query: Query, lookup: Lookup, state: State, tools: Tools) -> Results:
    if not lookup.revisions:
        results = search(tools.library, tools.reranker, query, revisions_in(state))
        return replace(results, hits=[hit for hit in results.hits if not legal_search.is_namesake(hit, lookup)])
    # The graph has answered a plain look-up already, and the search only fills the list of passages.
    asks_more = intent.subject_words(state["asked"].rest) and not intent.wants_citing(state["asked"].rest)
    return legal_search.search_within(tools.library, tools.reranker if asks_more else None, query, lookup)


def _within_named_documents(query: Query, state: State, tools: Tools) -> Results | None:
    named = None if state["standalone"].context else narrowed_by_name(query.text, state["scope"])
    if named is None or not terms(named.question):
        return None
    rest = replace(query, terms=parse(named.question).terms, likeliest=named.likeliest)
    return _if_any_use(search(tools.library, tools.reranker, rest, named.revisions))


def _within_named_acts(query: Query, state: State, tools: Tools) -> Results | None:
    """An act seldom uses its own short name, so the title stands in for it."""
    names = [name for name in state["asked"].named if not is_generic(name.name)] if "asked" in state else []
    acts = [act.revision for name in names for act in name.acts if act.revision in revisions_in(state)]
    if not acts or not terms(state["asked"].rest) or intent.asks_about_cases(state["asked"].rest):
        return None
    text = query.text
    for name in (name for name in names if name.acts):
        text = text.replace(name.name, name.acts[0].title)
    rest = replace(query, text=text, terms=parse(state["asked"].rest).terms, identifiers=frozenset(), is_lookup=False)
    return _if_any_use(search(tools.library, tools.reranker, rest, acts))


def _filled(results: Results, state: State, tools: Tools) -> Results:
    """An answer lists twenty passages. Where the constraints leave fewer, the rest of the library follows, unranked."""
    found = {hit.passage.revision for hit in results.hits}
    others = [revision for revision in revisions_in(state) if revision not in found] if len(results.hits) < TOP else []
    rest, lookup = search(tools.library, None, results.query, others).hits, state.get("lookup")
    return replace(
        results, hits=results.hits + [hit for hit in rest if not (lookup and legal_search.is_namesake(hit, lookup))]
    )


def _if_any_use(results: Results) -> Results | None:
    return results if weigh(results).strength > _NOTHING_ON_IT else None
