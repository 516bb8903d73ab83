"""Which originals are needed, and which may go. A hash is noted before anything could leave its file unused."""

from collections.abc import Iterable

from sqlalchemy import Connection, delete, insert, select

from rag_core.messages import say
from rag_core.storage.database import Database
from rag_core.storage.originals import Originals
from rag_core.storage.schema import documents, jobs, loose, revisions


def note_unused(connection: Connection, digests: Iterable[str | None]) -> None:
    if new := set(filter(None, digests)) - set(connection.scalars(select(loose))):
        connection.execute(insert(loose), [{"content_hash": digest} for digest in new])


def needed(connection: Connection) -> dict[str, str]:
    """What a person would call each, by its hash."""
    waiting = connection.execute(select(jobs.c.content_hash, jobs.c.source).where(jobs.c.content_hash.is_not(None)))
    names = {digest: say("backups.the_upload", source=source) for digest, source in waiting}
    stored = select(revisions.c.content_hash, documents.c.source, revisions.c.state).join_from(revisions, documents)
    for digest, source, state in connection.execute(stored.order_by(revisions.c.state == "live")):
        names[digest] = source if state == "live" else say("backups.earlier_version", source=source)
    return names


class UnusedOriginals:
    def __init__(self, database: Database, originals: Originals) -> None:
        self._database, self._originals = database, originals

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
        """The caller holds the writer's lock. It asks as a writer, so one that has lost the lock gets no reply.

        Where rows may have been deleted with no file, `is_erasing` still clears their text from the catalog's log.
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
