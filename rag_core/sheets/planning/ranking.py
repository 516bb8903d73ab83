"""Step three: gives each reading of a question its chance, beside the chance that none is right."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from rag_core.models.embedder import Embedder
from rag_core.sheets.planning import signals
from rag_core.sheets.planning.linking import BEAM, is_about, linkings, spans_of
from rag_core.sheets.planning.links import Linking, QueryReading
from rag_core.sheets.planning.listing import readings_of
from rag_core.sheets.tables import Table

FILE = Path(__file__).with_name("weights.json")
_MOST_RANKED = 12
_MOST_SKIPPED = 4
_NONE_IS_RIGHT = 0.6
_FURTHEST_BEHIND = 3.0
_CLEARLY_AHEAD = 0.7


class PlannerWeights(BaseModel, frozen=True):
    least_to_be_sure: float
    signals: dict[str, float]

    def score(self, values: Mapping[str, float]) -> float:
        return sum(self.signals.get(name, 0) * value for name, value in values.items())


class Ranked(NamedTuple):
    reading: QueryReading
    chance: float


@dataclass(frozen=True)
class Ranking:
    readings: list[Ranked]
    """Each has another query, and the likeliest is first."""
    chance_of_none: float

    @property
    def best(self) -> QueryReading | None:
        return self.readings[0].reading if self.readings and self.chance_of_none < _NONE_IS_RIGHT else None

    @property
    def to_follow(self) -> QueryReading | None:
        """Gives the reading that the next question may build on."""
        return self.best and replace(self.best, was_in_doubt=self.readings[0].chance < _CLEARLY_AHEAD)


@cache
def shipped() -> PlannerWeights:
    return PlannerWeights.model_validate_json(FILE.read_bytes())


def candidates(
    question: str, tables: Sequence[Table], embedder: Embedder | None, earlier: QueryReading | None
) -> Iterator[tuple[QueryReading, dict[str, float], dict[str, float]]]:
    """Yields each reading with its linking's signals and its own."""
    linked: list[Linking] = []
    scanned = {table: spans_of(question, table) for table in tables}
    meant = [table for table, spans in scanned.items() if is_about(spans) or (earlier and earlier.table is table)]
    for table in meant or tables:
        if sum(not span.links for span in scanned[table]) <= _MOST_SKIPPED:
            linked += linkings(scanned[table], table, embedder)
    promise = {linking: linking.score + bool(earlier and earlier.table is linking.table) for linking in linked}
    best = sorted(linked, key=lambda linking: -promise[linking])[:BEAM]
    for linking in (linking for linking in best if promise[linking] > promise[best[0]] - _FURTHEST_BEHIND):
        of_linking = signals.of_linking(linking)
        before = earlier if earlier and earlier.table is linking.table else None
        if before or not linking.of_kind("refer"):
            for reading in readings_of(linking, before):
                if earlier and not before:
                    reading = replace(reading, choices=(*reading.choices, "changes the table"))
                yield reading, of_linking, signals.of_reading(reading)


def ranked(scored: Sequence[tuple[QueryReading, float]]) -> Ranking:
    """Readings that come to the same query add their chances together. The score of none being right is 0."""
    top = max([0, *(score for _, score in scored)])
    odds: dict[tuple[Table, str], tuple[QueryReading, float]] = {}
    for reading, score in sorted(scored, key=lambda pair: -pair[1]):
        key = reading.table, reading.query.model_dump_json()
        first, so_far = odds.get(key, (reading, 0))
        odds[key] = first, so_far + math.exp(score - top)
    total = math.exp(-top) + sum(value for _, value in odds.values())
    readings = sorted((Ranked(reading, value / total) for reading, value in odds.values()), key=lambda one: -one.chance)
    return Ranking(readings[:_MOST_RANKED], math.exp(-top) / total)


def rank(
    question: str, tables: Sequence[Table], embedder: Embedder | None, earlier: QueryReading | None = None
) -> Ranking:
    """`earlier` is the reading of the question before."""
    weights = shipped()
    found = candidates(question, tables, embedder, earlier)
    return ranked([(reading, weights.score(of_linking) + weights.score(own)) for reading, of_linking, own in found])
