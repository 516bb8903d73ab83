"""Makes a backup the library, embedded or shared. Nothing is touched until the whole backup has been checked."""

import json
import secrets
import shutil
import sqlite3
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from rag_core.errors import InputError, StorageError, cause_of
from rag_core.library.backups import FORMAT, MANIFEST, MEMBER, back_up, damaged_originals, in_brief
from rag_core.library.removing import erase_account
from rag_core.messages import listed, say
from rag_core.schemas import Notice
from rag_core.settings import Settings, load_saved
from rag_core.storage.account_rows import AccountRows, TokenRows
from rag_core.storage.catalog_copy import (
    USERS_TABLES,
    AccessCopy,
    copy_catalog,
    holds_anything,
    read_access,
    write_access,
)
from rag_core.storage.database import WRITER
from rag_core.storage.files import Folder
from rag_core.storage.originals import Originals, content_hash
from rag_core.storage.scratch import finish_swap, staging_folder, swap
from rag_core.storage.sqlite import CATALOG, Sqlite, out_of_use
from rag_core.storage.store import LIBRARY_ID, Store
from rag_core.storage.tables import TABLES
from rag_core.text.normalising import one_line

_PARTS = (CATALOG, f"{CATALOG}-wal", f"{CATALOG}-shm", "originals", TABLES, "index", "settings.json", LIBRARY_ID)
_CORRUPTION_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError)
_THE_REST = say("backups.the_rest")
NO_ACCESS = AccessCopy([], [], [])
_MOST_NAMED = 50


@dataclass(frozen=True)
class Restore:
    source: Path
    replace: bool
    despite_damage: bool
    old_access: bool
    on_notice: Callable[[Notice], None]

    def run(self, settings: Settings) -> Path | None:
        """Restores the backup. Returns the folder that the old library was put in, or None if there was none."""
        folder = settings.data
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if settings.database_url or settings.store_url:
                return self._into_store(Store(folder, settings))
            return self._into_folder(folder)
        except OSError as error:
            raise StorageError(
                say("backups.not_restored", source=self.source, folder=folder, cause=cause_of(error))
            ) from error

    def _into_folder(self, folder: Path) -> Path | None:
        """Restores an embedded library.

        The old library may be too damaged to open, so only its accounts, grants and tokens are read from it.
        """
        with out_of_use(folder):
            finish_swap(folder)
            is_occupied = _folder_holds_anything(folder)
            if is_occupied and not self.replace:
                raise InputError(say("backups.folder_occupied", folder=folder))
            current = _access_in(folder) if is_occupied else NO_ACCESS
            with FileLock(folder / f"{WRITER}.lock"), self._unpacked(folder) as backup:
                notices = settle_access(backup, NO_ACCESS if self.old_access else current)
                backup.database.engine.dispose()
                aside = _folder_aside(folder) if is_occupied else backup.folder / "old"
                swap(folder, backup.folder, aside, _PARTS)
        for notice in notices:
            self.on_notice(notice)
        return aside if is_occupied else None

    def _into_store(self, store: Store) -> Path | None:
        """Restores a shared library.

        If it is stopped at any step, it leaves either the old catalog or the new one, with all of that catalog's
        originals, and never with the other's index.
        """
        with store.database.out_of_use(), store.writing():
            is_occupied = holds_anything(store.database)
            if is_occupied and not self.replace:
                place = store.database.place
                raise InputError(say("backups.place_occupied", place=place))
            with self._unpacked(store.folder) as backup:
                aside = _folder_aside(store.folder) if is_occupied else None
                if aside:
                    aside.mkdir(mode=0o700)
                    back_up(store, aside / "backup.zip", despite_damage=True)
                notices = settle_access(backup, NO_ACCESS if self.old_access else read_access(store.database))
                _copy(backup, store)
        for notice in notices:
            self.on_notice(notice)
        return aside

    @contextmanager
    def _unpacked(self, within: Path) -> Iterator[Store]:
        with staging_folder(within) as staging:
            self._extract(staging)
            store = Store(staging)
            try:
                if problems := store.database.problems():
                    raise InputError(say("backups.damaged", source=self.source, cause=one_line(problems[0])))
                if not self.despite_damage and (damage := damaged_originals(store)):
                    raise InputError(
                        say("backups.partly_damaged", source=self.source, damage=in_brief(damage), remedy=_THE_REST)
                    )
                yield store
            finally:
                store.database.engine.dispose()

    def _extract(self, staging: Path) -> None:
        source = self.source
        source.stat()  # This raises if the file is missing.
        try:
            with zipfile.ZipFile(source) as archive:
                if json.loads(archive.read(MANIFEST))["format"] > FORMAT:
                    raise InputError(say("backups.too_new", source=source))
                members = [member for member in archive.infolist() if MEMBER.fullmatch(member.filename)]
                size = sum(member.file_size for member in members)
                if size > shutil.disk_usage(staging).free:
                    raise StorageError(say("backups.no_room", source=source, size=size // 2**20))
                archive.extract(CATALOG, staging)
                corrupt = [member.filename for member in members if not _try_extract(archive, member, staging)]
        except (*_CORRUPTION_ERRORS, KeyError, TypeError, ValueError, NotImplementedError) as error:
            raise InputError(say("backups.unreadable", source=source, cause=cause_of(error))) from error
        if corrupt and not self.despite_damage:
            raise InputError(say("backups.parts_unreadable", source=source, damage=in_brief(corrupt), remedy=_THE_REST))
        if any(name.startswith("index/") for name in corrupt):
            shutil.rmtree(staging / "index", ignore_errors=True)


def _try_extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, staging: Path) -> bool:
    try:
        if member.filename != CATALOG:
            archive.extract(member, staging)
    except _CORRUPTION_ERRORS:
        (staging / member.filename).unlink(missing_ok=True)
        return False
    return True


def _copy(backup: Store, store: Store) -> None:
    """Copies an unpacked backup into a shared store."""
    # Each catalog notes the other's originals, so that whichever stands in the end knows that they may be deleted.
    store.unused_originals.note(backup.originals.stored())
    backup.unused_originals.note(store.unused_originals.needed())
    for digest in backup.originals.stored():
        data = backup.originals.get(digest)
        if content_hash(data) == digest:
            store.originals.put(data)
    for name in backup.files.names(TABLES):
        store.files.copy_in(name, backup.folder / name)
    store.files.delete_folder("index")
    copy_catalog(backup.database, store.database)
    # A table's versions go last, so that none names a file which is not there yet.
    for name in sorted(backup.files.names("index"), key=lambda name: "/_versions/" in name):
        store.files.copy_in(name, backup.folder / name)
    store.unused_originals.clear()
    if load_saved(backup.folder) and not load_saved(store.folder):
        shutil.move(backup.folder / "settings.json", store.folder / "settings.json")


def _access_in(folder: Path) -> AccessCopy | None:
    """Returns the accounts, grants and tokens of the library in a folder, or None if its catalog cannot be read."""
    try:
        database = Sqlite(folder, has_files=True)
    except StorageError:
        return None
    try:
        return read_access(database)
    except StorageError:
        return None
    finally:
        database.engine.dispose()


def _folder_aside(folder: Path) -> Path:
    return folder / f"before-restore-{time.strftime('%Y%m%d')}-{secrets.token_hex(4)}"


def _folder_holds_anything(folder: Path) -> bool:
    """Says whether a restore would replace anything. An empty catalog does not count, since any command makes one."""
    path = folder / CATALOG
    if not path.exists() or not path.stat().st_size or load_saved(folder) or (folder / LIBRARY_ID).exists():
        return any((folder / name).exists() for name in _PARTS)
    if Originals(Folder(folder)).stored():
        return True
    try:
        with closing(sqlite3.connect(path)) as catalog:
            return any(catalog.execute(f"SELECT 1 FROM {table.name}").fetchone() for table in USERS_TABLES)
    except sqlite3.Error:
        return True


def settle_access(backup: Store, current: AccessCopy | None) -> list[Notice]:
    """Sets who has access in the unpacked backup, and returns notices that say what was done.

    `current` is the access in the library that is being replaced, or None if its catalog cannot be read.
    """
    rows = AccountRows(backup.database)
    notices = []
    backup_accounts = rows.all()
    if current is None:
        # Nothing says which tokens were withdrawn since, and the secret that signed them is still there.
        TokenRows(backup.database).withdraw()
        for name in backup_accounts:
            rows.change(name, stamp=secrets.token_hex(16))
        notices.append(Notice(code="tokens_ended", message=say("backups.tokens_ended")))
    elif current.accounts:
        # A private collection's name is never used twice, so it tells a person from a later one of the same name.
        still_here = {account["private_collection"] for account in current.accounts}
        removed = [account for account in backup_accounts.values() if account.private_collection not in still_here]
        for account in removed:
            erase_account(backup, account)
        notices.append(Notice(code="access_kept", message=say("backups.access_kept")))
        if removed:
            names = listed([account.name for account in removed], "en", _MOST_NAMED)
            notices.append(Notice(code="accounts_left_out", message=say("backups.accounts_left_out", names=names)))
    if current:
        write_access(backup.database, current)
    if backup_accounts and not (current and current.accounts):
        names = listed(list(backup_accounts), "en", _MOST_NAMED)
        notices.append(Notice(code="accounts_restored", message=say("backups.accounts_restored", names=names)))
    return notices
