"""Caches what takes seconds to derive from a model, in the user's cache folder. Nothing there is from a document."""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from platformdirs import user_cache_path

from rag_core.whole_files import write_whole

T = TypeVar("T")


def load_or_build(name: str, inputs: Iterable[Path], make: Callable[[], bytes], load: Callable[[Path | bytes], T]) -> T:
    """Loads the cached result, or makes it again if one of `inputs` has changed or if it does not load.

    The cache folder may be read-only.
    """
    files = [path.resolve() for path in inputs]
    identity = _digest([name, *files])
    state = _digest((status.st_size, status.st_mtime_ns) for status in map(Path.stat, files))
    path = user_cache_path("footnote", appauthor=False) / f"{identity}-{state}"
    with suppress(Exception):  # A missing or damaged file gives errors of every kind.
        return load(path)
    made = make()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        for former in path.parent.glob(f"{identity}-*"):
            former.unlink()
        write_whole(path, made)
    return load(made)


def _digest(parts: Iterable[object]) -> str:
    return hashlib.sha256(repr([*map(str, parts)]).encode()).hexdigest()[:16]
