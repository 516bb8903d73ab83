"""Makes a backup the library, embedded or shared. Nothing is touched until the whole backup has been checked."""

import json
import shutil
import sqlite3
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock

from rag_core.errors import InputError, StorageError, cause_of
from rag_core.library.backups import FORMAT, MANIFEST, MEMBER, back_up, damaged_originals
from rag_core.settings import Settings, load_saved
from rag_core.storage.copying import USERS_TABLES, copy_catalog, holds_anything
from rag_core.storage.database import WRITER
from rag_core.storage.sqlite import CATALOG, out_of_use
from rag_core.storage.store import LIBRARY_ID, Store

_PARTS = (CATALOG, f"{CATALOG}-wal", f"{CATALOG}-shm", "originals", "index", "settings.json", LIBRARY_ID)


def restore(source: Path, settings: Settings, *, replace: bool = False) -> Path | None:
    """Gives the folder where the old library now is."""
    folder = settings.data
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if settings.database_url or settings.store_url:
            return _into_store(source, Store(folder, settings), replace=replace)
        return _into_folder(source, folder, replace=replace)
    except OSError as error:
        raise StorageError(f"{source} could not be restored to {folder}: {cause_of(error)}.") from error


def _into_folder(source: Path, folder: Path, *, replace: bool) -> Path | None:
    """It never opens the old library, which may be too damaged for that."""
    with out_of_use(folder), FileLock(folder / f"{WRITER}.lock"):
        is_occupied = _folder_holds_anything(folder)
        if is_occupied and not replace:
            raise InputError(f"There is a library in {folder} already. Use --replace, or another FOOTNOTE_DATA.")
        with _unpacked(source, folder) as backup:
            backup.database.engine.dispose()
            aside = _folder_aside(folder) if is_occupied else Path(tempfile.mkdtemp(dir=backup.folder))
            for start, end, names in ((folder, aside, _PARTS), (backup.folder, folder, _PARTS[::-1])):
                for name in (name for name in names if (start / name).exists()):
                    shutil.move(start / name, end / name)
    return aside if is_occupied else None


def _into_store(source: Path, store: Store, *, replace: bool) -> Path | None:
    """Stopped at any step, it leaves the old catalog or the new one, with all its originals and no other's index."""
    with store.database.out_of_use(), store.writing() as ledger:
        is_occupied = holds_anything(store.database)
        if is_occupied and not replace:
            raise InputError(f"There is a library at {store.database.place} already. Use --replace, or another place.")
        with _unpacked(source, store.folder) as backup:
            aside = _folder_aside(store.folder) if is_occupied else None
            if aside:
                back_up(store, aside / "backup.zip")
            for name in backup.files.names("originals"):
                store.files.copy_in(name, backup.folder / name)
            store.files.delete_folder("index")
            copy_catalog(backup.database, store.database)
            # A table's versions go last, so that none names a file which is not there yet.
            for name in sorted(backup.files.names("index"), key=lambda name: "/_versions/" in name):
                store.files.copy_in(name, backup.folder / name)
            store.originals.keep_only(ledger.hashes_apart_from(set()))
            if load_saved(backup.folder) and not load_saved(store.folder):
                shutil.move(backup.folder / "settings.json", store.folder / "settings.json")
    return aside


def _folder_aside(folder: Path) -> Path:
    return Path(tempfile.mkdtemp(dir=folder, prefix=time.strftime("before-restore-%Y%m%d-")))


def _folder_holds_anything(folder: Path) -> bool:
    """Any command makes an empty catalog, which is no loss."""
    if not (folder / CATALOG).exists() or load_saved(folder) or (folder / LIBRARY_ID).exists():
        return any((folder / name).exists() for name in _PARTS)
    try:
        with closing(sqlite3.connect(folder / CATALOG)) as catalog:
            return any(catalog.execute(f"SELECT 1 FROM {table.name}").fetchone() for table in USERS_TABLES)
    except sqlite3.Error:
        return True


@contextmanager
def _unpacked(source: Path, within: Path) -> Iterator[Store]:
    with tempfile.TemporaryDirectory(dir=within, prefix=".restoring-") as staging:
        _extract(source, Path(staging))
        store = Store(Path(staging))
        try:
            if problems := [*store.database.problems(), *damaged_originals(store)]:
                raise InputError(f"{source} is damaged: {problems[0]}.")
            yield store
        finally:
            store.database.engine.dispose()


def _extract(source: Path, staging: Path) -> None:
    source.stat()
    try:
        with zipfile.ZipFile(source) as archive:
            if json.loads(archive.read(MANIFEST))["format"] > FORMAT:
                raise InputError(f"{source} is from a newer Footnote. Upgrade to restore it.")
            members = [member for member in archive.infolist() if MEMBER.fullmatch(member.filename)]
            if (size := sum(member.file_size for member in members)) > shutil.disk_usage(staging).free:
                raise StorageError(f"{source} needs {size // 2**20:,} MB, and the disk has less room than that.")
            archive.getinfo(CATALOG)
            archive.extractall(staging, members)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, NotImplementedError) as error:
        raise InputError(f"{source} is not a Footnote backup, or it is damaged ({cause_of(error)}).") from error
