"""Holds a search to what the query names: provisions, an act, a file, a case or a company's reports."""

from dataclasses import replace

from rag_core.library.corpus import Corpus
from rag_core.search.hybrid import TOP, Results, hybrid_search, in_turns
from rag_core.search.law.by_number import is_namesake, search_by_graph, with_pinned
from rag_core.search.law.by_subject import in_named_acts, search_both_kinds
from rag_core.search.law.inquiry import Inquiry
from rag_core.search.law.lookup import Lookup
from rag_core.search.naming import Match, named_documents
from rag_core.search.query import Query, parse
from rag_core.search.ranking import ranked
from rag_core.text.terms import terms

_RIVALS = 3


def search_as_asked(corpus: Corpus, query: Query, inquiry: Inquiry | None, lookup: Lookup | None = None) -> Results:
    held = _within_named_documents(corpus, query)
    if lookup:
        found = ranked(corpus, held) if held else search_by_graph(corpus, query, lookup)
        return with_pinned(_filled(corpus, found, lookup), lookup)
    if not held and inquiry and (in_acts := in_named_acts(inquiry, query)):
        held = _search_within(corpus, query, *in_acts)
    if held:
        return _filled(corpus, ranked(corpus, held), None)
    if corpus.kinds == {"act", "case"}:
        return search_both_kinds(corpus, query)
    return ranked(corpus, hybrid_search(corpus, query))


def _within_named_documents(corpus: Corpus, query: Query) -> Results | None:
    named = None if query.context else named_documents(corpus, query.own_words, Match.PROPER_NAME)
    if not named or not terms(named.rest):
        return None
    likeliest = frozenset(document.document for document in named.likeliest)
    rest = replace(query, terms=parse(named.rest).terms, likeliest=likeliest)
    return _search_within(corpus, query, rest, [document.id for document in named.documents])


def _search_within(corpus: Corpus, asked: Query, without_name: Query, named: list[int]) -> Results:
    """The name may be just a word. So a passage of an ordinary document competes too, if it has that word."""
    held = hybrid_search(corpus.only(named), without_name)
    name = asked.terms.keys() - without_name.terms.keys()
    others = corpus.only(document.id for document in corpus.documents if document.id not in named and not document.kind)
    rivals = [hit for hit in hybrid_search(others, asked).hits[:_RIVALS] if name <= hit.terms]
    return replace(held, hits=in_turns(held.hits, 2, rivals, 1))


def _filled(corpus: Corpus, results: Results, lookup: Lookup | None) -> Results:
    """An answer lists twenty passages. Where the constraints leave fewer, the rest of the scope follows, unranked."""
    if len(results.hits) >= TOP:
        return results
    found = {hit.passage.revision for hit in results.hits}
    others = corpus.only(revision for revision in corpus.revisions if revision not in found)
    rest = [hit for hit in hybrid_search(others, results.query).hits if not (lookup and is_namesake(hit, lookup))]
    return replace(results, hits=results.hits + rest)
