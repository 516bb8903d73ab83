"""One data folder: its catalog, originals and index, and the lock that their writers share."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from rag_core.errors import StorageError, cause_of
from rag_core.storage.catalog import Catalog
from rag_core.storage.database import Database
from rag_core.storage.folders import Folders
from rag_core.storage.graph import GraphRows
from rag_core.storage.ledger import Ledger
from rag_core.storage.originals import Originals

if TYPE_CHECKING:
    from rag_core.storage.index import Index


CATALOG = "catalog.sqlite3"
IN_USE = "serving.lock"


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._writer = FileLock(folder / "writer.lock")
        self.embedding_lock = FileLock(folder / "embedding.lock")
        """Held for one batch of vectors, so that two processes never compute the same ones."""
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not (folder / CATALOG).exists() and any(folder.glob("originals/" + "[0-9a-f]" * 64)):
                # A new catalog would know none of these files, and sweep them away.
                raise StorageError(
                    f"{folder} has stored files but no {CATALOG}. Put it back, restore a backup, or move the "
                    f"folder away."
                )
            self.database = Database(folder / CATALOG, self._writer)
        except OSError as error:
            raise StorageError(f"The data folder {folder} cannot be used: {cause_of(error)}.") from error
        self.catalog = Catalog(self.database)
        self.graph = GraphRows(self.database)
        self.folders = Folders(self.database)
        self.originals = Originals(folder / "originals")

    @cached_property
    def index(self) -> "Index":
        from rag_core.storage.index import Index  # LanceDB takes two seconds to import, and a listing needs none of it

        return Index(self.folder / "index")

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Keeps a restore from changing the files under a running app."""
        with ExitStack() as stack:
            with suppress(Timeout):  # another app holds it
                stack.enter_context(FileLock(self.folder / IN_USE, timeout=0))
            yield

    @contextmanager
    def writing(self) -> Iterator[Ledger]:
        """One writer at a time, across threads and processes. The system frees the lock if its holder dies."""
        try:
            with self._writer:
                yield Ledger(self.database)
        except (OSError, RuntimeError) as error:  # LanceDB raises both
            raise StorageError(f"Could not write to {self.folder}: {cause_of(error)}.") from error
