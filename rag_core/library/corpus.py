"""`Corpus`: a read-only view of the library for one question, limited to the asker's rights and scope.

Steps, tools and features get a `Corpus`, and never the `Library` or its store.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import TypeVar

from rag_core.errors import DocumentNotFoundError, StorageError
from rag_core.library import evidence
from rag_core.library.answer_log import AnswerLog
from rag_core.library.comparing.changes import FoundChange, changes_between
from rag_core.library.comparing.families import Family, families_in
from rag_core.library.reference_graph import Graph
from rag_core.library.rights import Rights
from rag_core.library.upkeep import mending, restore_index, table_file
from rag_core.messages import say
from rag_core.models.embedder import Embedder
from rag_core.models.local_models import LocalModels
from rag_core.models.vectors import Vectors
from rag_core.settings import Settings
from rag_core.storage.catalog import Catalog
from rag_core.storage.records import LiveRevision, OutlineEntry, Sheet, StoredPassage
from rag_core.storage.store import Store
from rag_core.storage.tables import TableFile

T = TypeVar("T")


@dataclass(frozen=True)
class DocumentText:
    """One revision's passages. A revision never changes, so this object can serve as a cache key."""

    _catalog: Catalog
    revision: int

    def passages(self, start: int = 0, stop: int | None = None) -> list[StoredPassage]:
        """Returns the passages from position `start` up to `stop`, in reading order."""
        return self._catalog.passages_of(self.revision, start, stop)

    def outline(self) -> list[OutlineEntry]:
        return list(_outline_of(self))

    def length(self) -> int:
        """Returns the number of characters."""
        return sum(entry.characters for entry in self.outline())


@lru_cache(256)
def _outline_of(text: DocumentText) -> tuple[OutlineEntry, ...]:
    return tuple(text._catalog.outline_of(text.revision))


@dataclass(frozen=True, eq=False)
class Corpus:
    _store: Store
    _rights: Rights
    settings: Settings
    models: LocalModels
    readable: Mapping[int, LiveRevision]
    """Every document that the asker may know of, in scope or not, by revision."""
    documents: list[LiveRevision]
    """The documents in scope."""
    is_selection: bool = False
    """True if the asker chose the documents in scope one by one."""
    log: AnswerLog = field(default_factory=AnswerLog)

    def only(self, revisions: Iterable[int]) -> "Corpus":
        """Gives a view with these documents in scope. Those that the asker may not read are left out."""
        documents = [self.readable[revision] for revision in dict.fromkeys(revisions) if revision in self.readable]
        return replace(self, documents=documents)

    def without(self, revisions: Collection[int]) -> "Corpus":
        """Gives a view in which these documents do not exist."""
        readable = {revision: document for revision, document in self.readable.items() if revision not in revisions}
        return replace(self, readable=readable).only(self.revisions) if revisions else self

    def sealed(self) -> "Corpus":
        """Gives a view in which nothing outside the scope exists. A language model's tools get such a view."""
        return replace(self, readable={document.id: document for document in self.documents})

    @cached_property
    def revisions(self) -> list[int]:
        return [document.id for document in self.documents]

    @cached_property
    def kinds(self) -> set[str]:
        """The kinds of document in scope: `act` if one has numbered provisions, and `case` if one is a judgment."""
        return {document.kind for document in self.documents if document.kind}

    @property
    def query_embedder(self) -> Embedder | None:
        """The embedder for questions, or None if the settings ask for keyword search alone."""
        return None if self.settings.search == "keyword" else self.models.embedder

    def text_of(self, revision: int) -> DocumentText:
        if revision not in self.readable:
            raise DocumentNotFoundError(say("library.passage_removed"))
        return DocumentText(self._store.catalog, revision)

    def table_file(self, document: LiveRevision, sheet: Sheet) -> TableFile:
        return table_file(self._store, self.readable[document.id], sheet)

    def passages(self, ids: Iterable[int]) -> list[StoredPassage]:
        return [passage for passage in self._store.catalog.passages(ids) if passage.revision in self.readable]

    def passages_near(self, passage: StoredPassage, before: int, after: int) -> list[StoredPassage]:
        """Gives the passage together with up to `before` passages before it and `after` passages after it."""
        return self.text_of(passage.revision).passages(passage.position - before, passage.position + after + 1)

    def picture_of(self, document: LiveRevision, page: int) -> bytes | None:
        """Draws a page as a JPEG. Gives None for a file that has no pages to draw."""
        return evidence.picture_of(self._store, self.readable[document.id], page)

    @cached_property
    def graph(self) -> Graph:
        """The provisions and their mentions. It raises `StorageError` if they cannot be read."""
        return Graph(self._store, self.readable)

    @cached_property
    def families(self) -> list[Family]:
        """The groups of documents in scope that are versions of one another."""
        return families_in(self.documents, self._store.catalog)

    def revision_before(self, document: LiveRevision) -> int | None:
        """Gives the revision of the file that a document replaced, if the asker may see it."""
        return next((revision.id for revision in evidence.earlier(self._store, self._rights, document)), None)

    def changes_between(self, old: int, new: int) -> list[FoundChange]:
        if new not in self.readable or (old not in self.readable and old != self.revision_before(self.readable[new])):
            raise DocumentNotFoundError(say("library.passage_removed"))
        return changes_between(self._store.catalog, old, new)

    def restore_index(self) -> None:
        """Rebuilds the keyword index if it was lost. The index is only a copy of what the catalog holds."""
        restore_index(self._store)

    def keyword_scores(self, terms: Mapping[str, float], limit: int, *, edits: int = 0) -> dict[int, float]:
        """Gives the BM25 scores of the best passages in scope, by id, best first."""
        store = self._store
        return mending(store, lambda: store.index.search_keywords(terms, self.revisions, limit, edits=edits))

    def nearest(self, embedder: str, target: Vectors, limit: int) -> list[int]:
        """Gives the ids of the passages in scope whose vectors are nearest, best first."""
        return self._from_vectors(
            embedder, lambda: list(self._store.index.search_vectors(embedder, target, self.revisions, limit))
        )

    def vectors_of(self, embedder: str, passages: list[int]) -> dict[int, Vectors]:
        return self._from_vectors(embedder, lambda: self._store.index.vectors_by(embedder, "passage", passages))

    def serving_embedder(self) -> str | None:
        """Gives the key of the embedder with the most vectors: after a change, the old one until the new catches up."""
        counts, _ = self._store.catalog.vector_counts()
        key = max([self.models.embedder.key, *counts], key=lambda key: counts.get(key, 0))
        return key if counts.get(key) else None

    def missing_vectors(self, embedder: str | None) -> tuple[int, int]:
        """Gives how many passages in scope lack a vector and, if any do, how many there are."""
        catalog = self._store.catalog
        counts, total = catalog.vector_counts()
        if counts.get(embedder or "", 0) >= total:
            return 0, 0
        embedded_counts = catalog.passage_counts(embedder) if embedder else {}
        passage_counts = catalog.passage_counts(None)
        in_scope = sum(passage_counts.get(revision, 0) for revision in self.revisions)
        embedded = sum(embedded_counts.get(revision, 0) for revision in self.revisions)
        return in_scope - embedded, in_scope

    def check_reachable(self) -> None:
        self._store.files.check_reachable()

    def _from_vectors(self, embedder: str, read: Callable[[], T]) -> T:
        def checked() -> T:
            if not self._store.index.has_vectors(embedder):  # A repair has just dropped the vectors.
                raise StorageError(say("answers.vectors_damaged"))
            return read()

        return mending(self._store, checked)
