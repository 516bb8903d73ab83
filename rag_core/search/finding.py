"""`find` gives the evidence for a query. Questions, reviews and versions all go through it."""

from collections.abc import Sequence
from dataclasses import replace

from rag_core.errors import StorageError, cause_of, without_paths
from rag_core.library.corpus import Corpus
from rag_core.library.tools import tool
from rag_core.messages import say
from rag_core.search import second_hop
from rag_core.search.clauses.judging import find_clause
from rag_core.search.constraints import search_as_asked
from rag_core.search.evidence import Evidence
from rag_core.search.hybrid import Results, hybrid_search
from rag_core.search.judging import judged
from rag_core.search.law import by_subject
from rag_core.search.law.by_number import look_up_asked
from rag_core.search.law.inquiry import Inquiry, read_inquiry
from rag_core.search.law.lookup import Lookup
from rag_core.search.law.sections import may_name_a_provision
from rag_core.search.naming import Match, named_documents
from rag_core.search.query import Query
from rag_core.search.spelling import corrected
from rag_core.search.versions_named import VersionsNamed, versions_named
from rag_core.storage.records import LiveRevision

_WEAK_RELEVANCE = 0.5


@tool
def search(
    corpus: Corpus,
    query: Query,
    documents: Sequence[LiveRevision] | None = None,
) -> Evidence:
    """Finds the best passages in the given documents, or in all that are in scope."""
    within = corpus if documents is None else corpus.only(document.id for document in documents)
    return find(within, query)


def find(corpus: Corpus, query: Query) -> Evidence:
    """Finds the best passages and sentences in the versions that the query means, and judges them."""
    versions = VersionsNamed()
    with corpus.log.despite_failure():
        if not query.wants_every_version:
            versions = versions_named(corpus, query.own_words)
    corpus = versions.narrowed(corpus)
    if versions.named:
        query = query.reworded(versions.rest)
    inquiry, lookup = _ask_the_graph(corpus, query)
    evidence = _find_by_number(corpus, query, lookup) if lookup else _find_by_subject(corpus, query, inquiry)
    return replace(evidence, searched=corpus.documents, versions=versions, inquiry=inquiry, lookup=lookup)


def unjudged(corpus: Corpus, query: Query) -> Evidence:
    """Lists the likeliest passages without judging them, for an answer that does not come from them."""
    results = hybrid_search(corpus, query)
    corpus.log.searches.append(results.trace())
    return Evidence(results, searched=corpus.documents)


def _ask_the_graph(corpus: Corpus, query: Query) -> tuple[Inquiry | None, Lookup | None]:
    """Reads what the query asks of acts and cases, and looks up any provisions that it names by number."""
    try:
        if not may_name_a_provision(corpus, query.text):
            return None, None
        inquiry = read_inquiry(corpus, query)
        for name, act in inquiry.translations.items():
            corpus.log.notice("act_assumed", say("legal.taken_as", name=name, act=act))
        return inquiry, look_up_asked(inquiry) if inquiry.asked.references else None
    except StorageError as error:
        corpus.log.notice("graph_failed", say("legal.graph_failed", cause=without_paths(cause_of(error))))
        return None, None


def _find_by_number(corpus: Corpus, query: Query, lookup: Lookup) -> Evidence:
    if lookup.inquiry.asked.named:  # the earlier question would only pull towards another act
        query = query.reworded(query.own_words, keeps_context=False)
    return judged(corpus, _logged(corpus, search_as_asked(corpus, query, lookup.inquiry, lookup)))


def _find_by_subject(corpus: Corpus, query: Query, inquiry: Inquiry | None) -> Evidence:
    """Scans the whole document if the query asks for a known kind of clause, and otherwise searches for passages.

    An ordinary search may still do better than the scan, so both are run unless the scan settles the question.
    """
    clause = None
    with corpus.log.despite_failure():
        clause = find_clause(corpus, query)
    if clause is None:
        return _find_passages(corpus, query, inquiry)
    _logged(corpus, clause.evidence.results)
    evidence = clause.evidence
    if not clause.settles_it:
        ordinary = _find_passages(corpus, query, inquiry)
        evidence = clause.evidence if clause.outdoes(ordinary) else ordinary
    return replace(evidence, is_about_a_clause=True)


def _find_passages(corpus: Corpus, query: Query, inquiry: Inquiry | None) -> Evidence:
    rephrased = _with_spelling_mended(corpus, query)
    results = _logged(corpus, search_as_asked(corpus, query.reworded(rephrased) if rephrased else query, inquiry))
    if inquiry and _needs_formal_terms(corpus, results, inquiry):
        results, formal = _search_in_formal_terms(corpus, query, results)
        rephrased = formal or rephrased
    hop = None
    if second_hop.may_take_two_steps(corpus, results):
        hop = second_hop.search_from_names(corpus, results)
    if hop:
        results = second_hop.merged(results, _logged(corpus, hop))
    return replace(judged(corpus, results), rephrased=rephrased, second_hop=hop)


def _with_spelling_mended(corpus: Corpus, query: Query) -> str | None:
    """Returns the query with its spelling corrected, or None if it should stay as typed.

    A rare word may look like a typo, so a correction stands only if it comes closer to the documents.
    """
    mended = corrected(corpus, query.own_words)
    if mended == query.own_words:
        return None
    if hybrid_search(corpus, query.reworded(mended)).closeness <= hybrid_search(corpus, query).closeness:
        return None
    corpus.log.notice("rephrased", say("answers.spelling", query=mended))
    return mended


def _needs_formal_terms(corpus: Corpus, results: Results, inquiry: Inquiry) -> bool:
    if "act" not in corpus.kinds or inquiry.asked.named or not results.hits or results.relevance >= _WEAK_RELEVANCE:
        return False
    return named_documents(corpus, inquiry.asked.rest, Match.PROPER_NAME) is None


def _search_in_formal_terms(corpus: Corpus, query: Query, first: Results) -> tuple[Results, str | None]:
    """Searches the acts again in a statute's words. Returns the better results, and the words that were tried.

    Statutes do not use everyday words, but cases that tell a similar story cite the provisions that apply.
    """
    if "case" not in corpus.kinds or not (titles := by_subject.formal_terms(corpus.graph, first)):
        return first, None
    words = f"{query.own_words} ({titles})"
    widened = _logged(corpus, by_subject.search_for_rules(corpus, query.reworded(words)))
    results = by_subject.ranked_as_asked(corpus, widened, first)
    _logged(corpus, results)
    # The provisions displace a manual or a handbook only by answering better.
    is_better = results.sentences and (first.hits[0].passage.kind or results.relevance > first.relevance)
    return (results if is_better else first), words


def _logged(corpus: Corpus, results: Results) -> Results:
    corpus.log.searches.append(results.trace())
    corpus.log.notices += results.notices
    return results
