"""Writes a whole library to one zip file. The file holds an embedded library, even if this one is shared."""

import json
import os
import re
import shutil
import sqlite3
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rag_core.errors import InputError, StorageError, cause_of
from rag_core.library.upkeep import sweep
from rag_core.messages import joined, say
from rag_core.settings import SECRETS, load_saved
from rag_core.storage.catalog_copy import copy_catalog
from rag_core.storage.originals import ORIGINALS, content_hash
from rag_core.storage.scratch import scratch_beside
from rag_core.storage.sqlite import CATALOG, Sqlite
from rag_core.storage.store import Store
from rag_core.storage.tables import TABLES
from rag_core.text.normalising import one_line

MANIFEST = "footnote-backup.json"
FORMAT = 1
_MOST_NAMED = 10
MEMBER = re.compile(
    r"catalog\.sqlite3|settings\.json|originals/[0-9a-f]{64}|tables/[0-9a-f]{64}[\d.-]+parquet|index(?:/[\w-][\w.-]*)+"
)


def back_up(store: Store, target: Path, *, despite_damage: bool = False) -> list[str]:
    """Writes the backup, and returns a message for each damaged original that it left out.

    Writers wait meanwhile, but questions are still answered. No secret or key is included.
    """
    if target.exists() and not _is_backup(target):
        raise InputError(say("backups.not_a_backup", target=target))
    with _unchanging(store):
        try:  # Errors are caught inside the lock, which would otherwise blame them on the library's own disk.
            return _write(store, target, despite_damage=despite_damage)
        except (OSError, sqlite3.Error, zipfile.BadZipFile) as error:
            raise StorageError(say("backups.not_written", target=target, cause=cause_of(error))) from error


def _write(store: Store, target: Path, *, despite_damage: bool) -> list[str]:
    with scratch_beside(target, store.folder) as scratch:
        partial = scratch / "backup"
        with zipfile.ZipFile(partial, "w") as archive:
            damage = _fill_archive(archive, store, scratch)
        if damage and not despite_damage:
            raise StorageError(say("backups.originals_damaged", damage=in_brief(damage)))
        if damage and target.exists():
            raise StorageError(say("backups.would_lose", target=target, damage=in_brief(damage)))
        _verify(partial)
        partial.replace(target)
    return damage


def damaged_originals(store: Store) -> list[str]:
    return [
        _lost_message(revision.source)
        for revision in store.catalog.live_revisions()
        if content_hash(store.originals.find(revision.content_hash) or b"") != revision.content_hash
    ]


def in_brief(damage: list[str]) -> str:
    named = damage[:_MOST_NAMED]
    if len(damage) > _MOST_NAMED:
        named.append(say("backups.and_more", count=len(damage) - _MOST_NAMED))
    return joined(named, "; ")


def _lost_message(name: str) -> str:
    return say("backups.original_lost", cause=name)


@contextmanager
def _unchanging(store: Store) -> Iterator[None]:
    """Keeps other writers out, so that the backup shows the library as of one moment."""
    if store.database.is_read_only:
        yield
        return
    with store.writing():
        sweep(store, replaced=False)  # Otherwise the backup could hold text whose removal was interrupted.
        yield


def _fill_archive(archive: zipfile.ZipFile, store: Store, scratch: Path) -> list[str]:
    """Writes the catalog, originals, tables, index and settings, and returns a message for each damaged original."""
    archive.write(_catalog_file(store, scratch), CATALOG, zipfile.ZIP_DEFLATED)
    damage = []
    for digest, name in store.unused_originals.needed().items():
        try:
            data = store.originals.get(digest)
        except StorageError:
            store.files.check_reachable()
            data = None
        if data is not None and content_hash(data) == digest:
            archive.writestr(f"{ORIGINALS}/{digest}", data)
        else:
            damage.append(_lost_message(name))
    for name in filter(MEMBER.fullmatch, [*store.files.names(TABLES), *store.files.names("index")]):
        _add_file(store, name, archive)
    saved = {name: value for name, value in load_saved(store.folder).items() if name not in SECRETS}
    archive.writestr("settings.json", json.dumps(saved))
    archive.writestr(MANIFEST, json.dumps({"format": FORMAT}))
    return damage


def _verify(path: Path) -> None:
    """Makes the file private, flushes it to disk, and checks that it reads back intact."""
    path.chmod(0o600)
    with path.open("r+b") as file:
        os.fsync(file.fileno())
    with zipfile.ZipFile(path) as archive:
        if name := archive.testzip():
            raise zipfile.BadZipFile(say("backups.reads_back_differently", name=name))


def _catalog_file(store: Store, scratch: Path) -> Path:
    is_whole_file = isinstance(store.database, Sqlite) and not store.shared_values.get("id")
    if isinstance(store.database, Sqlite) and is_whole_file:
        store.database.copy_to(scratch)
    copy = Sqlite(scratch)
    try:
        if not is_whole_file:
            copy_catalog(store.database, copy)
        if problems := copy.problems():
            raise StorageError(say("backups.catalog_damaged", cause=one_line(problems[0])))
    finally:
        copy.engine.dispose()  # This folds SQLite's write-ahead log into the catalog file.
    return scratch / CATALOG


def _add_file(store: Store, name: str, archive: zipfile.ZipFile) -> None:
    with (
        suppress(FileNotFoundError),
        store.files.reading(name) as file,
        archive.open(name, "w", force_zip64=True) as copy,
    ):
        shutil.copyfileobj(file, copy, 8 * 2**20)


def _is_backup(path: Path) -> bool:
    if not path.is_file() or not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return MANIFEST in archive.namelist()
