"""A logistic regression, fitted in about a second on first use to the examples beside this file.

The examples are model-written and model-labelled. To correct a kind of mistake, add a few lines to its class's file.
"""

from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rag_core.answering.planning.routing.features import letter_runs, phrases, shape

_EXAMPLES = Path(__file__).with_name("examples")
# A question taken for one of these may lose its answer, so they must be twice as likely to win.
_DISCOUNTS = {"chitchat": 0.5, "summary": 0.5}


class _Row(NamedTuple):
    text: str
    runs: list[str]
    label: str | None = None


def probabilities(text: str) -> dict[str, float]:
    model = _fitted()
    chances = zip(model.classes_, model.predict_proba([_Row(text, letter_runs(text))])[0], strict=True)
    weighed = {str(label): float(chance) * _DISCOUNTS.get(label, 1) for label, chance in chances}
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
def _fitted() -> Any:
    from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import FeatureUnion, make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    rows = [_Row(text, letter_runs(text), label) for text, label in examples()]
    uses: dict[str | None, Counter[str]] = defaultdict(Counter)
    for row in rows:
        uses[row.label].update(set(row.runs))
    features = FeatureUnion(
        [
            ("letters", TfidfVectorizer(analyzer=lambda row: row.runs, sublinear_tf=True, min_df=2)),
            ("phrases", TfidfVectorizer(analyzer=lambda row: phrases(row.text), min_df=2)),
            ("shape", CountVectorizer(analyzer=lambda row: shape(row.text), binary=True)),
            ("novelty", FunctionTransformer(lambda batch: np.array([_novelty(row, uses) for row in batch]))),
        ],
        transformer_weights={"shape": 0.3},
    )
    regression = LogisticRegression(C=10, solver="newton-cg", tol=3e-4)
    return make_pipeline(features, regression).fit(rows, [row.label for row in rows])


def _novelty(row: _Row, uses: dict[str | None, Counter[str]]) -> list[float]:
    """For each class, the share of the row's letter runs that none of its examples has, the row itself aside.

    Small talk and requests for a summary draw on few words, so an unfamiliar word speaks against them.
    """
    runs = set(row.runs)
    return [
        list(map(counts.get, runs)).count(1 if label == row.label else None) / max(len(runs), 1)
        for label, counts in uses.items()
    ]
