"""Restricts a search to what the query names: provisions, an act, a file, a case or a company's reports."""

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
    restricted = _within_named_documents(corpus, query)
    if lookup:
        results = ranked(corpus, restricted) if restricted else search_by_graph(corpus, query, lookup)
        return with_pinned(_filled(corpus, results, lookup), lookup)
    if not restricted and inquiry and (in_acts := in_named_acts(inquiry, query)):
        restricted = _search_within(corpus, query, *in_acts)
    if restricted:
        return _filled(corpus, ranked(corpus, restricted), None)
    if corpus.kinds == {"act", "case"}:
        return search_both_kinds(corpus, query)
    return ranked(corpus, hybrid_search(corpus, query))


def _within_named_documents(corpus: Corpus, query: Query) -> Results | None:
    """Searches the documents that the query names. Returns None if it names none, or has nothing but the name."""
    named = None if query.context else named_documents(corpus, query.own_words, Match.PROPER_NAME)
    if not named or not terms(named.rest):
        return None
    likeliest = frozenset(document.document for document in named.likeliest)
    without_name = replace(query, terms=parse(named.rest).terms, likeliest=likeliest)
    return _search_within(corpus, query, without_name, [document.id for document in named.documents])


def _search_within(corpus: Corpus, asked: Query, without_name: Query, named: list[int]) -> Results:
    """Searches the named documents for the query without the name.

    The name may be just an ordinary word. So the best passages of other documents, apart from acts and cases, compete
    too if they contain that word.
    """
    results = hybrid_search(corpus.only(named), without_name)
    name_terms = asked.terms.keys() - without_name.terms.keys()
    others = corpus.only(document.id for document in corpus.documents if document.id not in named and not document.kind)
    rivals = [hit for hit in hybrid_search(others, asked).hits[:_RIVALS] if name_terms <= hit.terms]
    return replace(results, hits=in_turns(results.hits, 2, rivals, 1))


def _filled(corpus: Corpus, results: Results, lookup: Lookup | None) -> Results:
    """Adds unranked passages from the rest of the scope, if there are fewer than the twenty that an answer lists."""
    if len(results.hits) >= TOP:
        return results
    with_hits = {hit.passage.revision for hit in results.hits}
    others = corpus.only(revision for revision in corpus.revisions if revision not in with_hits)
    rest = [hit for hit in hybrid_search(others, results.query).hits if not (lookup and is_namesake(hit, lookup))]
    return replace(results, hits=results.hits + rest)
