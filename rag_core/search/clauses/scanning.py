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
"""Terms, and pairs of them."""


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
    """Its words narrow the document to a few sentences, whose meaning is then compared. Raises `ModelError`."""
    document = _read(text)
    by_words = [(sentence, _by_words(sentence, kind, document.rarity)) for sentence in document.sentences]
    by_words.sort(key=lambda pair: -pair[1]["wording"] - pair[1]["own_words"] - 0.1 * pair[1]["title_words"])
    shortlist = by_words[:_SHORTLIST]
    hits: dict[int, Hit] = {}
    found = []
    for (candidate, signals), meaning in zip(
        shortlist, _by_meaning([sentence for sentence, _ in shortlist], kind, embedder), strict=True
    ):
        hit = hits.setdefault(candidate.unit.passage.id, unscored_hit(candidate.unit.passage))
        found.append(Candidate(candidate.unit, hit, {**signals, **meaning}))
    ranked = with_chances(found, weights)
    rest = {
        sentence.unit.passage.id: sentence.unit.passage
        for sentence, _ in by_words
        if sentence.unit.passage.id not in hits
    }
    in_order = [*dict.fromkeys(sentence.hit for sentence in ranked), *map(unscored_hit, list(rest.values())[:20])]
    for hit in in_order:
        hit.chance = sum(sentence.chance for sentence in ranked if sentence.hit is hit) or None
    return Results(query, in_order, [], {}, embedder, ranked)


def with_chances(found: list[Candidate], weights: Signals) -> list[Candidate]:
    scores = [linear_score(sentence.signals, weights) for sentence in found]
    odds = [math.exp(score - max(scores)) for score in scores]
    ranked = (
        Candidate(sentence.unit, sentence.hit, {**sentence.signals, "score": score}, own / sum(odds))
        for sentence, score, own in zip(found, scores, odds, strict=True)
    )
    return sorted(ranked, key=lambda sentence: -sentence.chance)


@lru_cache(maxsize=64)
def _read(text: DocumentText) -> _Document:
    """A clause's title is its heading, or the few words that open its paragraph."""
    sentences, run_in, heading = [], "", ""
    for unit in (unit for passage in text.passages() for unit in quotable(passage)):
        opens = unit.opens_part and not unit.part.is_overflow
        found = _RUN_IN_TITLE.match(unit.passage.text, unit.part.start) if opens else None
        if found or unit.heading != heading or (opens and unit.kind == "paragraph" and unit.text[0].isdigit()):
            run_in, heading = found[1] if found else "", unit.heading
        if weight(unit.text) >= _SHORTEST or not found:
            title = run_in or heading.rpartition(" > ")[2]
            sentences.append(_Sentence(unit, title, _features(unit.standing_alone + unit.standing[600:])))
    counts = Counter(feature for sentence in sentences for feature in sentence.features)
    return _Document(sentences, {feature: math.log((len(sentences) + 20) / count) for feature, count in counts.items()})


@lru_cache(maxsize=2048)
def _features(text: str) -> Features:
    own = [term for term in terms(text.lower()) if not term[0].isdigit()]
    return frozenset([*own, *(f"{a} {b}" for a, b in pairwise(own))])


@cache
def _specificity() -> dict[str, float]:
    """High for a word that few kinds of clause use."""
    counts = Counter(
        feature for kind in every_kind() for feature in _features(" . ".join([*kind.clauses, *kind.unlike]))
    )
    return {feature: math.log(len(every_kind()) / count) / (1 + (" " in feature)) for feature, count in counts.items()}


@cache
def _worth_of(model: str) -> float:
    return sum(_specificity()[feature] for feature in _features(model))


def _by_words(sentence: _Sentence, kind: ClauseKind, rarity: dict[str, float]) -> dict[str, float]:
    worth = _specificity()

    def held(model: str) -> float:
        return sum(worth[each] for each in _features(model) & sentence.features) / _worth_of(model)

    own = _features(" . ".join(kind.clauses)) & sentence.features
    wording, title = max(map(held, kind.clauses)), _features(" ".join(kind.titles))
    return {
        "wording": wording,
        "other_wording": max(map(held, kind.unlike), default=0),
        "own_words": math.log1p(sum(worth[each] * rarity[each] for each in own) / 20) / 3,
        "title_words": bool(title & _features(sentence.title)),
        "named": bool(title & sentence.features),
        "length": math.log(weight(sentence.unit.text) + 10),
    }


def _by_meaning(sentences: list[_Sentence], kind: ClauseKind, embedder: Embedder) -> list[dict[str, float]]:
    if not sentences:
        return []
    texts = [sentence.unit.standing_alone for sentence in sentences]
    vectors = embedder.embed_sentences([text.capitalize() if text.isupper() else text for text in texts])
    titles = embedder.embed_sentences([sentence.title.capitalize() or "-" for sentence in sentences])

    def nearest(these: Vectors, texts: Sequence[str]) -> list[float]:
        cosines = (these @ embedder.embed_sentences(texts).T).max(1) if texts else np.zeros(len(these))
        return [max(0, embedder.closeness(float(cosine))) for cosine in cosines]

    centre = embedder.embed_sentences(kind.clauses).mean(0)
    like, unlike = nearest(vectors, kind.clauses), nearest(vectors, kind.unlike)
    return [
        {
            "centrality": embedder.closeness(float(vectors[n] @ centre / np.linalg.norm(centre))),
            "contrast": like[n] - unlike[n] if kind.unlike else 0.1,
            "title_closeness": title,
            "relevance": like[n],
            "coverage": 0,
        }
        for n, title in enumerate(nearest(titles, kind.titles))
    ]
