"""`changes`: what differs between two revisions."""

from dataclasses import dataclass

from rag_core.library.comparing.changes import FoundChange
from rag_core.library.corpus import Corpus
from rag_core.library.tools import tool
from rag_core.storage.records import LiveRevision, StoredPassage


@dataclass(frozen=True)
class Pair:
    old: int
    old_name: str | None
    """It is None if the old revision is the file that the new one replaced."""
    new: LiveRevision
    is_ordered: bool = True


@dataclass(frozen=True)
class Differences:
    subject: str
    changes: list[FoundChange]

    @property
    def sources(self) -> list[StoredPassage]:
        statements = (statement for change in self.changes for statement in (*change.edit.old, *change.edit.new))
        return list(dict.fromkeys(quote.passage for statement in statements for quote in statement.quotes))


@tool
def changes(corpus: Corpus, pair: Pair) -> Differences:
    subject = " → ".join(filter(None, [pair.old_name, pair.new.source]))
    return Differences(subject, corpus.changes_between(pair.old, pair.new.id))
