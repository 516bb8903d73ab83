"""Each file's bytes, under their hash. A file's own name never becomes a path."""

import hashlib
import os
from pathlib import Path

from rag_core.errors import StorageError, cause_of


def content_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Originals:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def has(self, data: bytes) -> bool:
        path = self.path(content_hash(data))
        return path.is_file() and path.read_bytes() == data

    def put(self, data: bytes) -> None:
        path = self._folder / content_hash(data)
        if self.has(data):
            return
        self._folder.mkdir(exist_ok=True)
        partial = path.with_suffix(".partial")
        try:
            with partial.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:  # on a full disk, half a file would keep it full
            partial.unlink(missing_ok=True)

    def path(self, digest: str) -> Path:
        return self._folder / digest

    def get(self, digest: str, most: int = -1) -> bytes:
        try:
            with self.path(digest).open("rb") as file:
                return file.read(most)
        except OSError as error:
            raise StorageError(f"The stored copy of the file cannot be read: {cause_of(error)}.") from error

    def keep_only(self, digests: set[str]) -> None:
        """Other files in the folder are not ours, and stay."""
        for path in self._folder.glob("[0-9a-f]" * 64 + "*"):
            if path.name not in digests:
                path.unlink()
