"""Opens a library's catalog, originals and index, wherever the settings put them, and locks them for writing."""

import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from rag_core.errors import StorageError, cause_of
from rag_core.messages import say
from rag_core.settings import Settings
from rag_core.storage.catalog import Catalog
from rag_core.storage.catalog_copy import holds_anything
from rag_core.storage.collection_rows import CollectionRows
from rag_core.storage.database import WRITER, Database
from rag_core.storage.decisions import Decisions
from rag_core.storage.files import Files, Folder
from rag_core.storage.ledger import Ledger
from rag_core.storage.originals import ORIGINALS, Originals
from rag_core.storage.postgres import Postgres
from rag_core.storage.reference_rows import GraphRows
from rag_core.storage.scratch import clear_scratch, finish_swap
from rag_core.storage.shared_values import SharedValues
from rag_core.storage.sqlite import CATALOG, Sqlite
from rag_core.storage.synced_folders import Folders
from rag_core.storage.tables import TABLES
from rag_core.storage.unused_originals import UnusedOriginals

if TYPE_CHECKING:
    from rag_core.storage.index import Index

LIBRARY_ID = "library.id"


class Store:
    def __init__(self, folder: Path, settings: Settings | None = None) -> None:
        """Without `settings`, the whole library is in the folder."""
        self.folder = folder
        self.files = _files(folder, settings)
        self.originals = Originals(self.files)
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            finish_swap(folder)
            clear_scratch(folder)
            self.database = self._database(settings)
            _keep_private(folder, has_files=isinstance(self.files, Folder))
            self.shared_values = SharedValues(self.database)
            self._check_pair(is_apart=bool(settings and (settings.database_url or settings.store_url)))
        except OSError as error:
            raise StorageError(say("storage.folder_unusable", folder=folder, cause=cause_of(error))) from error
        self.catalog = Catalog(self.database)
        self.graph = GraphRows(self.database)
        self.collections = CollectionRows(self.database)
        self.folders = Folders(self.database)
        self.decisions = Decisions(self.database)
        self.unused_originals = UnusedOriginals(self.database, self.originals)

    @cached_property
    def index(self) -> "Index":
        # LanceDB takes two seconds to import, and listing documents does not need it.
        from rag_core.storage.index import Index

        return Index(self.files)

    @contextmanager
    def writing(self) -> Iterator[Ledger]:
        """Yields the ledger to one writer at a time, across threads, processes and replicas."""
        try:
            with self.database.lock(WRITER):
                yield Ledger(self.database)
        except (OSError, RuntimeError) as error:  # LanceDB raises both kinds.
            self.files.check_reachable()
            raise StorageError(say("storage.cannot_write", place=self.files.place, cause=cause_of(error))) from error

    def _database(self, settings: Settings | None) -> Database:
        if settings and settings.database_url:
            return Postgres(settings.database_url.get_secret_value())
        return Sqlite(self.folder, has_files=any((self.folder / ORIGINALS).glob("?" * 64)))

    def _check_pair(self, *, is_apart: bool) -> None:
        """Checks that the catalog and the files belong to one library, and gives a new pair an id in common.

        A catalog with another library's files would cite the wrong passages, and sweep those files away. `is_apart`
        means that the catalog or the files are outside the data folder.
        """
        catalog_id = self.shared_values.get("id")
        if catalog_id == self._id_in_files() and (catalog_id or not is_apart):
            return
        with self.database.lock(WRITER):
            files_id = self._id_in_files()
            if files_id and files_id == self.shared_values.get("id"):
                return
            if files_id or not is_apart or holds_anything(self.database) or self.originals.stored():
                raise StorageError(say("storage.not_one_library", catalog=self.database.place, files=self.files.place))
            self.files.write(LIBRARY_ID, self.shared_values.propose("id", secrets.token_hex(16)).encode())

    def _id_in_files(self) -> str | None:
        try:
            with self.files.reading(LIBRARY_ID) as file:
                return file.read().decode(errors="replace")
        except FileNotFoundError:
            return None


def _keep_private(folder: Path, *, has_files: bool) -> None:
    """Closes the library's parts to other users. The folder itself is left alone, since it may hold other things."""
    if has_files:
        with suppress(OSError):  # A library in a read-only folder, or in another owner's, must still open.
            for name in (ORIGINALS, TABLES, "index"):
                (folder / name).mkdir(mode=0o700, exist_ok=True)
    for name in (CATALOG, f"{CATALOG}-wal", f"{CATALOG}-shm", ORIGINALS, TABLES, "index"):
        with suppress(OSError):
            mode = stat.S_IMODE((folder / name).stat().st_mode)
            if mode & 0o077:
                (folder / name).chmod(mode & ~0o077)


def _files(folder: Path, settings: Settings | None) -> Files:
    if not (settings and settings.store_url):
        return Folder(folder)
    from rag_core.storage.bucket import Bucket

    return Bucket(settings)
