"""`read`: a document, some of its pages, or what it has on a subject, in order."""

from collections.abc import Container, Set
from dataclasses import dataclass

from rag_core.library.corpus import Corpus
from rag_core.library.tools import tool
from rag_core.storage.records import LiveRevision, StoredPassage
from rag_core.text.normalising import numbers
from rag_core.text.terms import terms


@dataclass(frozen=True)
class PassagesRead:
    document: LiveRevision
    sources: list[StoredPassage]
    total: int
    """How many passages were looked through."""

    @property
    def subject(self) -> str:
        return self.document.source


@tool
def read(
    corpus: Corpus,
    document: LiveRevision,
    *,
    pages: Container[int] | None = None,
    section: Set[str] = frozenset(),
    positions: range | None = None,
) -> PassagesRead:
    """Returns a document's passages in order.

    `section` has the search terms of a heading or a subject. `positions` count passages from 0.
    """
    text = corpus.text_of(document.id)
    whole = text.passages(positions.start, positions.stop) if positions else text.passages()
    passages = [passage for passage in whole if pages is None or passage.page in pages]
    return PassagesRead(document, on_subject(passages, section) if section else passages, len(whole))


def on_subject(passages: list[StoredPassage], subject: Set[str]) -> list[StoredPassage]:
    """Returns the passages under a heading that names the subject, or else those that have most of its terms."""
    figures = numbers(" ".join(subject))

    def has_most(text: str) -> bool:
        return len(subject & set(terms(text))) > len(subject) / 2

    def is_under_it(passage: StoredPassage) -> bool:
        return any(figures <= numbers(title) and has_most(title) for title in passage.heading.split(" > "))

    return list(filter(is_under_it, passages)) or [passage for passage in passages if has_most(passage.with_heading)]
