"""One library's catalog, originals and index, wherever the settings put them, and the lock that its writers share."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from rag_core.errors import StorageError, cause_of
from rag_core.settings import Settings
from rag_core.storage.agreed import Agreed
from rag_core.storage.catalog import Catalog
from rag_core.storage.copying import holds_anything
from rag_core.storage.database import WRITER, Database
from rag_core.storage.decisions import Decisions
from rag_core.storage.files import Files, Folder
from rag_core.storage.folders import Folders
from rag_core.storage.graph import GraphRows
from rag_core.storage.ledger import Ledger
from rag_core.storage.loose import Loose
from rag_core.storage.originals import ORIGINALS, Originals
from rag_core.storage.postgres import Postgres
from rag_core.storage.scratch import clear_scratch, finish_swap
from rag_core.storage.sqlite import Sqlite

if TYPE_CHECKING:
    from rag_core.storage.index import Index

LIBRARY_ID = "library.id"


class Store:
    def __init__(self, folder: Path, settings: Settings | None = None) -> None:
        """Without `settings`, all of it is in the folder."""
        self.folder = folder
        self.files = _files(folder, settings)
        self.originals = Originals(self.files)
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            finish_swap(folder)
            clear_scratch(folder)
            self.database = self._database(settings)
            self.agreed = Agreed(self.database)
            self._check_pair(is_apart=bool(settings and (settings.database_url or settings.store_url)))
        except OSError as error:
            raise StorageError(f"The data folder {folder} cannot be used: {cause_of(error)}.") from error
        self.catalog = Catalog(self.database)
        self.graph = GraphRows(self.database)
        self.folders = Folders(self.database)
        self.decisions = Decisions(self.database)
        self.loose = Loose(self.database, self.originals)

    @cached_property
    def index(self) -> "Index":
        from rag_core.storage.index import Index  # LanceDB takes two seconds to import, and a listing needs none of it

        return Index(self.files)

    @contextmanager
    def writing(self) -> Iterator[Ledger]:
        """One writer at a time, across threads, processes and replicas."""
        try:
            with self.database.lock(WRITER):
                yield Ledger(self.database)
        except (OSError, RuntimeError) as error:  # LanceDB raises both
            self.files.check_reachable()
            raise StorageError(f"Could not write to {self.files.place}: {cause_of(error)}.") from error

    def _database(self, settings: Settings | None) -> Database:
        if settings and settings.database_url:
            return Postgres(settings.database_url.get_secret_value())
        return Sqlite(self.folder, has_files=any((self.folder / ORIGINALS).glob("?" * 64)))

    def _check_pair(self, *, is_apart: bool) -> None:
        """A catalog with another's files would cite the wrong passages, and sweep those files away."""
        ours = self.agreed.get("id")
        if ours == self._id_in_files() and (ours or not is_apart):
            return
        with self.database.lock(WRITER):
            theirs = self._id_in_files()
            if theirs and theirs == self.agreed.get("id"):
                return
            if theirs or not is_apart or holds_anything(self.database) or self.originals.stored():
                raise StorageError(
                    f"The catalog at {self.database.place} and the files at {self.files.place} are not of one "
                    f"library. Check FOOTNOTE_DATABASE_URL and FOOTNOTE_STORE_URL. To move a library, use `footnote "
                    f"backup`, and `footnote restore` to places that are empty."
                )
            self.files.write(LIBRARY_ID, self.agreed.propose("id", secrets.token_hex(16)).encode())

    def _id_in_files(self) -> str | None:
        try:
            with self.files.reading(LIBRARY_ID) as file:
                return file.read().decode(errors="replace")
        except FileNotFoundError:
            return None


def _files(folder: Path, settings: Settings | None) -> Files:
    if not (settings and settings.store_url):
        return Folder(folder)
    from rag_core.storage.bucket import Bucket

    return Bucket(settings)
