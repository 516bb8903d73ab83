"""Tracks which originals are needed and which may be deleted.

A file's hash is noted before any change that could leave the file unused.
"""

from collections.abc import Iterable

from sqlalchemy import Connection, delete, insert, select

from rag_core.messages import say
from rag_core.storage.database import Database
from rag_core.storage.originals import Originals
from rag_core.storage.schema import documents, jobs, loose, revisions


def note_unused(connection: Connection, digests: Iterable[str | None]) -> None:
    new = set(filter(None, digests)) - set(connection.scalars(select(loose)))
    if new:
        connection.execute(insert(loose), [{"content_hash": digest} for digest in new])


def needed(connection: Connection) -> dict[str, str]:
    """Maps the hash of each original that is needed to the name that a person would know it by."""
    waiting = connection.execute(select(jobs.c.content_hash, jobs.c.source).where(jobs.c.content_hash.is_not(None)))
    names = {digest: say("backups.the_upload", source=source) for digest, source in waiting}
    stored = select(revisions.c.content_hash, documents.c.source, revisions.c.state).join_from(revisions, documents)
    # Live revisions come last, so that their names win.
    for digest, source, state in connection.execute(stored.order_by(revisions.c.state == "live")):
        names[digest] = source if state == "live" else say("backups.earlier_version", source=source)
    return names


class UnusedOriginals:
    def __init__(self, database: Database, originals: Originals) -> None:
        self._database = database
        self._originals = originals

    def note(self, digests: Iterable[str]) -> None:
        with self._database.transaction(write=True) as connection:
            note_unused(connection, digests)

    def needed(self) -> dict[str, str]:
        with self._database.transaction() as connection:
            return needed(connection)

    def any(self) -> bool:
        with self._database.transaction() as connection:
            return connection.scalar(select(loose).limit(1)) is not None

    def clear(self, *, is_erasing: bool = True) -> None:
        """Deletes the noted originals that nothing needs. The caller holds the writer's lock.

        The catalog is read in a write transaction, so a writer that has lost the lock fails before it deletes anything.

        Rows may have been deleted though no file is. `is_erasing` clears their text from the catalog's log even then.
        """
        with self._database.transaction(write=True) as connection:
            noted = set(connection.scalars(select(loose)))
            unwanted = noted - needed(connection).keys() if noted else set()
        if unwanted or (noted and is_erasing):
            self._originals.delete(unwanted)
            self._database.forget_deleted_text()
        if noted:
            with self._database.transaction(write=True) as connection:
                connection.execute(delete(loose))
