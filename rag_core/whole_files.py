"""Writes a file whole or not at all, so that a full disk or a crash never costs the file that was there."""

import os
import secrets
from pathlib import Path

PRIVATE, USUAL = 0o600, 0o666


def write_whole(path: Path, data: bytes, *, mode: int = PRIVATE, is_replacing: bool = True) -> None:
    """Raises `OSError`. Without `is_replacing`, that is `FileExistsError` if another writer came first."""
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
    finally:  # on a full disk, half a file would keep it full
        partial.unlink(missing_ok=True)


def write_export(path: Path, data: bytes) -> None:
    """For a file that a person named. It is written through a link, and keeps the permissions that it had."""
    target = path.resolve()
    write_whole(target, data, mode=target.stat().st_mode & 0o777 if target.exists() else USUAL)
