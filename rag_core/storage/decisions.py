"""Records that people erased, replaced or moved documents, so that a synced folder does not undo it."""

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
    """The hash of the file in the folder, by which the file is recognised after a rename."""


def origin_hash(origin: str) -> str:
    """Hashes a path. The path itself is not stored, since the name of an erased file can reveal a lot."""
    return hashlib.sha256(origin.encode()).hexdigest()


def record(connection: Connection, document: int, kind: Kind, *, by_folder: bool = False) -> None:
    """Records a decision about a document. Call it before the change itself, in the same transaction.

    `by_folder` marks a document that is erased because its file was deleted from a synced folder.
    """
    stored = select(documents.c.origin, documents.c.collection, revisions.c.content_hash).join_from(
        documents, revisions
    )
    is_current = revisions.c.state.in_(["live", "binned"])
    current = connection.execute(stored.where(documents.c.id == document, is_current)).first()
    its_row = decisions.c.document_id == document
    earlier = connection.execute(select(decisions).where(its_row)).first()
    was_replaced = earlier is not None and earlier.kind == "replaced"
    if current is None or (was_replaced and kind != "erased"):
        return
    synced = connection.scalars(select(folders.c.path).where(folders.c.is_synced))
    enclosing_folders = [path for path in synced if PurePath(current.origin).is_relative_to(path)]
    # A file that was moved out of sight must not come back into sight by being deleted and saved again.
    folder = None if by_folder and not earlier else max(enclosing_folders, key=len, default=None)
    if folder or kind == "erased":
        content = earlier.content_hash if earlier and was_replaced else current.content_hash
        if folder:
            decision = SyncDecision(document, kind, current.collection, folder, origin_hash(current.origin), content)
        else:
            decision = SyncDecision(document, kind, current.collection, None, None, None)
        connection.execute(delete(decisions).where(its_row))
        connection.execute(insert(decisions).values(decision._asdict()))


def follow_rename(connection: Connection, old_hash: str, origin: str) -> None:
    renamed = update(decisions).where(decisions.c.origin_hash == old_hash)
    connection.execute(renamed.values(origin_hash=origin_hash(origin)))


class Decisions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def by_file(self, origin: str | None = None) -> dict[str, list[SyncDecision]]:
        """Returns the decisions about one file or about all files, by the hash of each file's origin."""
        about = decisions.c.origin_hash == origin_hash(origin) if origin else decisions.c.origin_hash.is_not(None)
        query = select(*(decisions.c[name] for name in SyncDecision._fields)).where(about).order_by(decisions.c.id)
        by_hash: dict[str, list[SyncDecision]] = {}
        with self._database.transaction() as connection:
            for row in connection.execute(query):
                by_hash.setdefault(row.origin_hash, []).append(SyncDecision(*row))
        return by_hash

    def hold(self, folder: str, origin: str, content_hash: str, collection: str) -> None:
        held = SyncDecision(None, "held", collection, folder, origin_hash(origin), content_hash)
        with self._database.transaction(write=True) as connection:
            connection.execute(insert(decisions).values(held._asdict()))

    def take_back(self, origins: list[str]) -> None:
        """Lets synced folders follow these files again. A document that is in the library stays in its collection."""
        if hashes := self.by_file().keys() & set(map(origin_hash, origins)):
            is_about_them = decisions.c.origin_hash.in_(hashes)
            kind = decisions.c.kind
            forgotten = {"folder": None, "origin_hash": None, "content_hash": None}
            with self._database.transaction(write=True) as connection:
                connection.execute(delete(decisions).where(is_about_them, kind == "held"))
                connection.execute(update(decisions).where(is_about_them, kind == "replaced").values(kind="moved"))
                connection.execute(update(decisions).where(is_about_them, kind == "erased").values(forgotten))
