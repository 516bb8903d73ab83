"""A logistic regression, fitted in a fraction of a second on first use to the examples beside this file.

The examples are model-written and model-labelled. To correct a kind of mistake, add a few lines to its class's file.
"""

import random
from functools import cache
from pathlib import Path
from typing import Any

from rag_core.answering.routing.features import phrases, shape

_EXAMPLES = Path(__file__).with_name("examples")
_KEY_ROWS = (
    "qwertyuiop",
    "asdfghjkl",
    "zxcvbnm",
    "abcdefghijklmnopqrstuvwxyz0123456789",
    "ㅁㄴㅇㄹㅎㅗㅓㅏㅣ",
    "ㅂㅈㄷㄱㅅㅛㅕㅑ",
)


def probabilities(text: str) -> dict[str, float]:
    model = _fitted()
    return {str(label): float(p) for label, p in zip(model.classes_, model.predict_proba([text])[0], strict=True)}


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

    features = FeatureUnion(
        [
            ("letters", TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 4), sublinear_tf=True)),
            ("phrases", TfidfVectorizer(analyzer=phrases)),
            ("shape", CountVectorizer(analyzer=shape, binary=True)),
        ],
        transformer_weights={"shape": 0.3},
    )
    texts, labels = zip(*examples(), *((mash, "unknown") for mash in _key_mashes()), strict=True)
    return make_pipeline(features, LogisticRegression(C=20, class_weight="balanced", max_iter=500)).fit(texts, labels)


def _key_mashes() -> list[str]:
    chance = random.Random(0)
    syllables = "".join(chr(code) for code in range(0xAC00, 0xD7A4, 7))
    return [
        " ".join("".join(chance.choices(keys, k=chance.randint(3, longest))) for _ in range(chance.randint(1, 3)))
        for keys, longest in [*((row, 9) for row in _KEY_ROWS), (syllables, 4), (syllables, 5)]
        for _ in range(10)
    ]
