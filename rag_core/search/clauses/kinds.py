"""Kinds of clause, from kinds.toml, and the one that a question asks for.

People ask "can we walk away?" and drafters write "terminate for convenience". No word is shared, so a known kind is
looked for by its likeness to model clauses.
"""

import re
import tomllib
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from rag_core.messages import Language
from rag_core.models.embedder import Embedder
from rag_core.schemas.documents import Frozen
from rag_core.text.language import language_of
from rag_core.text.terms import terms, word_terms, words

_PLAINLY, _LIKELY, _PERHAPS = 0.85, 0.72, 0.62
"""These are thresholds on a kind's score: the question's closeness to one of its wordings, plus shared words."""
_CLEAR_LEAD = 0.08
_GENRES = {
    "contract": r"\b(?:agreement|contract|lease|terms of \w+|terms and conditions|nda|licen[cs]e)\b|계약서?\b|약관",
    "lease": r"\b(?:lease|tenancy|rental agreement)\b|임대차 ?계약",
    "policy": r"(?<!privacy )\bpolicy\b|규정\b|지침\b",
}
_OPENING = 1200
_WORD_WORTH = 0.3
_MOST_WORDS = 8
"""A longer question, or one with a figure, is about something particular."""
_OF_ANY_QUESTION = frozenset(
    terms(
        "agreement contract lease document deal clause provision section term party side either anyone any one other "
        "say state mention include contain have need allow permit require must may get long much not no there each "
        "계약 계약서 조항 조건 규정 내용 문서 있나요 없나요 되나요 가능"
    )
)


class ClauseKind(Frozen):
    name: str
    found_in: str
    titles: list[str]
    question: dict[Language, str]
    wordings: list[str]
    clauses: list[str]
    unlike: tuple[str, ...] = ()
    gist: tuple[str, ...] = ()
    """The kinds of particular, such as a date, that make the clause's short answer."""

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def ways_to_ask(self) -> list[str]:
        return [*self.question.values(), *self.wordings, *self.titles]

    @cached_property
    def asking_terms(self) -> frozenset[str]:
        return frozenset(terms(" ".join(self.ways_to_ask)))

    @cached_property
    def every_term(self) -> frozenset[str]:
        return self.asking_terms | frozenset(terms(" ".join(self.clauses)))


@cache
def every_kind() -> list[ClauseKind]:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return [ClauseKind(name=name, **entry) for name, entry in entries.items()]


class KindAsked(NamedTuple):
    kind: ClauseKind
    is_plain: bool
    """The question is one of the kind's usual wordings, so no other search is needed."""
    is_likely: bool


def genres_of(name: str, opening: str) -> frozenset[str]:
    """Returns the genres of a document, going by what it calls itself. A statute on leases is not a lease."""
    if re.search(r"법\b|법률|\bAct\b|(?i:privacy policy)|처리방침", f"{name} {opening[:80]}"):
        return frozenset()
    spaced_name = re.sub(r"[-_]", " ", name)
    genres = set()
    for genre, pattern in _GENRES.items():
        length = _OPENING if genre == "contract" else 200
        if re.search(pattern, f"{spaced_name} {opening[:length]}", re.I):
            genres.add(genre)
    return frozenset(genres)


@lru_cache(maxsize=256)
def kind_asked(question: str, genres: frozenset[str], embedder: Embedder) -> KindAsked | None:
    """Returns the kind of clause that the question asks for, if any. It may raise `ModelError`."""
    terms_by_word = [set(word_terms(word)) for word in words(question)]
    telling_words = [word for word in terms_by_word if word and not word <= _OF_ANY_QUESTION]

    def share_in(known: frozenset[str]) -> float:
        if not telling_words:
            return 1
        return sum(not word.isdisjoint(known) for word in telling_words) / len(telling_words)

    if any(map(str.isdigit, question)) or len(telling_words) > _MOST_WORDS or not genres:
        return None
    [question_vector] = embedder.embed_sentences([question])
    scores: dict[ClauseKind, float] = {}
    for kind in every_kind():
        if kind.found_in not in genres:
            continue
        ways = [way for way in kind.ways_to_ask if language_of(way) == language_of(question)] or kind.ways_to_ask
        closeness = embedder.closeness(float((embedder.embed_sentences(ways) @ question_vector).max()))
        scores[kind] = closeness + _WORD_WORTH * (share_in(kind.asking_terms) + share_in(kind.every_term)) / 2
    best, second = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    is_likely = scores[best] >= _LIKELY and scores[best] - scores[second] >= _CLEAR_LEAD
    is_plain = is_likely and scores[best] >= _PLAINLY
    return KindAsked(best, is_plain, is_likely) if scores[best] >= _PERHAPS else None
