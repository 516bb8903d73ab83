"""Stores the folders that have been added or synced."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import delete, insert, select

from rag_core.storage.database import Database
from rag_core.storage.schema import folders


class SyncedFolder(NamedTuple):
    path: str
    collection: str | None = None
    is_watched: bool = False
    mounts: Sequence[str] = ()
    is_synced: bool = False


class Folders:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[SyncedFolder]:
        with self._database.transaction() as connection:
            return [SyncedFolder(*row) for row in connection.execute(select(folders).order_by(folders.c.path))]

    def get(self, path: str) -> SyncedFolder:
        return next((folder for folder in self.all() if folder.path == path), SyncedFolder(path))

    def put(self, folder: SyncedFolder) -> None:
        with self._database.transaction(write=True) as connection:
            connection.execute(delete(folders).where(folders.c.path == folder.path))
            connection.execute(insert(folders).values(**folder._asdict()))
