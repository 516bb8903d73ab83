"""Search in a library of acts and cases: within what the graph found, or with room for both kinds."""

from collections import defaultdict
from dataclasses import replace
from itertools import zip_longest

from rag_core.library.graph import Graph
from rag_core.library.library import Library
from rag_core.retrieval.candidates import unscored_hit
from rag_core.retrieval.graph_lookup import Lookup
from rag_core.retrieval.hits import Hit
from rag_core.retrieval.query import Query
from rag_core.retrieval.ranking import Ranker
from rag_core.retrieval.searching import Results, in_turns, search
from rag_core.storage.catalog import LiveRevision

_PINNED = 8
_CITING_WORTH = 0.35
_PROVISION_WORTH, _TELLING = 0.1, 0.5
"""In relevance. A judgment tells a story in a layperson's words, so it outscores the rule that they need."""
_TITLES = 3
_RULE_CANDIDATES = 80
_OTHERS_RERANKED = 4


def search_within(library: Library, query: Query, lookup: Lookup) -> Results:
    citing = {
        mention.passage: _CITING_WORTH for entry in lookup.entries for mention in entry.citing if not mention.within
    }
    results = search(library, replace(query, favoured=citing), lookup.revisions)
    return replace(results, hits=[hit for hit in results.hits if not is_namesake(hit, lookup)])


def is_namesake(hit: Hit, lookup: Lookup) -> bool:
    """The same number in another act, which is the very thing that similarity gets wrong."""
    asked = [entry for entry in lookup.entries if entry.target.number == hit.passage.provision]
    return bool(asked) and not any(hit.passage in entry.passages for entry in asked)


def with_pinned(results: Results, lookup: Lookup) -> Results:
    """The provisions take turns, so that each is near the top; then come those that they refer to."""
    turns = zip_longest(*(entry.named_passages() for entry in lookup.found))
    asked = [passage for turn in turns for passage in turn if passage][: max(_PINNED, len(lookup.found))]
    pinned = [*asked, *(other.passages[0] for _, other in lookup.followed)]
    known = {hit.passage.id: hit for hit in results.hits}
    hits = {passage.id: known.get(passage.id) or unscored_hit(passage) for passage in pinned} | known
    return replace(results, hits=list(hits.values()))


def search_both_kinds(library: Library, rank: Ranker, query: Query, scope: list[LiveRevision]) -> Results:
    """Either kind can fill every place, so each is searched by itself."""
    provisions = rank(search_for_rules(library, query, [each.id for each in scope if each.kind == "act"]))
    others = search(library, query, [each.id for each in scope if each.kind != "act"])
    others = replace(rank, depth=min(rank.depth, _OTHERS_RERANKED))(others)
    if others.relevance > max(_TELLING, provisions.relevance + _PROVISION_WORTH) or not provisions.sentences:
        lead, hits = others, in_turns(others.hits, 2, provisions.hits, 1)
    else:
        lead, hits = provisions, in_turns(provisions.hits, 6, others.hits, 2)
    seconds = {
        stage: provisions.seconds.get(stage, 0) + others.seconds.get(stage, 0)
        for stage in provisions.seconds | others.seconds
    }
    notices = list(dict.fromkeys(provisions.notices + others.notices))
    return replace(lead, query=query, hits=hits, notices=notices, seconds=seconds)


def search_for_rules(library: Library, query: Query, acts: list[int]) -> Results:
    """A long provision has many passages, and only its best keeps a place near the top."""
    results = search(library, replace(query, is_for_a_rule=True), acts, k=_RULE_CANDIDATES)
    best = {
        (hit.passage.revision, hit.passage.provision or hit.passage.id): hit for hit in reversed(results.hits)
    }.values()
    return replace(results, hits=sorted(results.hits, key=lambda hit: hit not in best))


def ranked_as_asked(widened: Results, first: Results, rank: Ranker) -> Results:
    """A title matches its own provision perfectly, so what a widened search adds is ranked on the question itself."""
    rules = [hit for hit in first.hits if hit.passage.kind == "act"]
    as_asked = {hit.passage.id: hit for hit in rules}
    added = [as_asked.get(hit.passage.id) or replace(hit, coverage=0) for hit in widened.hits if hit.passage.provision]
    ranked = rank(replace(first, hits=in_turns(rules, 2, added[:_TITLES], 1), notices=[], seconds={}))
    return replace(ranked, hits=in_turns(ranked.hits, 6, [hit for hit in first.hits if hit not in rules], 2))


def formal_terms(graph: Graph, results: Results) -> str:
    """The titles of the provisions that the closest cases cite, and of the closest provisions."""
    votes: dict[str, float] = defaultdict(float)
    cases = [hit.passage for hit in results.hits if hit.passage.kind == "case"][:5]
    for _, target in dict.fromkeys((mention.passage, target) for mention, target in graph.cited_by(cases)):
        if not isinstance(target.act, str) and (provision := graph.provision(target.act, target.number)):
            votes[provision.title] += 0.6
    provisions = sorted((hit for hit in results.hits if hit.passage.provision), key=lambda hit: -(hit.closeness or 0))
    for rank, hit in enumerate(provisions[:10]):
        act = graph.acts.by_revision.get(hit.passage.revision)
        if act and (provision := graph.provision(act, hit.passage.provision)):
            votes[provision.title] += 1 / (1 + rank / 3)
    return "; ".join(sorted(filter(None, votes), key=lambda title: -votes[title])[:_TITLES])
