"""Search in a library of acts and cases: within what the graph found, or with room for both kinds."""

from collections import defaultdict
from dataclasses import replace
from itertools import zip_longest

from rag_core.errors import ModelError
from rag_core.library.graph import Graph
from rag_core.library.library import Library
from rag_core.models.reranker import Reranker
from rag_core.retrieval.candidates import unscored_hit
from rag_core.retrieval.graph_lookup import Lookup
from rag_core.retrieval.hits import Hit
from rag_core.retrieval.query import Query
from rag_core.retrieval.reranking import merit
from rag_core.retrieval.searching import Results, search
from rag_core.storage.catalog import LiveRevision

_PINNED = 8
_CITING_WORTH = 0.35
_PROVISION_WORTH = 2.0
"""In logits. A judgment tells a story in a layperson's words, so it outscores the rule that they need."""
_TITLES = 3
_RULE_CANDIDATES = 80
_OTHERS_RERANKED = 3


def search_within(library: Library, reranker: Reranker | None, query: Query, lookup: Lookup) -> Results:
    citing = {
        mention.passage: _CITING_WORTH for entry in lookup.entries for mention in entry.citing if not mention.within
    }
    results = search(library, reranker, replace(query, favoured=citing), lookup.revisions)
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


def search_both_kinds(library: Library, reranker: Reranker, query: Query, scope: list[LiveRevision]) -> Results:
    """Either kind can fill every place, so each is searched by itself."""
    acts = [each.id for each in scope if each.kind == "act"]
    provisions = search_for_rules(library, reranker, query, acts)
    others = search(
        library, reranker, query, [each.id for each in scope if each.kind != "act"], most_reranked=_OTHERS_RERANKED
    )
    if _best(others) > max(0, _best(provisions) + _PROVISION_WORTH):
        hits = _in_turns(others.hits, 2, provisions.hits, 1)
    else:
        hits = _in_turns(provisions.hits, 6, others.hits, 2)
    seconds = {
        stage: provisions.seconds.get(stage, 0) + others.seconds.get(stage, 0)
        for stage in provisions.seconds | others.seconds
    }
    return Results(query, hits, list(dict.fromkeys(provisions.notices + others.notices)), seconds)


def search_for_rules(library: Library, reranker: Reranker, query: Query, acts: list[int]) -> Results:
    """A long provision has many passages, and only its best keeps a place near the top."""
    results = search(library, reranker, replace(query, is_for_a_rule=True), acts, k=_RULE_CANDIDATES)
    best = {
        (hit.passage.revision, hit.passage.provision or hit.passage.id): hit for hit in reversed(results.hits)
    }.values()
    return replace(results, hits=sorted(results.hits, key=lambda hit: hit not in best))


def _best(results: Results) -> float:
    return max((hit.logit for hit in results.hits if hit.logit is not None), default=-99)


def _in_turns(lead: list[Hit], of_lead: int, second: list[Hit], of_second: int) -> list[Hit]:
    turns = range(max(len(lead), len(second)))
    return [
        hit
        for n in turns
        for hit in lead[n * of_lead : (n + 1) * of_lead] + second[n * of_second : (n + 1) * of_second]
    ]


def judged_as_asked(widened: Results, first: Results, reranker: Reranker) -> Results:
    """A title matches its own provision perfectly, so what a widened search adds is scored on the question itself."""
    known = {hit.passage.id for hit in first.hits if hit.logit is not None}
    new = [hit for hit in widened.hits if hit.passage.provision and hit.passage.id not in known][:_TITLES]
    try:
        logits = reranker.logits(first.query.text, [hit.passage.with_heading for hit in new])
    except ModelError:
        return first
    as_asked = {hit.passage.id: hit for hit in first.hits}
    hits = list(first.hits)
    for hit, logit in zip(new, logits, strict=True):
        hit = as_asked.get(hit.passage.id) or replace(
            hit, fused=min(other.fused for other in first.hits[:9]), coverage=0
        )
        hit.logit = logit
        hits = [other for other in hits if other is not hit]
        place = next(
            (
                n
                for n, other in enumerate(hits)
                if other.passage.provision and (other.logit is None or merit(other) < merit(hit))
            ),
            len(hits),
        )
        hits.insert(place, hit)
    return replace(first, hits=hits)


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
