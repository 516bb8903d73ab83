"""Stores each file's bytes under their hash. A file's own name never becomes a path."""

import hashlib
import re

from rag_core.errors import StorageError, cause_of
from rag_core.messages import say
from rag_core.storage.files import Files
from rag_core.storage.tables import delete_tables

ORIGINALS = "originals"
_OURS = re.compile(rf"{ORIGINALS}/([0-9a-f]{{64}}[^/]*)")


def content_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Originals:
    def __init__(self, files: Files) -> None:
        self._files = files

    def has(self, data: bytes) -> bool:
        return self.find(content_hash(data)) == data

    def put(self, data: bytes) -> None:
        if not self.has(data):
            self._files.write(f"{ORIGINALS}/{content_hash(data)}", data)

    def find(self, digest: str, most: int | None = None) -> bytes | None:
        try:
            with self._files.reading(f"{ORIGINALS}/{digest}") as file:
                return file.read() if most is None else file.read(most)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise StorageError(say("storage.original_unreadable", cause=cause_of(error))) from error

    def get(self, digest: str, most: int | None = None) -> bytes:
        if (data := self.find(digest, most)) is None:
            raise StorageError(say("storage.original_missing"))
        return data

    def stored(self) -> set[str]:
        """Returns the names of the stored originals, and ignores other files in the folder.

        A half-written original counts too. Its name has more after the hash.
        """
        return {match[1] for name in self._files.names(ORIGINALS) if (match := _OURS.fullmatch(name))}

    def delete(self, digests: set[str]) -> None:
        """Deletes these originals, their tables and every half-written file. The caller holds the writer's lock."""
        delete_tables(self._files, digests)
        for name in self.stored():
            if name in digests or name.endswith(".partial"):
                self._files.delete(f"{ORIGINALS}/{name}")
