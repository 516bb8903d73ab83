"""Holds a search to what the question names: provisions, an act, a case or a company's reports."""

from dataclasses import replace

from rag_core.answering.state import State, Tools, kinds_in, revisions_in
from rag_core.legal.graph_search import is_namesake, search_by_graph, with_pinned
from rag_core.legal.rule_search import in_named_acts, search_both_kinds
from rag_core.retrieval.query import Query, parse
from rag_core.retrieval.searching import TOP, Results, in_turns, search

_RIVALS = 3


def search_as_asked(query: Query, state: State, tools: Tools) -> Results:
    named = _within_named_documents(query, state, tools)
    if lookup := state.get("lookup"):
        found = tools.ranker(named) if named else search_by_graph(tools.library, tools.ranker, query, lookup)
        return with_pinned(_filled(found, state, tools), lookup)
    if named := named or _within_named_acts(query, state, tools):
        return _filled(tools.ranker(named), state, tools)
    if kinds_in(state) == {"act", "case"}:
        return search_both_kinds(tools.library, tools.ranker, query, state["scope"])
    return tools.ranker(search(tools.library, query, revisions_in(state)))


def _within_named_documents(query: Query, state: State, tools: Tools) -> Results | None:
    if not (named := state["plan"].documents):
        return None
    rest = replace(query, terms=parse(named.question).terms, likeliest=named.likeliest)
    return _with_rivals(search(tools.library, rest, named.revisions), query, named.revisions, state, tools)


def _within_named_acts(query: Query, state: State, tools: Tools) -> Results | None:
    if not (inquiry := state["plan"].inquiry) or not (within := in_named_acts(inquiry, query)):
        return None
    return _with_rivals(search(tools.library, *within), query, within[1], state, tools)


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
    return replace(results, hits=results.hits + [hit for hit in rest if not (lookup and is_namesake(hit, lookup))])
