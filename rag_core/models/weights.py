"""The fitted weights by which sentences are ranked and judged. `python -m benchmarks.fitting` writes their file."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from rag_core.schemas.documents import Frozen

Signals = Mapping[str, float]

FILE = Path(__file__).with_name("weights.json")


class Weights(Frozen):
    """Each model is a weighted sum of signals, by name. `base` is added as it stands."""

    follows: dict[str, float]
    """The log odds that a turn needs the one before it."""
    shortlist: dict[str, float]
    """Which sentences are worth the reranker's time."""
    sentence: dict[str, float]
    """Which of those answers."""
    usual_sentence: float
    """The score of one that does not."""
    worth_showing: dict[str, float]
    """The log odds that the nearest places hold the answer."""
    right: dict[str, float]
    """The log odds that the best place does."""
    least_to_show: float
    least_to_be_sure: float
    """Chances, from 0 to 1."""
    clause: dict[str, float]
    """Which sentence of a document is a clause of the kind asked for."""
    clause_right: dict[str, float]
    """The log odds that the best one is."""
    clause_there: dict[str, float]
    """The log odds that the document has such a clause at all."""
    supported: dict[str, float]
    """The log odds that a passage supports a written sentence."""


@cache
def shipped() -> Weights:
    return Weights.model_validate_json(FILE.read_bytes())


def linear_score(signals: Signals, weights: Mapping[str, float]) -> float:
    return sum(weight if name == "base" else weight * signals[name] for name, weight in weights.items())
