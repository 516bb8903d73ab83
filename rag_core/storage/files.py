"""Defines where the originals and the index are kept: in the data folder, or in a bucket.

File names are chosen by Footnote, never by a user, and have `/` between their parts.
"""

import shutil
from contextlib import AbstractContextManager
from pathlib import Path
from typing import IO, Protocol

from rag_core.whole_files import write_whole


class Files(Protocol):
    place: str
    options: dict[str, str] | None
    """The storage options that LanceDB needs to reach `place`."""

    def reading(self, name: str) -> AbstractContextManager[IO[bytes]]:
        """Raises `FileNotFoundError` only if the file is known not to be there."""

    def write(self, name: str, data: bytes) -> None:
        """Writes the file whole or not at all. Once this returns, the file survives a crash."""

    def copy_in(self, name: str, path: Path) -> None: ...

    def names(self, folder: str) -> list[str]:
        """Returns the name of every file below the folder, at any depth."""

    def delete(self, name: str) -> None: ...

    def delete_folder(self, folder: str) -> None: ...

    def check_reachable(self) -> None: ...


class Folder:
    options: dict[str, str] | None = None

    def __init__(self, root: Path) -> None:
        self._root = root
        self.place = str(root)

    def reading(self, name: str) -> IO[bytes]:
        return (self._root / name).open("rb")

    def write(self, name: str, data: bytes) -> None:
        path = self._root / name
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(path, data)

    def copy_in(self, name: str, path: Path) -> None:
        (self._root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, self._root / name)

    def names(self, folder: str) -> list[str]:
        return [path.relative_to(self._root).as_posix() for path in (self._root / folder).rglob("*") if path.is_file()]

    def delete(self, name: str) -> None:
        (self._root / name).unlink(missing_ok=True)

    def delete_folder(self, folder: str) -> None:
        if (self._root / folder).exists():
            shutil.rmtree(self._root / folder)

    def check_reachable(self) -> None:
        self._root.stat()
