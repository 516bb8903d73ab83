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
"""How far behind the best a sentence may be, in relevance."""
_SHARED_TERMS = 0.4
_MEASURE = re.compile(r"(?i)\b(?:days?|weeks?|months?|years?|hours?)\b|\d ?(?:일|주|개월|년|시간)")


def disagreeing(evidence: list[Candidate], query: Query) -> list[Unit]:
    lead, found = evidence[0], dict[int, Unit]()
    for sentence in with_another_figure(lead, evidence, query):
        if sentence.signals["relevance"] >= lead.signals["relevance"] - _AS_GOOD:
            found.setdefault(sentence.unit.passage.document, sentence.unit)
    return list(found.values())


def with_another_figure(lead: Candidate, others: list[Candidate], query: Query) -> list[Candidate]:
    """By their words alone. Whether they answer as well is the reranker's to say."""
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
    """The question names one of the two, by its file, its title or a name in it."""
    labels = set(
        terms(f"{lead.passage.source} {lead.passage.heading.partition(' > ')[0]} {' '.join(names(query.text))}")
    )
    return bool(labels & query.terms.keys() & lead.terms - other.terms)


def _disagree(unit: Unit, other: Unit, asked: set[str]) -> bool:
    ours, theirs = quantities(unit.text), quantities(other.text)
    if ours <= theirs or theirs <= ours:
        return False
    held, other_held = ({term for term in terms(each.text) if not term[0].isdigit()} for each in (unit, other))
    is_alike = len(held & other_held) >= _SHARED_TERMS * len(held | other_held)
    are_periods = bool(_MEASURE.search(unit.text) and _MEASURE.search(other.text))
    # Two periods need not be worded alike, if both are plainly about what was asked.
    least_shared = max(1, len(asked & held) / 2) if is_alike else max(2, len(asked) * 2 / 3)
    return (is_alike or are_periods) and len(asked & held & other_held) >= least_shared
