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
    """Fits weights whose softmax gives the right sentences of each question the highest probability."""
    usable = [
        [question for question in collection if any(row.is_right for row in question)] for collection in collections
    ]
    questions = [question for collection in usable for question in collection]
    worth = _worth([len(collection) for collection in usable])
    matrices = (_matrix(question, names) for question in questions)
    signals = np.concatenate([matrix - matrix.mean(0) for matrix in matrices])
    right = np.array([row.is_right for question in questions for row in question])
    sizes = [len(question) for question in questions]
    starts = np.cumsum([0, *sizes[:-1]])
    spread = signals.std(0) + 1e-9
    scaled = signals / spread

    def loss(weights: Numbers) -> tuple[float, Numbers]:
        """Returns the negative log likelihood with an L2 penalty, and its gradient."""
        odds = np.exp(scaled @ weights)
        total_odds, right_odds = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        score_gradient = odds * (np.repeat(worth / total_odds, sizes) - right * np.repeat(worth / right_odds, sizes))
        cost = float(worth @ np.log(total_odds / right_odds) + _SHRINKAGE * weights @ weights)
        return cost, scaled.T @ score_gradient + 2 * _SHRINKAGE * weights

    return _named(names, minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x / spread)


def odds(
    collections: Sequence[Sequence[Labelled]], names: Sequence[str], *, balanced: bool = False
) -> dict[str, float]:
    """Fits a logistic regression. With `balanced`, the wrong rows together count as much as the right ones."""
    rows = [row for collection in collections for row in collection]
    signals = _matrix(rows, names)
    centre, spread = signals.mean(0), signals.std(0) + 1e-9
    right = np.array([row.is_right for row in rows])
    worth = _worth([len(collection) for collection in collections]) * [row.worth for row in rows]
    if balanced:
        worth[~right] *= worth[right].sum() / worth[~right].sum()
    model = LogisticRegression(C=1 / (2 * _SHRINKAGE)).fit((signals - centre) / spread, right, worth)
    weights = model.coef_[0] / spread
    return _named(["base", *names], np.array([model.intercept_[0] - weights @ centre, *weights]))


def _worth(sizes: list[int]) -> Numbers:
    """Returns sample weights that make each collection count the same, except that a very small one counts for less."""
    return np.repeat([min(1.5, _QUESTIONS_A_COLLECTION / max(1, size)) for size in sizes], sizes)


def _matrix(rows: Sequence[Labelled], names: Sequence[str]) -> Numbers:
    return np.array([[row.signals[name] for name in names] for row in rows], dtype=np.float64)


def _named(names: Sequence[str], weights: Numbers) -> dict[str, float]:
    return {name: round(float(weight), 3) for name, weight in zip(names, weights, strict=True)}
