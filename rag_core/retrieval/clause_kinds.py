"""Kinds of clause, from clause_kinds.toml, and the one that a question asks for.

People ask "can we walk away?" and drafters write "terminate for convenience". No word is shared, so a known kind is
looked for by its likeness to model clauses.
"""

import tomllib
from functools import cache, cached_property, lru_cache
from pathlib import Path

from rag_core.messages import Language
from rag_core.models.embedder import Embedder
from rag_core.schemas.documents import Frozen
from rag_core.text.language import language_of
from rag_core.text.terms import terms, word_terms, words

_ASKS_THE_SAME = 0.68
"""Closeness to one of its wordings, with what its words add."""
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
    unlike: list[str] = []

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


@lru_cache(maxsize=256)
def kind_asked(question: str, embedder: Embedder) -> ClauseKind | None:
    """Raises `ModelError`."""
    own = [found for word in words(question) if (found := set(word_terms(word))) and not found <= _OF_ANY_QUESTION]

    def share_in(known: frozenset[str]) -> float:
        return sum(not found.isdisjoint(known) for found in own) / len(own) if own else 1

    if any(map(str.isdigit, question)) or len(own) > _MOST_WORDS:
        return None
    [asked], scores = embedder.embed_sentences([question]), {}
    for kind in every_kind():
        ways = [each for each in kind.ways_to_ask if language_of(each) == language_of(question)] or kind.ways_to_ask
        closeness = embedder.closeness(float((embedder.embed_sentences(ways) @ asked).max()))
        scores[kind] = closeness + _WORD_WORTH * (share_in(kind.asking_terms) + share_in(kind.every_term)) / 2
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] >= _ASKS_THE_SAME else None
