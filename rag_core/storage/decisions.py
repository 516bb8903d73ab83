"""What people did to documents: erased, replaced or moved them. A synced folder must not undo it."""

import hashlib
from pathlib import PurePath
from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from rag_core.storage.database import Database
from rag_core.storage.schema import decisions, documents, folders, revisions

Kind = Literal["moved", "replaced", "erased"]


class Decision(NamedTuple):
    document_id: int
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
    """Before the change itself, in its transaction. `by_folder` is an erasure that only follows the file's own."""
    stored = select(documents.c.origin, documents.c.collection, revisions.c.content_hash).join_from(
        documents, revisions
    )
    now = connection.execute(stored.where(documents.c.id == document, revisions.c.state == "live")).first()
    its_row = decisions.c.document_id == document
    earlier = connection.execute(select(decisions).where(its_row)).first()
    was_replaced = earlier is not None and earlier.kind == "replaced"
    if now is None or (was_replaced and kind != "erased"):
        return
    above = (path for path in connection.scalars(select(folders.c.path)) if PurePath(now.origin).is_relative_to(path))
    # A file that was moved out of sight must not come back into sight by being deleted and saved again.
    folder = None if by_folder and not earlier else max(above, key=len, default=None)
    if folder or kind == "erased":
        content = earlier.content_hash if earlier and was_replaced else now.content_hash
        file = (folder, origin_hash(now.origin), content) if folder else (None, None, None)
        connection.execute(delete(decisions).where(its_row))
        connection.execute(insert(decisions).values(Decision(document, kind, now.collection, *file)._asdict()))


class Decisions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def by_file(self, origin: str | None = None) -> dict[str, list[Decision]]:
        """Under the hash of each one's origin."""
        about = decisions.c.origin_hash == origin_hash(origin) if origin else decisions.c.origin_hash.is_not(None)
        found: dict[str, list[Decision]] = {}
        with self._database.transaction() as connection:
            for row in connection.execute(select(decisions).where(about).order_by(decisions.c.document_id)):
                found.setdefault(row.origin_hash, []).append(Decision(*row))
        return found

    def take_back(self, origins: list[str]) -> None:
        """These files are followed again. A document that is here stays in its collection."""
        if hashes := self.by_file().keys() & set(map(origin_hash, origins)):
            with self._database.transaction(write=True) as connection:
                theirs = update(decisions).where(decisions.c.origin_hash.in_(hashes))
                connection.execute(theirs.where(decisions.c.kind == "replaced").values(kind="moved"))
                connection.execute(
                    theirs.where(decisions.c.kind == "erased").values(folder=None, origin_hash=None, content_hash=None)
                )


def follow_rename(connection: Connection, old_hash: str, origin: str) -> None:
    renamed = update(decisions).where(decisions.c.origin_hash == old_hash)
    connection.execute(renamed.values(origin_hash=origin_hash(origin)))
