"""Says what a request wants, and which of its words name a subject or a document, with no language model.

Both are logistic regressions, fitted to the examples in training/requests.
"""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import cast, get_args

import numpy as np

from rag_core.answering.classifier import features
from rag_core.answering.classifier.linear import chances, fitted
from rag_core.errors import ModelError
from rag_core.feature import Classification, Label
from rag_core.messages import say
from rag_core.models.embedder import Embedder
from rag_core.schemas import Route, RouteType
from rag_core.text.normalising import clean, one_line, plain_forms
from rag_core.text.word_classes import without_greeting

CLASSES: dict[str, RouteType] = {
    **dict.fromkeys(get_args(Label), "question"),
    **dict.fromkeys(("summary", "recap"), "summary"),
    **dict.fromkeys(("hello", "thanks", "goodbye", "about_me", "chat"), "chitchat"),
    "unknown": "unknown",
}
WITH_MARKED_WORDS = ("write", "each", "which", "lacking", "compare", "list", "mentions", "changed", "summary")
ROLES = ("request", "subject", "name")
_FOR_A_PASSAGE = 3.0
"""A question that is taken for anything else may lose its answer, so another label must be far likelier to win."""
_SHORTEST = 3
_SURE_OF_A_SHORT_WORD = 0.8
_LONGEST_READ = 600


def classify(text: str, embedder: Embedder | None) -> Classification:
    """Goes by the request's meaning as well as its words, if it is given the embedder that it was fitted with."""
    text = as_read(text)
    if not any(map(str.isalpha, text)):
        return _unknown(say("routes.no_words"))
    by_label = _chances_of_labels(text, embedder)
    by_class = dict.fromkeys(get_args(RouteType), 0.0)
    for label, chance in by_label.items():
        by_class[CLASSES[label]] += chance
    kind = cast(RouteType, max(by_class, key=by_class.__getitem__))
    label = cast(Label, max((label for label in by_label if CLASSES[label] == kind), key=by_label.__getitem__))
    if len(text) < _SHORTEST and (label == "passage" or by_class[kind] < _SURE_OF_A_SHORT_WORD):
        return _unknown(say("routes.too_short", count=_SHORTEST))
    route = Route(type=kind, confidence=round(by_class[kind], 3), reason=say(f"routes.{kind}"))
    classification = Classification(route, {name: round(chance, 3) for name, chance in by_class.items()}, label)
    return _with_words(classification, text) if label in WITH_MARKED_WORDS else classification


def as_read(text: str) -> str:
    text = without_greeting(one_line(clean(text))[:_LONGEST_READ])
    # Only full-width forms are folded: the full compatibility form would disguise loose Korean letters.
    return re.sub("[\uff01-\uff5e]+", lambda wide: plain_forms(wide[0]), text)


def _chances_of_labels(text: str, embedder: Embedder | None) -> dict[str, float]:
    model, meaning = fitted(), None
    with suppress(ModelError):  # search will say so
        if embedder and embedder.key == model.embedder:
            meaning = embedder.embed_query(text)
    weights = model.by_words if meaning is None else model.by_words_and_meaning
    found = chances(weights, model.vocabulary.weighed(features.of_request(text)), meaning)
    found[model.labels.index("passage")] *= _FOR_A_PASSAGE
    return dict(zip(model.labels, (found / found.sum()).tolist(), strict=True))


def _with_words(classification: Classification, text: str) -> Classification:
    model, words, roles = fitted(), text.split(), []
    for row in features.of_words(words, classification.label):
        scores = model.word_roles[[model.word_rows[name] for name in row if name in model.word_rows]].sum(0)
        roles.append(ROLES[int(np.argmax(scores))])
    phrases: dict[str, list[str]] = {role: [] for role in ROLES}
    for role, run in groupby(zip(roles, words, strict=True), key=lambda pair: pair[0]):
        phrases[role].append(features.bare(" ".join(word for _, word in run)))
    return replace(classification, subject=" ".join(phrases["subject"]), names=tuple(phrases["name"]))


def _unknown(reason: str) -> Classification:
    probabilities = {name: float(name == "unknown") for name in get_args(RouteType)}
    return Classification(Route(type="unknown", confidence=1, reason=reason), probabilities, "unknown")
