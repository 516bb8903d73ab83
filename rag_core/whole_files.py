"""Writes a file whole or not at all, so that a full disk or a crash never costs the file that was there."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

PRIVATE = 0o600
USUAL = 0o666


def write_whole(path: Path, data: bytes, *, mode: int = PRIVATE, is_replacing: bool = True) -> None:
    """Raises `OSError` if it fails. Without `is_replacing`, raises `FileExistsError` if another writer came first."""
    partial = path.with_name(f"{path.name[:64]}.{secrets.token_hex(4)}.partial")
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if is_replacing:
            partial.replace(path)
        else:
            os.link(partial, path)
    finally:  # On a full disk, a half-written file would keep the disk full.
        partial.unlink(missing_ok=True)
    _make_name_last(path.parent)


def _make_name_last(folder: Path) -> None:
    """A new name is on the disk only once its folder is. Windows and some network shares cannot be asked."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_export(path: Path, data: bytes) -> None:
    """Writes a file that a person named. It follows a symbolic link, and an existing file keeps its permissions."""
    target = path.resolve()
    mode = target.stat().st_mode & 0o777 if target.exists() else USUAL
    write_whole(target, data, mode=mode)
