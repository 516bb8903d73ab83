"""The two kinds of fit. Each collection counts the same, however many questions it has."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from benchmarks.fitting.examples import Labelled

Numbers = NDArray[np.float64]

_QUESTIONS_A_COLLECTION = 35
_SHRINKAGE = 3.0


def choice(collections: Sequence[Sequence[Sequence[Labelled]]], names: Sequence[str]) -> dict[str, float]:
    """Weights under whose softmax the right sentences of each question have the most chance."""
    usable = [
        [question for question in questions if any(one.is_right for one in question)] for questions in collections
    ]
    questions, worth = [sequence for own in usable for sequence in own], _worth([len(own) for own in usable])
    signals = np.concatenate([(own := _matrix(question, names)) - own.mean(0) for question in questions])
    right = np.array([one.is_right for question in questions for one in question])
    sizes, spread = [len(question) for question in questions], signals.std(0) + 1e-9
    starts, scaled = np.cumsum([0, *sizes[:-1]]), signals / spread

    def loss(weights: Numbers) -> tuple[float, Numbers]:
        odds = np.exp(scaled @ weights)
        every, good = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        pull = odds * (np.repeat(worth / every, sizes) - right * np.repeat(worth / good, sizes))
        cost = float(worth @ np.log(every / good) + _SHRINKAGE * weights @ weights)
        return cost, scaled.T @ pull + 2 * _SHRINKAGE * weights

    return _named(names, minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x / spread)


def odds(
    collections: Sequence[Sequence[Labelled]], names: Sequence[str], *, balanced: bool = False
) -> dict[str, float]:
    """A logistic regression."""
    rows = [row for own in collections for row in own]
    signals = _matrix(rows, names)
    centre, spread = signals.mean(0), signals.std(0) + 1e-9
    right = np.array([row.is_right for row in rows])
    worth = _worth([len(own) for own in collections]) * [row.worth for row in rows]
    if balanced:
        worth[~right] *= worth[right].sum() / worth[~right].sum()
    model = LogisticRegression(C=1 / (2 * _SHRINKAGE)).fit((signals - centre) / spread, right, worth)
    weights = model.coef_[0] / spread
    return _named(["base", *names], np.array([model.intercept_[0] - weights @ centre, *weights]))


def _worth(sizes: list[int]) -> Numbers:
    """A collection with very few questions still counts for less."""
    return np.repeat([min(1.5, _QUESTIONS_A_COLLECTION / max(1, size)) for size in sizes], sizes)


def _matrix(rows: Sequence[Labelled], names: Sequence[str]) -> Numbers:
    return np.array([[row.signals[name] for name in names] for row in rows], dtype=np.float64)


def _named(names: Sequence[str], weights: Numbers) -> dict[str, float]:
    return {name: round(float(weight), 3) for name, weight in zip(names, weights, strict=True)}
