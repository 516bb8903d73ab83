"""What people did to documents: erased, replaced or moved them. A synced folder must not undo it."""

import hashlib
from pathlib import PurePath
from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from rag_core.storage.database import Database
from rag_core.storage.schema import decisions, documents, folders, revisions

Kind = Literal["moved", "replaced", "erased", "held"]
"""A new file is `held` if it may be a moved document under another name. A person has yet to decide about it."""


class SyncDecision(NamedTuple):
    document_id: int | None
    kind: Kind
    collection: str
    folder: str | None
    origin_hash: str | None
    content_hash: str | None
    """Of the file in the folder, by which it is known again after a rename."""


def origin_hash(origin: str) -> str:
    """The path itself is not kept, since the name of an erased file can say much."""
    return hashlib.sha256(origin.encode()).hexdigest()


def record(connection: Connection, document: int, kind: Kind, *, by_folder: bool = False) -> None:
    """Call it before the change itself, in its transaction. `by_folder` is an erasure that follows the file's own."""
    stored = select(documents.c.origin, documents.c.collection, revisions.c.content_hash).join_from(
        documents, revisions
    )
    is_current = revisions.c.state.in_(["live", "binned"])
    now = connection.execute(stored.where(documents.c.id == document, is_current)).first()
    its_row = decisions.c.document_id == document
    earlier = connection.execute(select(decisions).where(its_row)).first()
    was_replaced = earlier is not None and earlier.kind == "replaced"
    if now is None or (was_replaced and kind != "erased"):
        return
    synced = connection.scalars(select(folders.c.path).where(folders.c.is_synced))
    above = [path for path in synced if PurePath(now.origin).is_relative_to(path)]
    # A file that was moved out of sight must not come back into sight by being deleted and saved again.
    folder = None if by_folder and not earlier else max(above, key=len, default=None)
    if folder or kind == "erased":
        content = earlier.content_hash if earlier and was_replaced else now.content_hash
        file = (folder, origin_hash(now.origin), content) if folder else (None, None, None)
        connection.execute(delete(decisions).where(its_row))
        connection.execute(insert(decisions).values(SyncDecision(document, kind, now.collection, *file)._asdict()))


def follow_rename(connection: Connection, old_hash: str, origin: str) -> None:
    renamed = update(decisions).where(decisions.c.origin_hash == old_hash)
    connection.execute(renamed.values(origin_hash=origin_hash(origin)))


class Decisions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def by_file(self, origin: str | None = None) -> dict[str, list[SyncDecision]]:
        """The decisions about one file or about all, under the hash of each file's origin."""
        about = decisions.c.origin_hash == origin_hash(origin) if origin else decisions.c.origin_hash.is_not(None)
        query = select(*(decisions.c[name] for name in SyncDecision._fields)).where(about).order_by(decisions.c.id)
        found: dict[str, list[SyncDecision]] = {}
        with self._database.transaction() as connection:
            for row in connection.execute(query):
                found.setdefault(row.origin_hash, []).append(SyncDecision(*row))
        return found

    def hold(self, folder: str, origin: str, content_hash: str, collection: str) -> None:
        held = SyncDecision(None, "held", collection, folder, origin_hash(origin), content_hash)
        with self._database.transaction(write=True) as connection:
            connection.execute(insert(decisions).values(held._asdict()))

    def take_back(self, origins: list[str]) -> None:
        """Has these files followed again. A document that is here stays in its collection."""
        if hashes := self.by_file().keys() & set(map(origin_hash, origins)):
            theirs, kind = decisions.c.origin_hash.in_(hashes), decisions.c.kind
            forgotten = {"folder": None, "origin_hash": None, "content_hash": None}
            with self._database.transaction(write=True) as connection:
                connection.execute(delete(decisions).where(theirs, kind == "held"))
                connection.execute(update(decisions).where(theirs, kind == "replaced").values(kind="moved"))
                connection.execute(update(decisions).where(theirs, kind == "erased").values(forgotten))
