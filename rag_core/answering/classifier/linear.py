"""The fitted weights, which `python -m training.fit_classifier` writes, and how they are applied."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from rag_core.models.vectors import Vectors

FILE = Path(__file__).with_name("weights.npz")


@dataclass(frozen=True)
class Vocabulary:
    """The features that have weights, each with its row and with how rare it is among the examples."""

    rows: Mapping[str, int]
    rarity: Vectors

    def weighed(self, groups: Iterable[list[str]]) -> dict[int, float]:
        """Gives a value for each row. Features with no weights count towards their group's length all the same."""
        values: dict[int, float] = {}
        most = float(self.rarity.max())
        for group in map(set, groups):
            known = {self.rows[name]: float(self.rarity[self.rows[name]]) for name in group if name in self.rows}
            length = math.sqrt(sum(value**2 for value in known.values()) + (len(group) - len(known)) * most**2)
            values |= {row: value / length for row, value in known.items()}
        return values


@dataclass(frozen=True)
class Fitted:
    labels: list[str]
    vocabulary: Vocabulary
    by_words: Vectors
    """A row for each feature, then one for the intercept. It has a column for each label."""
    by_words_and_meaning: Vectors
    """As `by_words`, with a row for each number of the request's vector before the intercept."""
    embedder: str
    """The key of the embedder whose vectors it was fitted to."""
    word_rows: Mapping[str, int]
    word_roles: Vectors
    """A row for each feature of a word, and a column for each role."""


@cache
def fitted() -> Fitted:
    with np.load(FILE) as saved:
        features, of_words = (saved[name].tobytes().decode().split("\n") for name in ("features", "word_features"))
        return Fitted(
            labels=saved["labels"].tolist(),
            vocabulary=Vocabulary({name: n for n, name in enumerate(features)}, saved["rarity"].astype(np.float32)),
            by_words=saved["by_words"] / saved["scale"],
            by_words_and_meaning=saved["by_words_and_meaning"] / saved["scale"],
            embedder=str(saved["embedder"]),
            word_rows={name: n for n, name in enumerate(of_words)},
            word_roles=saved["word_roles"] / saved["scale"],
        )


def chances(weights: Vectors, values: dict[int, float], meaning: Vectors | None) -> Vectors:
    scores = weights[-1] + np.einsum("r,rl->l", list(values.values()), weights[list(values)])
    if meaning is not None:
        scores = scores + np.einsum("r,rl->l", meaning, weights[-1 - len(meaning) : -1])
    odds = np.exp(scores - scores.max())
    return np.asarray(odds / odds.sum())
