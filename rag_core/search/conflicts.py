"""Finds another document that answers the same question with a different figure."""

import re

from rag_core.search.hits import Hit
from rag_core.search.query import Query
from rag_core.search.sentences import Candidate
from rag_core.search.units import Unit
from rag_core.text.particulars import names
from rag_core.text.quantities import quantities
from rag_core.text.terms import terms

_AS_GOOD = 0.2
"""A conflicting sentence may be at most this far behind the best one in relevance."""
_SHARED_TERMS = 0.4
_PERIOD_OF_TIME = re.compile(r"(?i)\b(?:days?|weeks?|months?|years?|hours?)\b|\d ?(?:일|주|개월|년|시간)")


def disagreeing(evidence: list[Candidate], query: Query) -> list[Unit]:
    """Returns one sentence from each other document that is about as relevant as the best, but has another figure."""
    lead = evidence[0]
    by_document: dict[int, Unit] = {}
    for sentence in with_another_figure(lead, evidence, query):
        if sentence.signals["relevance"] >= lead.signals["relevance"] - _AS_GOOD:
            by_document.setdefault(sentence.unit.passage.document, sentence.unit)
    return list(by_document.values())


def with_another_figure(lead: Candidate, others: list[Candidate], query: Query) -> list[Candidate]:
    """Returns the sentences of other documents that contradict a figure in `lead`, judging by their words alone.

    The reranker decides later whether they answer the question as well as `lead` does.
    """
    if not quantities(lead.unit.text) or query.focus:
        return []
    return [
        sentence
        for sentence in others
        if sentence.unit.passage.document != lead.unit.passage.document
        and _disagree(lead.unit, sentence.unit, set(query.terms))
        and not _is_singled_out(lead.hit, sentence.hit, query)
    ]


def _is_singled_out(lead: Hit, other: Hit, query: Query) -> bool:
    """Says whether the question picks the lead's passage over the other by its file, its title or a name in it."""
    labels = set(
        terms(f"{lead.passage.source} {lead.passage.heading.partition(' > ')[0]} {' '.join(names(query.text))}")
    )
    return bool(labels & query.terms.keys() & lead.terms - other.terms)


def _disagree(unit: Unit, other: Unit, query_terms: set[str]) -> bool:
    figures, other_figures = quantities(unit.text), quantities(other.text)
    if figures <= other_figures or other_figures <= figures:
        return False
    unit_terms, other_terms = _terms_without_figures(unit), _terms_without_figures(other)
    is_alike = len(unit_terms & other_terms) >= _SHARED_TERMS * len(unit_terms | other_terms)
    are_periods = bool(_PERIOD_OF_TIME.search(unit.text) and _PERIOD_OF_TIME.search(other.text))
    # Two periods need not be worded alike, if both are plainly about what was asked.
    least_shared = max(1, len(query_terms & unit_terms) / 2) if is_alike else max(2, len(query_terms) * 2 / 3)
    return (is_alike or are_periods) and len(query_terms & unit_terms & other_terms) >= least_shared


def _terms_without_figures(unit: Unit) -> set[str]:
    return {term for term in terms(unit.text) if not term[0].isdigit()}
