"""Finds the sentences, rows or code that best answer a question, within the best passages."""

from dataclasses import dataclass

from rag_core.answering.quoting.units import Unit, units_of
from rag_core.errors import ModelError
from rag_core.models.reranker import Reranker
from rag_core.retrieval.hits import Hit
from rag_core.retrieval.query import Query, coverage
from rag_core.retrieval.reranking import CLOSE_BEHIND, merit
from rag_core.retrieval.searching import Results
from rag_core.text.names import names
from rag_core.text.terms import terms

_UNITS_READ = (7, 4, 3)
"""From the best passage, the second and the third."""
_COVERAGE_WEIGHT = 4.0
_WORDING_MARGIN = 2.0
"""A sentence that holds so much less of the question than another is not worth the reranker's time."""
_LOOKUP_WEIGHT = 20.0
_COMPLETES = 0.2


@dataclass(frozen=True)
class Choice:
    unit: Unit
    hit: Hit
    logit: float | None
    score: float


def choose(results: Results, reranker: Reranker, already_said: str = "") -> list[Choice]:
    """Best first. Units that occur in `already_said` are passed over."""
    query = results.query
    fresh = [(hit, units) for hit in results.hits[:8] if (units := _quotable(hit, already_said))]
    if not fresh:
        return []
    best = merit(fresh[0][0])
    close = [(hit, units) for hit, units in fresh[: len(_UNITS_READ)] if _is_close(hit, fresh[0][0])]
    close = close[:1] if fresh[0][0].is_loose_rule else close  # its scores for single sentences would be noise too
    held = {unit: frozenset(terms(unit.text)) for _, units in close for unit in units}
    rarity = query.rarity([*held.values(), *(hit.terms for hit in results.hits[:20])])
    wording = {
        unit: _COVERAGE_WEIGHT * coverage(rarity, held[unit])
        + _LOOKUP_WEIGHT * query.is_lookup * query.exactness(held[unit], unit.text)
        for unit in held
    }
    shortlist = [
        (hit, unit)
        for (hit, units), count in zip(close, _UNITS_READ, strict=False)
        for unit in sorted(units, key=lambda unit: -wording[unit])[:count]
        if wording[unit] >= max(wording[other] for other in units) - _WORDING_MARGIN
    ]
    logits = _logits(query, [unit for _, unit in shortlist], reranker)
    choices = [
        Choice(unit, hit, logit, (logit or 0) + wording[unit] + merit(hit) - best)
        for (hit, unit), logit in zip(shortlist, logits, strict=True)
    ]
    return sorted(choices, key=lambda choice: -choice.score)


def completing(lead: Choice, results: Results, second_step: Results) -> Unit | None:
    """For a two-step question: the sentence, about a name in the lead, that holds most of what the lead leaves open."""
    rarity = results.query.rarity([hit.terms for hit in results.hits])
    rest = {term: worth for term, worth in rarity.items() if term not in lead.hit.terms}
    named = [set(terms(name)) for name in names(lead.unit.text)]
    hits = [
        hit for hit in [*results.hits[1:3], *second_step.hits] if hit.passage.document != lead.unit.passage.document
    ]
    linked = [hit for hit in hits if any(len(name & _subject(hit)) > len(name | _subject(hit)) / 3 for name in named)]
    scored = [(coverage(rest, terms(unit.text)), unit) for hit in linked for unit in _quotable(hit, "")]
    share, best = max(scored, key=lambda pair: pair[0], default=(0, None))
    return best if share >= _COMPLETES else None


def _subject(hit: Hit) -> set[str]:
    return set(terms(hit.passage.heading.rpartition(" > ")[2] or hit.passage.source.rpartition(".")[0]))


def _is_close(hit: Hit, best: Hit) -> bool:
    return (hit.logit is None) == (best.logit is None) and merit(best) - merit(hit) <= CLOSE_BEHIND


def _quotable(hit: Hit, already_said: str) -> list[Unit]:
    units = [unit for unit in units_of(hit.passage) if any(character.isalnum() for character in unit.text)]
    content = [unit for unit in units if unit.kind not in ("label", "header_row")] or units
    return [unit for unit in content if unit.text not in already_said]


def _logits(query: Query, units: list[Unit], reranker: Reranker) -> list[float] | list[None]:
    try:
        return reranker.logits(query.text, [_standing_alone(unit) for unit in units])
    except ModelError:  # search has already said so
        return [None] * len(units)


def _standing_alone(unit: Unit) -> str:
    """A row means nothing without its column names."""
    text, passage = unit.text[:600], unit.passage
    headers = [part for part in passage.parts if part.kind == "header_row" and part.start < unit.start]
    if unit.kind == "row" and headers:
        names = passage.text[headers[-1].start : headers[-1].end].strip("| ").split(" | ")
        text = "; ".join(f"{name}: {cell}" for name, cell in zip(names, text.strip("| ").split(" | "), strict=False))
    return text
