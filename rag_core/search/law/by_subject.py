"""Search of acts and cases for a question that gives no provision's number."""

from collections import defaultdict
from dataclasses import replace

from rag_core.library.corpus import Corpus
from rag_core.library.reference_graph import Graph
from rag_core.reading.references.act_names import is_generic
from rag_core.search.hits import Hit
from rag_core.search.hybrid import Results, hybrid_search, in_turns
from rag_core.search.law.inquiry import Inquiry
from rag_core.search.law.lookup import Lookup
from rag_core.search.query import Query, parse
from rag_core.search.ranking import ranked
from rag_core.text.terms import terms

_PROVISION_WORTH = 0.1
"""Another document leads only if its relevance beats the best provision's by this much.

A judgment tells a story in a layperson's words, so it outscores the rule that the layperson needs.
"""
_TELLING = 0.5
"""Its relevance must also be higher than this."""
_TITLES = 3
_RULE_CANDIDATES = 80
_OTHERS_RERANKED = 4


def in_named_acts(inquiry: Inquiry, query: Query) -> tuple[Query, list[int]] | None:
    """Returns a query to put to the acts that the question names, and the revisions of those acts.

    An act seldom uses its own short name, so its title replaces that name in the query.
    """
    names = [name for name in inquiry.asked.named if name.acts and not is_generic(name.name)]
    acts = [act.revision for name in names for act in name.acts if act.revision in inquiry.corpus.revisions]
    if not (acts and terms(inquiry.asked.rest)) or inquiry.is_about_cases:
        return None
    text = query.text
    for name in names:
        text = text.replace(name.name, name.acts[0].title)
    rest = parse(inquiry.asked.rest).terms
    return replace(query, text=text, terms=rest, identifiers=frozenset(), is_lookup=False), acts


def search_both_kinds(corpus: Corpus, query: Query) -> Results:
    """Searches acts and other documents apart, since either kind could fill every place."""
    provisions = ranked(corpus, search_for_rules(corpus, query))
    not_acts = corpus.only(document.id for document in corpus.documents if document.kind != "act")
    others = ranked(corpus, hybrid_search(not_acts, query), _OTHERS_RERANKED)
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


def search_for_rules(corpus: Corpus, query: Query) -> Results:
    """Searches the acts. A long provision has many passages, and only its best keeps a place near the top."""
    acts = corpus.only(document.id for document in corpus.documents if document.kind == "act")
    results = hybrid_search(acts, replace(query, is_for_a_rule=True), k=_RULE_CANDIDATES)
    # The hits are read in reverse, so that each provision's best hit is written last.
    best_by_provision = {
        (hit.passage.revision, hit.passage.provision or hit.passage.id): hit for hit in reversed(results.hits)
    }
    best = best_by_provision.values()
    return replace(results, hits=sorted(results.hits, key=lambda hit: hit not in best))


def ranked_as_asked(corpus: Corpus, widened: Results, first: Results) -> Results:
    """Ranks the provisions that a widened search adds, but against the original question.

    The widened query has provisions' titles in it, and a title matches its own provision perfectly.
    """
    rules = [hit for hit in first.hits if hit.passage.kind == "act"]
    as_asked = {hit.passage.id: hit for hit in rules}
    added = [as_asked.get(hit.passage.id) or replace(hit, coverage=0) for hit in widened.hits if hit.passage.provision]
    best = ranked(corpus, replace(first, hits=in_turns(rules, 2, added[:_TITLES], 1), notices=[], seconds={}))
    return replace(best, hits=in_turns(best.hits, 6, [hit for hit in first.hits if hit not in rules], 2))


def formal_terms(graph: Graph, results: Results) -> str:
    """Returns the best few titles among the provisions that the closest cases cite, and the closest provisions."""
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


def with_room_for_cases(results: Results, count: int, lookup: Lookup | None) -> list[Hit]:
    """Picks the hits for a prompt: about `count` provisions, and half as many passages of other documents."""
    provisions = [hit for hit in results.hits if hit.passage.kind == "act"]
    others = [hit for hit in results.hits if hit.passage.kind != "act"]
    return provisions[: max(count, len(lookup.found) if lookup else 0)] + others[: count // 2]
