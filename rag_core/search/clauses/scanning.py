"""Looks through all of one document for a kind of clause, sentence by sentence."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np

from rag_core.library.corpus import DocumentText
from rag_core.models.embedder import Embedder
from rag_core.models.vectors import Vectors
from rag_core.models.weights import Signals, linear_score
from rag_core.search.candidates import unscored_hit
from rag_core.search.clauses.kinds import ClauseKind, every_kind
from rag_core.search.hits import Hit
from rag_core.search.hybrid import Results
from rag_core.search.query import Query
from rag_core.search.sentences import Candidate
from rag_core.search.units import Unit, quotable
from rag_core.text.normalising import weight
from rag_core.text.terms import terms

_RUN_IN_TITLE = re.compile(
    r"[\W\d]*(?:\(\w\) )?((?:[A-Z][\w/'’-]*[,;]? (?:(?:of|and|for|to|on|&) )?){0,6}[A-Z][\w-]+)[.:](?: |$)"
)
_SHORTLIST = 16
_SHORTEST = 35

Features = frozenset[str]
"""A text's features are its terms and its pairs of adjacent terms."""


@dataclass(frozen=True)
class _Sentence:
    unit: Unit
    title: str
    features: Features


@dataclass(frozen=True)
class _Document:
    sentences: list[_Sentence]
    rarity: dict[str, float]


def search_for_clause(
    kind: ClauseKind, query: Query, text: DocumentText, embedder: Embedder, weights: Signals
) -> Results:
    """Shortlists the document's sentences by their words, and then compares their meaning with the kind's clauses.

    It may raise `ModelError`.
    """
    document = _read(text)
    by_words = [(sentence, _by_words(sentence, kind, document.rarity)) for sentence in document.sentences]
    by_words.sort(key=lambda pair: -pair[1]["wording"] - pair[1]["own_words"] - 0.1 * pair[1]["title_words"])
    shortlist = by_words[:_SHORTLIST]
    hits: dict[int, Hit] = {}
    candidates = []
    by_meaning = _by_meaning([sentence for sentence, _ in shortlist], kind, embedder)
    for (shortlisted, word_signals), meaning_signals in zip(shortlist, by_meaning, strict=True):
        unit = shortlisted.unit
        hit = hits.setdefault(unit.passage.id, unscored_hit(unit.passage))
        candidates.append(Candidate(unit, hit, {**word_signals, **meaning_signals}))
    ranked = with_chances(candidates, weights)
    other_passages = {
        sentence.unit.passage.id: sentence.unit.passage
        for sentence, _ in by_words
        if sentence.unit.passage.id not in hits
    }
    in_order = [
        *dict.fromkeys(sentence.hit for sentence in ranked),
        *map(unscored_hit, list(other_passages.values())[:20]),
    ]
    for hit in in_order:
        hit.chance = sum(sentence.chance for sentence in ranked if sentence.hit is hit) or None
    return Results(query, in_order, [], {}, embedder, ranked)


def with_chances(found: list[Candidate], weights: Signals) -> list[Candidate]:
    scores = [linear_score(sentence.signals, weights) for sentence in found]
    odds = [math.exp(score - max(scores)) for score in scores]
    ranked = (
        Candidate(sentence.unit, sentence.hit, {**sentence.signals, "score": score}, sentence_odds / sum(odds))
        for sentence, score, sentence_odds in zip(found, scores, odds, strict=True)
    )
    return sorted(ranked, key=lambda sentence: -sentence.chance)


@lru_cache(maxsize=64)
def _read(text: DocumentText) -> _Document:
    """Splits a document into sentences, each with its features and its clause's title.

    A clause's title is its heading, or the few words that open its paragraph (a run-in title).
    """
    sentences = []
    run_in = heading = ""
    for unit in (unit for passage in text.passages() for unit in quotable(passage)):
        opens = unit.opens_part and not unit.part.is_overflow
        title_match = _RUN_IN_TITLE.match(unit.passage.text, unit.part.start) if opens else None
        if title_match or unit.heading != heading or (opens and unit.kind == "paragraph" and unit.text[0].isdigit()):
            run_in = title_match[1] if title_match else ""
            heading = unit.heading
        if weight(unit.text) >= _SHORTEST or not title_match:
            title = run_in or heading.rpartition(" > ")[2]
            sentences.append(_Sentence(unit, title, _features(unit.standing_alone + unit.standing[600:])))
    counts = Counter(feature for sentence in sentences for feature in sentence.features)
    return _Document(sentences, {feature: math.log((len(sentences) + 20) / count) for feature, count in counts.items()})


@lru_cache(maxsize=2048)
def _features(text: str) -> Features:
    word_terms = [term for term in terms(text.lower()) if not term[0].isdigit()]
    return frozenset([*word_terms, *(f"{first} {second}" for first, second in pairwise(word_terms))])


@cache
def _specificity() -> dict[str, float]:
    """Returns a weight for each feature, which is high if few kinds of clause use it. A pair of terms counts half."""
    counts = Counter(
        feature for kind in every_kind() for feature in _features(" . ".join([*kind.clauses, *kind.unlike]))
    )
    return {
        feature: math.log(len(every_kind()) / count) / (2 if " " in feature else 1) for feature, count in counts.items()
    }


@cache
def _worth_of(model_clause: str) -> float:
    return sum(_specificity()[feature] for feature in _features(model_clause))


def _by_words(sentence: _Sentence, kind: ClauseKind, rarity: dict[str, float]) -> dict[str, float]:
    worth = _specificity()

    def share_of(model_clause: str) -> float:
        return sum(worth[feature] for feature in _features(model_clause) & sentence.features) / _worth_of(model_clause)

    shared = _features(" . ".join(kind.clauses)) & sentence.features
    title_features = _features(" ".join(kind.titles))
    return {
        "wording": max(map(share_of, kind.clauses)),
        "other_wording": max(map(share_of, kind.unlike), default=0),
        "own_words": math.log1p(sum(worth[feature] * rarity[feature] for feature in shared) / 20) / 3,
        "title_words": bool(title_features & _features(sentence.title)),
        "named": bool(title_features & sentence.features),
        "length": math.log(weight(sentence.unit.text) + 10),
    }


def _by_meaning(sentences: list[_Sentence], kind: ClauseKind, embedder: Embedder) -> list[dict[str, float]]:
    if not sentences:
        return []
    texts = [sentence.unit.standing_alone for sentence in sentences]
    vectors = embedder.embed_sentences([text.capitalize() if text.isupper() else text for text in texts])
    titles = embedder.embed_sentences([sentence.title.capitalize() or "-" for sentence in sentences])

    def nearest(rows: Vectors, examples: Sequence[str]) -> list[float]:
        cosines = (rows @ embedder.embed_sentences(examples).T).max(1) if examples else np.zeros(len(rows))
        return [max(0, embedder.closeness(float(cosine))) for cosine in cosines]

    centre = embedder.embed_sentences(kind.clauses).mean(0)
    like, unlike = nearest(vectors, kind.clauses), nearest(vectors, kind.unlike)
    return [
        {
            "centrality": embedder.closeness(float(vectors[n] @ centre / np.linalg.norm(centre))),
            "contrast": like[n] - unlike[n] if kind.unlike else 0.1,
            "title_closeness": title_closeness,
            "relevance": like[n],
            "coverage": 0,
        }
        for n, title_closeness in enumerate(nearest(titles, kind.titles))
    ]
