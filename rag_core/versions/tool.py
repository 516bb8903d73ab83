"""`changes`: what differs between two revisions."""

from dataclasses import dataclass
from typing import ClassVar

from pydantic import Field

from rag_core.library.comparing.changes import FoundChange
from rag_core.library.corpus import Corpus
from rag_core.library.tools import ModelTool, ToolOutput, tool
from rag_core.messages import say
from rag_core.schemas import Change
from rag_core.search.naming import the_document
from rag_core.storage.records import DerivedSource, LiveRevision, StoredPassage

_CHANGES_A_SOURCE = 3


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


class ChangesCall(ModelTool):
    """Lists what differs between two versions of a document, with what matters most first."""

    name: ClassVar[str] = "changes"
    new: str = Field(description="The newer one's file name.")
    old: str = Field("", description="Leave out for the file that it replaced.")

    @classmethod
    def is_useful(cls, corpus: Corpus) -> bool:
        documents = corpus.documents
        return len(documents) > 1 or any(map(corpus.revision_before, documents))

    @classmethod
    def describe(cls, document: LiveRevision, corpus: Corpus) -> str:
        for family in corpus.families:
            if document in family.members:
                names = ", ".join(member.source for member in family.members)
                return f"Versions, {'oldest first' if family.is_ordered else 'in unknown order'}: {names}."
        return ""

    def in_words(self) -> str:
        return say("tools.comparing", name=self.new)

    def run(self, corpus: Corpus) -> ToolOutput:
        new = the_document(corpus, self.new)
        if self.old:
            old = the_document(corpus, self.old)
        elif before := corpus.revision_before(new):
            old = new._replace(id=before)
        else:
            return ToolOutput(note="It has no earlier file to compare with. Name the older document.")
        differences = changes(corpus, Pair(old.id, old.source if self.old else None, new))
        lines = [_as_line(found.change) for found in differences.changes]
        heading = f"Changes from {old.source if self.old else 'the replaced file'} to {new.source}: {len(lines)}."
        texts = ["\n".join(lines[n : n + _CHANGES_A_SOURCE]) for n in range(0, len(lines), _CHANGES_A_SOURCE)]
        what = say("tools.changes")
        return ToolOutput([DerivedSource.of([old, new], what, text) for text in [heading, *texts]])


def _as_line(change: Change) -> str:
    place = f" under “{change.heading.rpartition(' > ')[2]}”" if change.heading else ""
    place += f", in a table of {', '.join(change.columns)}" if change.columns else ""
    if change.kind == "changed":
        return f"Changed{place}. Was: {change.old} Now: {change.new}"
    return f"{change.kind.capitalize()}{place}: {change.new or change.old}"
