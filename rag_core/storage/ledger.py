"""Changes the catalog. Each method is one transaction, and its caller holds the writer's lock."""

import secrets
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, delete, exists, insert, null, or_, select, update

from rag_core.storage import decisions
from rag_core.storage.database import Database
from rag_core.storage.records import Parsed, StoredPassage
from rag_core.storage.schema import (
    changes,
    documents,
    embedded,
    exchange_sources,
    folders,
    jobs,
    mentions,
    passages,
    provisions,
    review_cells,
    revisions,
    sections,
)
from rag_core.storage.unused_originals import note_unused

Details = Mapping[str, object]
"""Values for some of the columns of a document's row."""


@dataclass(frozen=True)
class NewRevision:
    origin: str
    collection: str
    source: str
    content_hash: str
    size: int
    version: str
    parsed: Parsed


class Pending(NamedTuple):
    document: int
    revision: int
    passages: list[int]


class Dead(NamedTuple):
    id: int
    state: str
    document: int
    is_needed: bool


class Ledger:
    def __init__(self, database: Database) -> None:
        self._database = database

    def register(self, batch: Sequence[NewRevision]) -> list[Pending]:
        """Stores the revisions and their passages, unseen by any reader until `make_live`."""
        with self._database.transaction(write=True) as connection:
            return [_register(connection, new) for new in batch]

    def make_live(self, batch: Sequence[Pending], details: Details, uploaded: Iterable[int] = ()) -> None:
        """Makes pending revisions live, in place of their documents' live ones.

        `uploaded` lists the documents whose new version did not come from their own file.
        """
        with self._changing("documents", "vectors") as connection:
            for document in uploaded:
                decisions.record(connection, document, "replaced")
            for pending in batch:
                old = (revisions.c.document_id == pending.document) & (revisions.c.state == "live")
                collection = select(documents.c.collection).where(documents.c.id == pending.document).scalar_subquery()
                connection.execute(
                    update(revisions).where(old).values(state="replaced", since=time.time(), collection=collection)
                )
                connection.execute(update(revisions).where(revisions.c.id == pending.revision).values(state="live"))
                _describe(connection, pending.document, details)

    def describe(self, document: int, details: Details) -> None:
        with self._changing("documents") as connection:
            _describe(connection, document, details)

    def move(self, document: int, collection: str, details: Details) -> None:
        """Moves a document at a person's request. Its earlier revisions stay in the old collection."""
        with self._changing("documents") as connection:
            decisions.record(connection, document, "moved")
            _move(connection, document, collection)
            _describe(connection, document, details)

    def move_folder(self, path: str, collection: str, document_ids: Iterable[int]) -> None:
        """Moves a folder to another collection, together with the given documents from it."""
        with self._changing("documents") as connection:
            connection.execute(update(folders).where(folders.c.path == path).values(collection=collection))
            for document in document_ids:
                _move(connection, document, collection)

    def rename(self, old_hash: str, origin: str, source: str, document_ids: Iterable[int]) -> None:
        """Gives a renamed file's new name to its documents, and to any decisions about the file."""
        with self._changing("documents") as connection:
            decisions.follow_rename(connection, old_hash, origin)
            for document in document_ids:
                _describe(connection, document, {"origin": origin, "source": source})

    def mark_removed(self, document_ids: Iterable[int], *, by_folder: bool = False) -> None:
        with self._changing("documents", "vectors") as connection:
            for document in document_ids:
                decisions.record(connection, document, "erased", by_folder=by_folder)
                update_revisions = update(revisions).where(revisions.c.document_id == document)
                connection.execute(update_revisions.values(state="removed"))

    def mark_earlier_removed(self, revision_ids: Iterable[int]) -> None:
        """Marks earlier revisions as removed. Their documents stay."""
        with self._database.transaction(write=True) as connection:
            for revision in revision_ids:
                connection.execute(update(revisions).where(revisions.c.id == revision).values(state="removed"))

    def put_in_bin(self, revision_ids: Iterable[int]) -> None:
        """Moves revisions to the bin. They stay in the index, but a search finds only live revisions."""
        self._change_state(revision_ids, "live", "binned")

    def take_from_bin(self, revision_ids: Iterable[int]) -> None:
        self._change_state(revision_ids, "binned", "live")

    def dead_revisions(self, replaced_before: float) -> list[Dead]:
        """Returns the revisions to sweep away: expired, pending or removed ones, and kept ones that nothing needs.

        A revision is needed while an answer cites it, while it is the version before its document's current file, or
        while it is a reading of that file which a review rests on.
        Under the writer's lock, a pending revision can only be one that a crashed writer left.
        """
        expired = (revisions.c.state == "replaced") & (revisions.c.since < replaced_before)
        is_cited = exists().where(exchange_sources.c.revision_id == revisions.c.id, exchange_sources.c.is_cited)
        live, later = revisions.alias(), revisions.alias()
        its_live = (live.c.document_id == revisions.c.document_id) & live.c.state.in_(["live", "binned"])
        is_later = (later.c.document_id == revisions.c.document_id) & (later.c.id > revisions.c.id)
        is_of_another_file = later.c.state.in_(["replaced", "kept"]) & (later.c.content_hash != live.c.content_hash)
        is_the_one_before = exists().where(
            its_live,
            live.c.content_hash != revisions.c.content_hash,
            ~exists().where(is_later, is_of_another_file).correlate(revisions, live),
        )
        is_same_file = exists().where(its_live, live.c.content_hash == revisions.c.content_hash)
        is_reviewed = exists().where(
            review_cells.c.document_id == revisions.c.document_id, review_cells.c.revision_id == revisions.c.id
        )
        is_needed = is_cited | is_the_one_before | (is_reviewed & is_same_file)
        is_dead = or_(
            expired, revisions.c.state.in_(["pending", "removed"]), (revisions.c.state == "kept") & ~is_needed
        )
        query = select(revisions.c.id, revisions.c.state, revisions.c.document_id, is_needed).where(is_dead)
        with self._database.transaction() as connection:
            return [Dead(*row) for row in connection.execute(query)]

    def keep(self, revision_ids: Iterable[int]) -> None:
        """Marks revisions as kept: out of the index, but in the catalog for citations and to show what changed."""
        with self._database.transaction(write=True) as connection:
            connection.execute(update(revisions).where(revisions.c.id.in_(list(revision_ids))).values(state="kept"))

    def delete_revisions(self, revision_ids: Iterable[int]) -> None:
        with self._database.transaction(write=True) as connection:
            deletion = delete(revisions).returning(revisions.c.content_hash)
            digests = [connection.scalar(deletion.where(revisions.c.id == revision)) for revision in revision_ids]
            note_unused(connection, digests)
            connection.execute(delete(documents).where(documents.c.id.not_in(select(revisions.c.document_id))))

    def record_vectors(self, embedder: str, batch: Sequence[StoredPassage]) -> None:
        with self._changing("vectors") as connection:
            done_by_revision = {passage.revision: passage.position + 1 for passage in batch}
            for revision, done in done_by_revision.items():
                same = (embedded.c.embedder == embedder) & (embedded.c.revision_id == revision)
                connection.execute(delete(embedded).where(same))
                connection.execute(insert(embedded).values(embedder=embedder, revision_id=revision, done=done))

    def forget_vectors(self, embedder: str) -> None:
        with self._changing("vectors") as connection:
            connection.execute(delete(embedded).where(embedded.c.embedder == embedder))

    def _change_state(self, revision_ids: Iterable[int], old: str, new: str) -> None:
        with self._changing("documents", "vectors") as connection:
            for revision in revision_ids:
                change = update(revisions).filter_by(id=revision, state=old)
                connection.execute(change.values(state=new, since=time.time()))

    @contextmanager
    def _changing(self, *subjects: str) -> Iterator[Connection]:
        with self._database.transaction(write=True) as connection:
            yield connection
            connection.execute(
                update(changes).where(changes.c.subject.in_(subjects)).values(stamp=secrets.token_hex(8))
            )


def _describe(connection: Connection, document: int, details: Details) -> None:
    if details:
        connection.execute(update(documents).where(documents.c.id == document).values(**details))


def _move(connection: Connection, document: int, collection: str) -> None:
    """Moves a document with the uploads that wait to replace it, which would otherwise put a copy where it was."""
    place = select(documents.c.origin, documents.c.collection).where(documents.c.id == document)
    its_jobs = update(jobs).filter_by(**connection.execute(place).mappings().one())
    connection.execute(its_jobs.values(collection=collection))
    _describe(connection, document, {"collection": collection})


def _register(connection: Connection, new: NewRevision) -> Pending:
    parsed = new.parsed
    place = {"origin": new.origin, "collection": new.collection}
    document = connection.scalar(select(documents.c.id).filter_by(**place))
    if document is None:
        row = insert(documents).values(**place, source=new.source, document_class="about", **parsed.details)
        document = connection.execute(row.returning(documents.c.id)).scalar_one()
    row = insert(revisions).values(
        document_id=document,
        state="pending",
        content_hash=new.content_hash,
        size=new.size,
        version=new.version,
        pages=parsed.pages,
        passage_count=len(parsed.chunks),
        notices=[notice.stored() for notice in parsed.notices],
        kind=parsed.outline.kind,
        act={"title": parsed.outline.title, "unit": parsed.outline.unit} if parsed.outline.unit else null(),
        aliases=parsed.aliases or null(),
        report=parsed.report.model_dump(exclude_defaults=True),
        title_page=parsed.title_page.model_dump(exclude_defaults=True),
        sheets=parsed.sheets or null(),
        since=time.time(),
    )
    revision = connection.execute(row.returning(revisions.c.id)).scalar_one()
    rows = [
        {**vars(chunk), "revision_id": revision, "position": position} for position, chunk in enumerate(parsed.chunks)
    ]
    connection.execute(insert(passages), rows)
    in_order = select(passages.c.id).where(passages.c.revision_id == revision).order_by(passages.c.position)
    pending = Pending(document, revision, list(connection.scalars(in_order)))
    _register_graph(connection, pending, parsed)
    return pending


def _register_graph(connection: Connection, pending: Pending, parsed: Parsed) -> None:
    positions_by_provision: dict[str, list[int]] = {}
    for position, chunk in enumerate(parsed.chunks[: parsed.main_part_ends]):
        positions_by_provision.setdefault(chunk.provision, []).append(position)
    provision_rows = [
        {**provision._asdict(), "revision_id": pending.revision, "start": positions[0], "stop": positions[-1] + 1}
        for provision in parsed.outline.provisions
        if (positions := positions_by_provision.get(provision.number))
    ]
    mention_rows = [
        {**citation._asdict(), "passage_id": pending.passages[citation.passage]} for citation in parsed.cited
    ]
    section_rows = [{**section._asdict(), "revision_id": pending.revision} for section in parsed.sections]
    for table, rows in ((provisions, provision_rows), (sections, section_rows), (mentions, mention_rows)):
        if rows:
            connection.execute(insert(table), rows)
