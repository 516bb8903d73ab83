"""The fitted weights by which sentences are ranked and judged. `python -m benchmarks.fitting` writes their file."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from rag_core.schemas.documents import Frozen

Signals = Mapping[str, float]

FILE = Path(__file__).with_name("weights.json")


class Weights(Frozen):
    """Each field that is a dictionary is a linear model: a weight for each signal's name, and a constant `base`."""

    follows: dict[str, float]
    """Gives the log odds that a turn needs the one before it."""
    sentence: dict[str, float]
    """Scores how likely each sentence that was read is to be the answer."""
    worth_showing: dict[str, float]
    """Gives the log odds that the nearest places hold the answer."""
    right: dict[str, float]
    """Gives the log odds that the best place holds the answer."""
    least_to_show: float
    """Below this probability from `worth_showing`, the question is declined."""
    least_to_be_sure: float
    """Below this probability from `right`, the answer is marked as unsure."""
    clause: dict[str, float]
    """Scores how likely each sentence of a document is to be a clause of the kind asked for."""
    clause_right: dict[str, float]
    """Gives the log odds that the best-scoring sentence is such a clause."""
    clause_there: dict[str, float]
    """Gives the log odds that the document has such a clause at all."""
    supported: dict[str, float]
    """Gives the log odds that a passage supports a written sentence."""
    contradicted: dict[str, float]
    """Gives the log odds that a passage says otherwise than a written sentence."""
    least_to_tick: float
    """From this probability from `supported` on, the local check confirms a sentence."""
    least_to_deny: float
    """From this probability from `contradicted` on, the local check says that a sentence is false."""


@cache
def shipped() -> Weights:
    return Weights.model_validate_json(FILE.read_bytes())


def linear_score(signals: Signals, weights: Mapping[str, float]) -> float:
    return sum(weight if name == "base" else weight * signals[name] for name, weight in weights.items())
