"""Finds another document that answers the same question with a different figure."""

import re

from rag_core.answering.quoting.choosing import Choice
from rag_core.answering.quoting.units import Unit, units_of
from rag_core.retrieval.hits import Hit
from rag_core.retrieval.searching import Results
from rag_core.text.names import names
from rag_core.text.quantities import quantities
from rag_core.text.terms import terms

_LOGIT_MARGIN = 4.0
_SHARED_TERMS = 0.4
_MEASURE = re.compile(r"(?i)\b(?:days?|weeks?|months?|years?|hours?)\b|\d ?(?:일|주|개월|년|시간)")


def disagreeing(lead: Choice, results: Results) -> list[Unit]:
    if not quantities(lead.unit.text) or results.query.focus:
        return []
    found: dict[int, Unit] = {}
    for hit in results.hits[:4]:
        is_as_good = hit.logit is not None and hit.logit >= min((lead.hit.logit or 0) - _LOGIT_MARGIN, 1)
        if (
            is_as_good
            and hit.passage.document != lead.unit.passage.document
            and not _is_singled_out(lead.hit, hit, results)
        ):
            for unit in units_of(hit.passage):
                if _disagree(lead.unit, unit, set(results.query.terms)):
                    found.setdefault(hit.passage.document, unit)
    return list(found.values())


def _is_singled_out(lead: Hit, other: Hit, results: Results) -> bool:
    """The question names one of the two, by its file, its title or a name in it."""
    labels = set(
        terms(f"{lead.passage.source} {lead.passage.heading.partition(' > ')[0]} {' '.join(names(results.query.text))}")
    )
    return bool(labels & results.query.terms.keys() & lead.terms - other.terms)


def _disagree(unit: Unit, other: Unit, asked: set[str]) -> bool:
    ours, theirs = quantities(unit.text), quantities(other.text)
    if ours <= theirs or theirs <= ours:
        return False
    held, other_held = ({term for term in terms(each.text) if not term[0].isdigit()} for each in (unit, other))
    are_periods = _MEASURE.search(unit.text) and _MEASURE.search(other.text)
    is_alike = len(held & other_held) >= _SHARED_TERMS * len(held | other_held) or are_periods
    return bool(is_alike) and len(asked & held & other_held) >= max(1, len(asked & held) / 2)
