"""Search for a question that gives a provision's number: within what the reference graph found."""

from dataclasses import replace
from itertools import zip_longest

from rag_core.legal.counterparts import counterparts
from rag_core.legal.graph_lookup import MOST_REFERENCES, Lookup, look_up
from rag_core.legal.inquiry import Inquiry
from rag_core.library.library import Library
from rag_core.messages import say
from rag_core.retrieval.candidates import unscored_hit
from rag_core.retrieval.hits import Hit
from rag_core.retrieval.query import Query
from rag_core.retrieval.ranking import Ranker
from rag_core.retrieval.searching import Results, in_turns, search
from rag_core.schemas import Notice

_PINNED = 8
_CITING_WORTH = 0.35


def look_up_asked(library: Library, inquiry: Inquiry) -> tuple[Lookup, list[Notice]]:
    references, language = inquiry.asked.references, inquiry.language
    lookup = look_up(inquiry, references)
    others, notices = counterparts(library, lookup) if inquiry.intent.wants_counterpart else ([], [])
    lookup = look_up(inquiry, [*others, *references]) if others else lookup
    if len(references) > MOST_REFERENCES:
        notices.append(Notice(code="list_cut_short", message=say("legal.too_many", language, count=MOST_REFERENCES)))
    if not lookup.revisions:
        message = say("legal.fallback", language, references="; ".join(map(str, references)))
        notices.append(Notice(code="graph_fallback", message=message))
    return lookup, notices


def search_by_graph(library: Library, rank: Ranker, query: Query, lookup: Lookup) -> Results:
    mentions = (mention for entry in lookup.entries for mention in entry.citing if not mention.within)
    query = replace(query, favoured={mention.passage: _CITING_WORTH for mention in mentions})
    results = search(library, query, lookup.revisions or [each.id for each in lookup.inquiry.scope])
    results = replace(results, hits=[hit for hit in results.hits if not is_namesake(hit, lookup)])
    if not lookup.revisions:
        return rank(results)
    # The graph has answered a plain look-up already, and the search only fills the list of passages.
    if not lookup.inquiry.intent.subject or lookup.inquiry.intent.wants_citing:
        return results
    others = rank(replace(results, hits=[hit for hit in results.hits if hit.passage.kind != "act"]))
    return replace(others, hits=in_turns(others.hits, 2, results.hits, 1))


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
    for passage in pinned:
        hits[passage.id].placed_by = "reference"
    return replace(results, hits=list(hits.values()))
