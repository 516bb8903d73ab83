"""The rows of the queue of uploads."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, insert, select, update

from rag_core.storage.database import Database
from rag_core.storage.schema import jobs
from rag_core.storage.unused_originals import note_unused

_UNFINISHED = jobs.c.state.in_(["waiting", "reading"])
_FINISHED_KEPT = 1000


class Jobs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, rows: Iterable[Mapping[str, object]]) -> list[int]:
        """Each takes the place of an earlier upload of its name that failed or was held."""
        with self._database.transaction(write=True) as connection:
            old = (
                select(jobs.c.id).where(jobs.c.content_hash.is_(None)).order_by(jobs.c.id.desc()).offset(_FINISHED_KEPT)
            )
            connection.execute(delete(jobs).where(jobs.c.id.in_(old)))
            for row in (rows := list(rows)):
                same = jobs.c.source == row["source"], jobs.c.collection == row["collection"]
                delete_jobs(connection, jobs.c.state.in_(["failed", "held"]), *same)
            return [
                connection.execute(insert(jobs).values({"state": "waiting", **row}).returning(jobs.c.id)).scalar_one()
                for row in rows
            ]

    def all(self, ids: Iterable[int] | None = None) -> list[Row[Any]]:
        return self._rows(*([] if ids is None else [jobs.c.id.in_(list(ids))]))

    def unfinished(self) -> list[Row[Any]]:
        """One that is `reading` may have been left so by a crash."""
        return self._rows(_UNFINISHED)

    def change(self, job: int, **values: object) -> None:
        with self._database.transaction(write=True) as connection:
            connection.execute(update(jobs).where(jobs.c.id == job).values(**values))

    def delete_finished(self, ids: Iterable[int]) -> None:
        with self._database.transaction(write=True) as connection:
            delete_jobs(connection, jobs.c.id.in_(list(ids)), ~_UNFINISHED)

    def _rows(self, *conditions: ColumnElement[bool]) -> list[Row[Any]]:
        with self._database.transaction() as connection:
            return list(connection.execute(select(jobs).where(*conditions).order_by(jobs.c.id)))


def delete_jobs(connection: Connection, *conditions: ColumnElement[bool]) -> None:
    note_unused(connection, connection.scalars(delete(jobs).where(*conditions).returning(jobs.c.content_hash)).all())
