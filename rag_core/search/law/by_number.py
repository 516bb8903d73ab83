"""Search for a question that gives a provision's number. It stays within what the reference graph found."""

from dataclasses import replace
from itertools import product, zip_longest

from rag_core.library.corpus import Corpus
from rag_core.messages import say
from rag_core.reading.references.acts import KnownAct
from rag_core.search.candidates import unscored_hit
from rag_core.search.hits import Hit
from rag_core.search.hybrid import Results, hybrid_search, in_turns
from rag_core.search.law.inquiry import Inquiry
from rag_core.search.law.lookup import MOST_REFERENCES, Entry, Lookup, look_up
from rag_core.search.law.references import Reference
from rag_core.search.query import Query, parse
from rag_core.search.ranking import ranked

_PINNED = 8
_CITING_WORTH = 0.35
_CLOSE_ENOUGH = 0.55
_SHARED_TERMS = 0.6


def look_up_asked(inquiry: Inquiry) -> Lookup:
    references, log = inquiry.asked.references, inquiry.corpus.log
    lookup = look_up(inquiry, references)
    if inquiry.wants == "counterpart" and (counterparts := _counterparts(lookup)):
        lookup = look_up(inquiry, [*counterparts, *references])
    if len(references) > MOST_REFERENCES:
        log.notice("list_cut_short", say("legal.too_many", count=MOST_REFERENCES))
    if not lookup.revisions:
        log.notice("graph_fallback", say("legal.fallback", references="; ".join(map(str, references))))
    return lookup


def search_by_graph(corpus: Corpus, query: Query, lookup: Lookup) -> Results:
    mentions = (mention for entry in lookup.entries for mention in entry.citing if not mention.within)
    query = replace(query, favoured={mention.passage: _CITING_WORTH for mention in mentions})
    results = hybrid_search(corpus.only(lookup.revisions or corpus.revisions), query)
    results = replace(results, hits=[hit for hit in results.hits if not is_namesake(hit, lookup)])
    if not lookup.revisions:
        return ranked(corpus, results)
    # The graph has answered a plain look-up already, and the search only fills the list of passages.
    if not lookup.inquiry.subject:
        return results
    others = ranked(corpus, replace(results, hits=[hit for hit in results.hits if hit.passage.kind != "act"]))
    return replace(others, hits=in_turns(others.hits, 2, results.hits, 1))


def is_namesake(hit: Hit, lookup: Lookup) -> bool:
    """Says whether a hit has the asked number but is in another act, which is just what similarity gets wrong."""
    asked = [entry for entry in lookup.entries if entry.target.number == hit.passage.provision]
    return bool(asked) and not any(hit.passage in entry.passages for entry in asked)


def with_pinned(results: Results, lookup: Lookup) -> Results:
    """Puts the provisions that were asked for first, and after them those that they refer to.

    The provisions take turns with their passages, so that each is near the top.
    """
    turns = zip_longest(*(entry.named_passages() for entry in lookup.found))
    asked = [passage for turn in turns for passage in turn if passage][: max(_PINNED, len(lookup.found))]
    pinned = [*asked, *(referred_to.passages[0] for _, referred_to in lookup.followed)]
    known = {hit.passage.id: hit for hit in results.hits}
    hits = {passage.id: known.get(passage.id) or unscored_hit(passage) for passage in pinned} | known
    for passage in pinned:
        hits[passage.id].placed_by = "reference"
    return replace(results, hits=list(hits.values()))


def _counterparts(lookup: Lookup) -> list[Reference]:
    """Finds the provisions that are closest in wording, in each act that is named with no number of its own."""
    corpus = lookup.inquiry.corpus
    numbered = {entry.target.act for entry in lookup.entries}
    named = (act for name in lookup.inquiry.asked.named for act in name.acts)
    acts = [act for act in named if act not in numbered and act.revision in corpus.revisions]
    counterparts = []
    for entry, act in product(lookup.found, acts):
        counterpart = _closest(corpus, entry, act)
        key = "legal.counterpart" if counterpart else "legal.no_counterpart"
        corpus.log.notice("counterpart", say(key, other=counterpart, act=act.title, provision=entry.target))
        if counterpart:
            counterparts.append(counterpart)
    return counterparts


def _closest(corpus: Corpus, entry: Entry, act: KnownAct) -> Reference | None:
    first = entry.named_passages()[0]
    title = entry.provision.title if entry.provision else ""
    after_number = first.text.partition(entry.target.number)[2] or first.text
    wording = f"{title} {after_number}"
    hits = hybrid_search(corpus.only([act.revision]), parse(wording[:600])).hits
    best = next((hit for hit in hits if hit.passage.provision), None)
    if best is None or ((best.closeness or 0) < _CLOSE_ENOUGH and best.coverage < _SHARED_TERMS):
        return None
    return Reference(act.unit, best.passage.provision, (), act.title, (act,))
