"""Stores the queue of uploads."""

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
        """Adds jobs and returns their ids. Each replaces any earlier upload of its name that failed or was held."""
        with self._database.transaction(write=True) as connection:
            old = (
                select(jobs.c.id).where(jobs.c.content_hash.is_(None)).order_by(jobs.c.id.desc()).offset(_FINISHED_KEPT)
            )
            connection.execute(delete(jobs).where(jobs.c.id.in_(old)))
            rows = list(rows)
            for row in rows:
                same = jobs.c.source == row["source"], jobs.c.collection == row["collection"]
                delete_jobs(connection, jobs.c.state.in_(["failed", "held"]), *same)
            return [
                connection.execute(insert(jobs).values({"state": "waiting", **row}).returning(jobs.c.id)).scalar_one()
                for row in rows
            ]

    def all(self, ids: Iterable[int] | None = None) -> list[Row[Any]]:
        if ids is None:
            return self._rows()
        return self._rows(jobs.c.id.in_(list(ids)))

    def unfinished(self) -> list[Row[Any]]:
        """Returns the jobs that are waiting or being read. A crash may have left a job in the `reading` state."""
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
    digests = connection.scalars(delete(jobs).where(*conditions).returning(jobs.c.content_hash)).all()
    note_unused(connection, digests)
