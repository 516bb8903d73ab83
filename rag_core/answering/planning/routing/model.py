"""A logistic regression over an input's letters, words and shape. It is fitted on first use, and kept.

The examples are model-written and model-labelled. To correct a kind of mistake, add a few lines to its class's file.
"""

import json
import math
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rag_core import messages
from rag_core.answering.planning.routing.features import letter_runs, phrases, shape
from rag_core.models.worked_out import as_bytes, kept
from rag_core.text import terms

_HERE = Path(__file__).parent
_EXAMPLES = _HERE / "examples"
# A question taken for one of these may lose its answer, so they must be twice as likely to win.
_DISCOUNTS = {"chitchat": 0.5, "summary": 0.5}
_SHAPE_WORTH = 0.3


class _Features(NamedTuple):
    rarity: dict[str, dict[str, float]]
    """For letters and for phrases, of those in at least two examples."""
    uses: dict[str, dict[str, int]]
    """By class, how many of its examples have each run of letters."""

    def of(self, text: str, label: str | None = None) -> dict[str, float]:
        runs = letter_runs(text)
        found = {"base": 1.0} | {f"shape {name}": _SHAPE_WORTH for name in shape(text)}
        found |= self._weighed("letters", {run: 1 + math.log(count) for run, count in Counter(runs).items()})
        found |= self._weighed("phrases", {phrase: float(count) for phrase, count in Counter(phrases(text)).items()})
        return found | dict(self._novelty(set(runs), label))

    def _weighed(self, kind: str, counts: dict[str, float]) -> dict[str, float]:
        rarity = self.rarity[kind]
        worth = {name: count * rarity[name] for name, count in counts.items() if name in rarity}
        length = math.hypot(*worth.values())
        return {f"{kind} {name}": value / length for name, value in worth.items()}

    def _novelty(self, runs: set[str], own: str | None) -> Iterator[tuple[str, float]]:
        """For each class, the share of the letter runs that none of its examples has, this one aside.

        Small talk and requests for a summary draw on few words, so an unfamiliar word speaks against them.
        """
        for label, counts in self.uses.items():
            yield f"new to {label}", list(map(counts.get, runs)).count(1 if label == own else None) / max(len(runs), 1)


def probabilities(text: str) -> dict[str, float]:
    features, labels, weights = _fitted()
    odds = np.exp(sum(value * np.array(weights[name]) for name, value in features.of(text).items() if name in weights))
    weighed = {label: float(each) * _DISCOUNTS.get(label, 1) for label, each in zip(labels, odds, strict=True)}
    total = sum(weighed.values())
    return {label: weight / total for label, weight in weighed.items()}


def examples() -> list[tuple[str, str]]:
    """Each file is named for its class and language, and holds examples separated by line ends or ` | `."""
    return [
        (text, path.name.partition(".")[0])
        for path in sorted(_EXAMPLES.glob("*.txt"))
        for line in path.read_text("utf-8").splitlines()
        for text in line.split(" | ")
        if text
    ]


@cache
def _fitted() -> tuple[_Features, list[str], dict[str, list[float]]]:
    inputs = [
        *sorted([*_HERE.glob("*.py"), *_EXAMPLES.iterdir()]),
        *Path(messages.__file__).parent.glob("routes*"),
        Path(terms.__file__),
    ]
    features, labels, weights = kept("router", inputs, _fit, lambda stored: json.loads(as_bytes(stored)))
    return _Features(*features), labels, weights


def _fit() -> bytes:
    """Only this needs scikit-learn, which takes a second to import."""
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    rows = examples()
    uses = {label: Counter[str]() for _, label in rows}
    for text, label in rows:
        uses[label].update(set(letter_runs(text)))
    spread = {
        "letters": sum(uses.values(), Counter[str]()),
        "phrases": Counter(phrase for text, _ in rows for phrase in set(phrases(text))),
    }
    rarity = {
        kind: {name: 1 + math.log((1 + len(rows)) / (1 + count)) for name, count in counts.items() if count >= 2}
        for kind, counts in spread.items()
    }
    features, columns = _Features(rarity, {label: dict(counts) for label, counts in uses.items()}), DictVectorizer()
    matrix = columns.fit_transform([features.of(text, label) | {"base": 0} for text, label in rows])
    model = LogisticRegression(C=10, solver="newton-cg", tol=3e-4).fit(matrix, [label for _, label in rows])
    weights = dict(zip(columns.feature_names_, model.coef_.T.round(5).tolist(), strict=True))
    return json.dumps([features, model.classes_.tolist(), weights | {"base": model.intercept_.tolist()}]).encode()
