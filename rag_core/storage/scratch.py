"""Manages the folders in which a backup or a restore works, and cleans up after one that was cut off."""

import json
import os
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from rag_core.storage.files import Folder

_RESTORING = ".restoring-"
_BACKING_UP = ".footnote-"
_NOTE = "scratch.json"
_SWAP = "swap.json"


@contextmanager
def staging_folder(data: Path) -> Iterator[Path]:
    """Yields a temporary folder within the data folder, so that what it holds can be moved into place."""
    with _lock(data):
        try:
            yield _made(data / f"{_RESTORING}{secrets.token_hex(8)}")
        finally:
            _clear(data)


@contextmanager
def scratch_beside(target: Path, data: Path) -> Iterator[Path]:
    """Yields a temporary folder beside `target`. Its path is noted in the data folder, unless that is read-only."""
    path = target.absolute().with_name(f"{_BACKING_UP}{secrets.token_hex(8)}")
    with _noted(path, data):
        try:
            yield _made(path)
        finally:
            shutil.rmtree(path, ignore_errors=True)


def clear_scratch(data: Path) -> None:
    """Deletes the scratch folders that a backup or a restore left behind, unless one is still running."""
    if (data / _NOTE).exists() or any(data.glob(f"{_RESTORING}*")):
        with suppress(Timeout, OSError):
            lock = _lock(data)
            if not lock.is_locked:
                with lock.acquire(timeout=0):
                    _clear(data)


def swap(data: Path, new: Path, aside: Path, parts: Sequence[str]) -> None:
    """Moves the data folder's `parts` to `aside`, and puts those in `new` in their place.

    Once the plan is written, a swap that is cut off is finished by the next start.
    """
    plan = {
        "new": new.name,
        "aside": aside.relative_to(data).as_posix(),
        "parts": list(parts),
        "coming": [name for name in parts if (new / name).exists()],
    }
    for path in new.rglob("*"):
        if path.is_file():
            with path.open("r+b") as file:
                os.fsync(file.fileno())
    Folder(data).write(_SWAP, json.dumps(plan).encode())
    finish_swap(data)


def finish_swap(data: Path) -> None:
    if not (data / _SWAP).exists():
        return
    with _lock(data):
        if not (data / _SWAP).exists():  # Whoever held the lock has finished the swap.
            return
        plan = json.loads((data / _SWAP).read_bytes())
        new = data / plan["new"]
        aside = _made(data / plan["aside"])
        waiting = [name for name in plan["coming"] if (new / name).exists()]
        for name in plan["parts"]:
            if (data / name).exists() and (name in waiting or name not in plan["coming"]):
                shutil.move(data / name, aside / name)
        for name in reversed(waiting):
            shutil.move(new / name, data / name)
        (data / _SWAP).unlink()


@contextmanager
def _noted(path: Path, data: Path) -> Iterator[None]:
    if not os.access(data, os.W_OK):
        yield
        return
    with _lock(data):
        _clear_noted(data)
        Folder(data).write(_NOTE, json.dumps(str(path)).encode())
        try:
            yield
        finally:
            (data / _NOTE).unlink()


def _clear(data: Path) -> None:
    _clear_noted(data)
    if not (data / _SWAP).exists():  # During a swap, a staging folder holds half of the new library.
        for folder in data.glob(f"{_RESTORING}*"):
            shutil.rmtree(folder, ignore_errors=True)


def _clear_noted(data: Path) -> None:
    with suppress(FileNotFoundError):
        path = Path(json.loads((data / _NOTE).read_bytes()))
        if path.name.startswith(_BACKING_UP):
            shutil.rmtree(path, ignore_errors=True)
        (data / _NOTE).unlink()


def _made(path: Path) -> Path:
    path.mkdir(mode=0o700, exist_ok=True)
    return path


def _lock(data: Path) -> FileLock:
    """Returns the scratch lock. Take it after the writer's lock, never before. Its holder may take it again."""
    return FileLock(data / "scratch.lock", is_singleton=True)
