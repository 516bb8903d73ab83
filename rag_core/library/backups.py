"""Writes a whole library to one zip file. It has the embedded form, wherever the library is kept."""

import json
import os
import re
import shutil
import sqlite3
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

from rag_core.errors import InputError, StorageError, cause_of
from rag_core.settings import SECRETS, load_saved
from rag_core.storage.copying import copy_catalog
from rag_core.storage.originals import ORIGINALS, content_hash
from rag_core.storage.sqlite import CATALOG, Sqlite
from rag_core.storage.store import Store

MANIFEST = "footnote-backup.json"
FORMAT = 1
MEMBER = re.compile(r"catalog\.sqlite3|settings\.json|originals/[0-9a-f]{64}|index(?:/[\w-][\w.-]*)+")


def back_up(store: Store, target: Path) -> None:
    """Writers wait meanwhile, and questions go on. Neither the signing secret nor any key is included."""
    if target.exists() and not _is_backup(target):
        raise InputError(f"{target} exists and is not a Footnote backup, so it is left alone.")
    try:
        with tempfile.TemporaryDirectory(dir=target.absolute().parent, prefix=".footnote-") as scratch:
            with store.writing() as ledger, zipfile.ZipFile(partial := Path(scratch, "backup"), "w") as archive:
                archive.write(_catalog_file(store, Path(scratch)), CATALOG, zipfile.ZIP_DEFLATED)
                originals = [f"{ORIGINALS}/{digest}" for digest in ledger.hashes_apart_from(set())]
                for name in filter(MEMBER.fullmatch, [*originals, *store.files.names("index")]):
                    _add_file(store, name, archive)
                saved = {name: value for name, value in load_saved(store.folder).items() if name not in SECRETS}
                archive.writestr("settings.json", json.dumps(saved))
                archive.writestr(MANIFEST, json.dumps({"format": FORMAT}))
            partial.chmod(0o600)
            with partial.open("r+b") as file:
                os.fsync(file.fileno())
            partial.replace(target)
    except (OSError, sqlite3.Error) as error:
        raise StorageError(f"The backup could not be written to {target}: {cause_of(error)}.") from error


def damaged_originals(store: Store) -> list[str]:
    return [
        f"the stored copy of {each.source} is missing or damaged"
        for each in store.catalog.live_revisions()
        if content_hash(store.originals.find(each.content_hash) or b"") != each.content_hash
    ]


def _catalog_file(store: Store, scratch: Path) -> Path:
    if isinstance(store.database, Sqlite) and not store.agreed.get("id"):
        store.database.copy_to(scratch)
    else:
        copy = Sqlite(scratch)
        try:
            copy_catalog(store.database, copy)
        finally:
            copy.engine.dispose()  # which folds its log into the one file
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
