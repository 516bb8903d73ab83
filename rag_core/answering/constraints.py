"""Holds a search to what the question names: provisions, an act, a case or a company's reports."""

from dataclasses import replace

from rag_core.answering.state import State, Tools, kinds_in, revisions_in
from rag_core.references.names import is_generic
from rag_core.retrieval import legal_search
from rag_core.retrieval.graph_lookup import Lookup
from rag_core.retrieval.query import Query, parse
from rag_core.retrieval.searching import TOP, Results, in_turns, search
from rag_core.text.terms import terms

_RIVALS = 3


def search_as_asked(query: Query, state: State, tools: Tools) -> Results:
    named = _within_named_documents(query, state, tools)
    if lookup := state.get("lookup"):
        found = tools.ranker(named) if named else _by_the_graph(query, lookup, state, tools)
        return legal_search.with_pinned(_filled(found, state, tools), lookup)
    if named := named or _within_named_acts(query, state, tools):
        return _filled(tools.ranker(named), state, tools)
    if kinds_in(state) == {"act", "case"}:
        return legal_search.search_both_kinds(tools.library, tools.ranker, query, state["scope"])
    return tools.ranker(search(tools.library, query, revisions_in(state)))


def _by_the_graph(query: Query, lookup: Lookup, state: State, tools: Tools) -> Results:
    if not lookup.revisions:
        results = search(tools.library, query, revisions_in(state))
        hits = [hit for hit in results.hits if not legal_search.is_namesake(hit, lookup)]
        return tools.ranker(replace(results, hits=hits))
    # The graph has answered a plain look-up already, and the search only fills the list of passages.
    results, intent = legal_search.search_within(tools.library, query, lookup), state["plan"].intent
    if not intent.subject or intent.wants_citing:
        return results
    others = tools.ranker(replace(results, hits=[hit for hit in results.hits if hit.passage.kind != "act"]))
    return replace(others, hits=in_turns(others.hits, 2, results.hits, 1))


def _within_named_documents(query: Query, state: State, tools: Tools) -> Results | None:
    if not (named := state["plan"].documents):
        return None
    rest = replace(query, terms=parse(named.question).terms, likeliest=named.likeliest)
    return _with_rivals(search(tools.library, rest, named.revisions), query, named.revisions, state, tools)


def _within_named_acts(query: Query, state: State, tools: Tools) -> Results | None:
    """An act seldom uses its own short name, so the title stands in for it."""
    asked = state["plan"].references
    names = [name for name in asked.named if not is_generic(name.name)] if asked else []
    acts = [act.revision for name in names for act in name.acts if act.revision in revisions_in(state)]
    if not (asked and acts and terms(asked.rest)) or state["plan"].intent.is_about_cases:
        return None
    text = query.text
    for name in (name for name in names if name.acts):
        text = text.replace(name.name, name.acts[0].title)
    rest = replace(query, text=text, terms=parse(asked.rest).terms, identifiers=frozenset(), is_lookup=False)
    return _with_rivals(search(tools.library, rest, acts), query, acts, state, tools)


def _with_rivals(held: Results, asked: Query, named: list[int], state: State, tools: Tools) -> Results:
    """The name may be just a word. So a passage of an ordinary document competes too, if it has that word."""
    name = asked.terms.keys() - held.query.terms.keys()
    others = [each.id for each in state["scope"] if each.id not in named and not each.kind]
    rivals = [hit for hit in search(tools.library, asked, others).hits[:_RIVALS] if name <= hit.terms]
    return replace(held, hits=in_turns(held.hits, 2, rivals, 1))


def _filled(results: Results, state: State, tools: Tools) -> Results:
    """An answer lists twenty passages. Where the constraints leave fewer, the rest of the library follows, unranked."""
    found = {hit.passage.revision for hit in results.hits}
    others = [revision for revision in revisions_in(state) if revision not in found] if len(results.hits) < TOP else []
    rest, lookup = search(tools.library, results.query, others).hits, state.get("lookup")
    return replace(
        results, hits=results.hits + [hit for hit in rest if not (lookup and legal_search.is_namesake(hit, lookup))]
    )
