"""Reads the catalog. Only live revisions are returned, unless a method says otherwise."""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeVar, cast

from sqlalchemy import ColumnElement, and_, func, select, true

from rag_core.schemas import Document, TitlePage
from rag_core.storage.database import Database
from rag_core.storage.records import LiveRevision, OutlineEntry, Part, StoredPassage, address_of
from rag_core.storage.schema import changes, decisions, documents, embedded, passages, revisions

T = TypeVar("T")

_IS_LIVE = revisions.c.state == "live"
_DESCRIPTION = [documents.c[name] for name in ("source", "document_class", "title", "author", "year")]
_PASSAGES = (
    select(
        *(passages.c[name] for name in ("id", "position", "text", "heading", "page", "parts", "provision", "by_ocr")),
        revisions.c.kind,
        documents.c.origin,
        revisions.c.id.label("revision"),
        documents.c.id.label("document"),
        *_DESCRIPTION,
    )
    .select_from(passages.join(revisions).join(documents))
    .order_by(passages.c.id)
)
_IS_THERE = revisions.c.state.in_(["live", "replaced", "kept"])


class EarlierRevision(NamedTuple):
    """A revision that was read from a different file than its document's current one."""

    id: int
    document: int
    collection: str
    """The collection that its document was in when the revision was replaced."""


class CitedPassage(NamedTuple):
    passage: StoredPassage
    nearby: list[StoredPassage]
    state: str
    content_hash: str
    pages: int | None


class Catalog:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._remembered: dict[str, tuple[str, Any]] = {}

    def documents(self, embedder: str) -> list[Document]:
        progress = and_(embedded.c.revision_id == revisions.c.id, embedded.c.embedder == embedder)
        query = (
            select(
                documents.c.id,
                documents.c.collection,
                *_DESCRIPTION,
                *(revisions.c[name] for name in ("size", "pages", "notices", "report", "since", "kind")),
                documents.c.origin,
                revisions.c.title_page.label("read"),
                revisions.c.passage_count.label("passages"),
                func.coalesce(embedded.c.done, 0).label("embedded"),
            )
            .select_from(documents.join(revisions).outerjoin(embedded, progress))
            .where(_IS_LIVE)
            .order_by(documents.c.id)
        )
        return [
            Document(
                **row,
                document_id=f"d{row['id']}",
                added=datetime.fromtimestamp(row["since"], UTC),
                title_page=row["read"] or TitlePage(),
                address=address_of(row["origin"]),
            )
            for row in self._rows(query)
        ]

    def live_revisions(self, *, origin: str | None = None) -> list[LiveRevision]:
        if origin is not None:
            return self._live(origin)
        return list(self._unless_changed("documents", self._live))

    def binned_revisions(self) -> list[LiveRevision]:
        """Returns the revisions whose files have left a synced folder. Each is live again if its file comes back."""
        return list(self._unless_changed("documents", lambda: self._live(state="binned"), "binned"))

    def _live(self, origin: str | None = None, state: str = "live") -> list[LiveRevision]:
        query = select(
            revisions.c.id,
            documents.c.id.label("document"),
            documents.c.collection,
            documents.c.source,
            documents.c.title,
            *(documents.c[name] for name in ("origin", "document_class", "author", "year", "by_ocr", "lineage")),
            *(
                revisions.c[name]
                for name in ("content_hash", "version", "notices", "kind", "pages", "sheets", "report", "since")
            ),
            revisions.c.title_page,
        ).join_from(documents, revisions)
        query = query.where(revisions.c.state == state)
        if origin is not None:
            query = query.where(documents.c.origin == origin)
        return [LiveRevision(**row) for row in self._rows(query.order_by(documents.c.id))]

    def earlier_revisions(self, live: LiveRevision) -> list[EarlierRevision]:
        """Returns the document's earlier revisions whose file differs from the live one's, latest first."""
        return self._earlier(revisions.c.document_id == live.document, revisions.c.content_hash != live.content_hash)

    def revisions_left_in(self, collection: str) -> list[EarlierRevision]:
        return self._earlier(revisions.c.collection == collection)

    def _earlier(self, *conditions: ColumnElement[bool]) -> list[EarlierRevision]:
        query = select(revisions.c.id, revisions.c.document_id.label("document"), revisions.c.collection)
        query = query.where(revisions.c.state.in_(["replaced", "kept"]), *conditions).order_by(revisions.c.id.desc())
        return [EarlierRevision(**row) for row in self._rows(query)]

    def passages(self, ids: Iterable[int]) -> list[StoredPassage]:
        return self._passages(passages.c.id.in_(list(ids)))

    def passages_of(
        self, revision: int, start: int = 0, stop: int | None = None, *, even_if_replaced: bool = False
    ) -> list[StoredPassage]:
        """Returns a revision's passages from position `start` up to `stop`, in reading order."""
        conditions = [passages.c.revision_id == revision, passages.c.position >= start]
        if stop is not None:
            conditions.append(passages.c.position < stop)
        return self._passages(*conditions, state=_IS_THERE if even_if_replaced else _IS_LIVE)

    def outline_of(self, revision: int) -> list[OutlineEntry]:
        """Returns a revision's headings in reading order, without fetching its text."""
        columns = passages.c.heading, func.min(passages.c.page).label("page")
        query = select(*columns, func.sum(func.length(passages.c.text)).label("characters"))
        query = query.where(passages.c.revision_id == revision).group_by(passages.c.heading)
        return [OutlineEntry(**row) for row in self._rows(query.order_by(func.min(passages.c.position)))]

    def passages_in_any_state(self, revision: int) -> list[StoredPassage]:
        """Serves the library's own comparisons, which also look in the bin. No user is shown these passages."""
        return self._passages(passages.c.revision_id == revision, state=true())

    def cited(self, passage: int) -> CitedPassage | None:
        """Returns a passage with its neighbours, even if its revision has been replaced."""
        matches = self._passages(passages.c.id == passage, state=_IS_THERE)
        if not matches:
            return None
        cited = matches[0]
        columns = select(revisions.c.state, revisions.c.content_hash, revisions.c.pages)
        revision_rows = self._rows(columns.where(revisions.c.id == cited.revision))
        if not revision_rows:
            return None
        is_near = passages.c.position.between(cited.position - 2, cited.position + 2)
        nearby = self._passages(passages.c.revision_id == cited.revision, is_near, state=_IS_THERE)
        return CitedPassage(cited, nearby, **revision_rows[0])

    def collections_of_documents(self) -> dict[int, str]:
        """Maps each document's id to its collection. Erased documents count, since saved answers still quote them."""
        erased = select(decisions.c.document_id, decisions.c.collection).where(decisions.c.kind == "erased")
        query = erased.union(select(documents.c.id, documents.c.collection))
        return self._unless_changed(
            "documents", lambda: {row["document_id"]: row["collection"] for row in self._rows(query)}, "collections"
        )

    def has_leftovers(self) -> bool:
        """Says whether a writer is in the middle of adding or removing a revision, or died while doing so."""
        return bool(self._rows(select(revisions.c.id).where(revisions.c.state.in_(["pending", "removed"])).limit(1)))

    def all_passages(self) -> Iterator[list[StoredPassage]]:
        """Yields in batches every passage that belongs in the index.

        Passages in the bin belong there too, so that they can come back at once.
        """
        is_indexed = revisions.c.state.in_(["live", "binned"])
        last_id = 0
        while batch := self._passages(passages.c.id > last_id, limit=5000, state=is_indexed):
            yield batch
            last_id = batch[-1].id

    def vector_counts(self) -> tuple[dict[str, int], int]:
        """Returns how many passages have a vector from each embedder, and how many passages there are in all."""
        return self._unless_changed("vectors", self._count_vectors)

    def _count_vectors(self) -> tuple[dict[str, int], int]:
        done = select(embedded.c.embedder, func.sum(embedded.c.done)).join_from(embedded, revisions).where(_IS_LIVE)
        with self._database.transaction() as connection:
            counts = {name: int(count) for name, count in connection.execute(done.group_by(embedded.c.embedder))}
            return counts, connection.scalar(select(func.sum(revisions.c.passage_count)).where(_IS_LIVE)) or 0

    def passage_counts(self, embedder: str | None) -> dict[int, int]:
        """Counts each live revision's passages. Given an embedder, it counts only those that have its vector."""
        query = select(revisions.c.id, revisions.c.passage_count.label("done"))
        if embedder:
            query = (
                select(revisions.c.id, embedded.c.done)
                .join_from(embedded, revisions)
                .where(embedded.c.embedder == embedder)
            )
        return {row["id"]: row["done"] for row in self._rows(query.where(_IS_LIVE))}

    def without_vectors(self, embedder: str, limit: int) -> list[StoredPassage]:
        progress = and_(embedded.c.revision_id == revisions.c.id, embedded.c.embedder == embedder)
        done = func.coalesce(embedded.c.done, 0)
        unfinished = select(revisions.c.id, done.label("done")).select_from(revisions.outerjoin(embedded, progress))
        batch: list[StoredPassage] = []
        for row in self._rows(unfinished.where(_IS_LIVE, done < revisions.c.passage_count).limit(limit)):
            batch += self.passages_of(row["id"], row["done"], row["done"] + limit - len(batch))
            if len(batch) >= limit:
                break
        return batch

    def _passages(
        self, *conditions: ColumnElement[bool], limit: int | None = None, state: ColumnElement[bool] = _IS_LIVE
    ) -> list[StoredPassage]:
        rows = self._rows(_PASSAGES.where(state, *conditions).limit(limit))
        return [StoredPassage(parts=tuple(Part(*part) for part in row.pop("parts")), **row) for row in rows]

    def _unless_changed(self, subject: str, read: Callable[[], T], name: str = "") -> T:
        """Calls `read` only if the stamp of `subject` has changed since its result was cached.

        Every question needs these results, and reading them takes time in proportion to the size of the library. `name`
        tells apart several results that depend on one subject.
        """
        [row] = self._rows(select(changes.c.stamp).where(changes.c.subject == subject))
        stamp, value = self._remembered.get(name or subject, (None, None))
        if stamp != row["stamp"]:
            value = read()
            self._remembered[name or subject] = row["stamp"], value
        return cast(T, value)

    def _rows(self, query: Any) -> list[dict[str, Any]]:
        with self._database.transaction() as connection:
            return [dict(row) for row in connection.execute(query).mappings()]
