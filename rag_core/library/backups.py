"""A whole library in one zip file, and back."""

import hashlib
import json
import os
import re
import shutil
import sqlite3
import tempfile
import time
import zipfile
import zlib
from contextlib import ExitStack, closing
from pathlib import Path

from filelock import FileLock, Timeout

from rag_core.errors import InputError, StorageError, cause_of
from rag_core.settings import load_saved
from rag_core.storage.store import CATALOG, IN_USE, Store

_MANIFEST = "footnote-backup.json"
_FORMAT = 1
_MEMBER = re.compile(r"catalog\.sqlite3|settings\.json|originals/[0-9a-f]{64}|index(?:/[\w-][\w.-]*)+")
_PARTS = (CATALOG, f"{CATALOG}-wal", f"{CATALOG}-shm", "originals", "index", "settings.json")


def back_up(store: Store, target: Path) -> None:
    """Writers wait meanwhile, and questions go on. Neither the signing secret nor a model's key is included."""
    if target.exists() and not _is_backup(target):
        raise InputError(f"{target} exists and is not a Footnote backup, so it is left alone.")
    try:
        with tempfile.TemporaryDirectory(dir=target.absolute().parent, prefix=".footnote-") as scratch:
            with store.writing() as ledger, zipfile.ZipFile(partial := Path(scratch, "backup"), "w") as archive:
                store.database.copy_to(Path(scratch, CATALOG))
                archive.write(Path(scratch, CATALOG), CATALOG, zipfile.ZIP_DEFLATED)
                originals = (store.originals.path(digest) for digest in ledger.hashes_apart_from(set()) if digest)
                for path in (path for path in [*originals, *(store.folder / "index").rglob("*")] if path.is_file()):
                    if _MEMBER.fullmatch(name := path.relative_to(store.folder).as_posix()):
                        archive.write(path, name)
                archive.writestr(
                    "settings.json", json.dumps({k: v for k, v in load_saved(store.folder).items() if k != "llm_key"})
                )
                archive.writestr(_MANIFEST, json.dumps({"format": _FORMAT}))
            partial.chmod(0o600)
            with partial.open("r+b") as file:
                os.fsync(file.fileno())
            partial.replace(target)
    except (OSError, sqlite3.Error) as error:
        raise StorageError(f"The backup could not be written to {target}: {cause_of(error)}.") from error


def restore(source: Path, folder: Path, *, replace: bool = False) -> Path | None:
    """Nothing is touched until the whole backup has been checked. Gives the folder where the old library now is."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with ExitStack() as stack:
            stack.enter_context(FileLock(folder / IN_USE, timeout=0))
            stack.enter_context(FileLock(folder / "writer.lock"))
            is_occupied = _holds_anything(folder)
            if is_occupied and not replace:
                raise InputError(f"There is a library in {folder} already. Use --replace, or another FOOTNOTE_DATA.")
            staging = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=folder, prefix=".restoring-")))
            _unpack(source, staging)
            aside = (
                Path(tempfile.mkdtemp(dir=folder, prefix=time.strftime("before-restore-%Y%m%d-")))
                if is_occupied
                else Path(tempfile.mkdtemp(dir=staging))
            )
            for start, end, names in ((folder, aside, _PARTS), (staging, folder, _PARTS[::-1])):
                for name in (name for name in names if (start / name).exists()):
                    shutil.move(start / name, end / name)
            return aside if is_occupied else None
    except Timeout:
        raise InputError("The app is running on this library. Stop it first.") from None
    except OSError as error:
        raise StorageError(f"{source} could not be restored to {folder}: {cause_of(error)}.") from error


def _is_backup(path: Path) -> bool:
    if not path.is_file() or not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return _MANIFEST in archive.namelist()


def _holds_anything(folder: Path) -> bool:
    """Any command makes an empty catalog, which is no loss."""
    if not (folder / CATALOG).exists() or load_saved(folder):
        return any((folder / name).exists() for name in _PARTS)
    try:
        with closing(sqlite3.connect(folder / CATALOG)) as catalog:
            tables = ("documents", "conversations", "jobs", "cases", "accounts", "folders")
            return any(catalog.execute(f"SELECT 1 FROM {table}").fetchone() for table in tables)
    except sqlite3.Error:
        return True


def _unpack(source: Path, staging: Path) -> None:
    source.stat()
    try:
        with zipfile.ZipFile(source) as archive:
            if json.loads(archive.read(_MANIFEST))["format"] > _FORMAT:
                raise InputError(f"{source} is from a newer Footnote. Upgrade to restore it.")
            members = [member for member in archive.infolist() if _MEMBER.fullmatch(member.filename)]
            if (size := sum(member.file_size for member in members)) > shutil.disk_usage(staging).free:
                raise StorageError(f"{source} needs {size // 2**20:,} MB, and the disk has less room than that.")
            archive.getinfo(CATALOG)
            archive.extractall(staging, members)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, NotImplementedError) as error:
        raise InputError(f"{source} is not a Footnote backup, or it is damaged ({cause_of(error)}).") from error
    store = Store(staging)
    try:
        problems = [*store.database.problems(), *damaged_originals(store)]
    finally:
        store.database.engine.dispose()
    if problems:
        raise InputError(f"{source} is damaged: {problems[0]}.")


def damaged_originals(store: Store) -> list[str]:
    def is_whole(digest: str) -> bool:
        if not store.originals.path(digest).is_file():
            return False
        with store.originals.path(digest).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == digest

    return [
        f"the stored copy of {each.source} is missing or damaged"
        for each in store.catalog.live_revisions()
        if not is_whole(each.content_hash)
    ]
