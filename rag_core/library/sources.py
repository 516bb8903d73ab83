"""What there is to add: files, the files in folders, and uploads."""

import os
import posixpath
import re
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from rag_core.errors import UnreadableFileError, cause_of
from rag_core.messages import say
from rag_core.reading import SUFFIXES
from rag_core.schemas import DEFAULT_COLLECTION, AddResult
from rag_core.text.normalising import clean, fold


@dataclass(frozen=True)
class IncomingFile:
    name: str
    origin: str
    """What makes it the same document when it is added again."""
    content: Path | bytes | Callable[[], bytes]
    folder: str | None = None
    """The folder that it was found under, as an origin."""
    collection: str = DEFAULT_COLLECTION
    """Where it goes if it is new, and no collection is named."""

    def read(self, limit_mb: int) -> bytes:
        if not isinstance(self.content, Path):
            data = self.content if isinstance(self.content, bytes) else self.content()
            check_size(len(data), limit_mb)
            return data
        try:
            check_size(self.content.stat().st_size, limit_mb)
            if not self.content.is_file():
                raise UnreadableFileError(say("files.not_regular"))
            return self.content.read_bytes()
        except OSError as error:
            cause = cause_of(error)
            raise UnreadableFileError(cause[0].lower() + cause[1:]) from error


def from_uploads(files: Iterable[tuple[str, bytes]], taken: Container[str] = ()) -> list[IncomingFile]:
    """A file is numbered if its name is `taken`, or is that of a different file that came with it."""
    uploads: dict[str, bytes] = {}
    for given, data in files:
        stem, suffix = posixpath.splitext(name := shown(given))
        copy = 1
        while name in taken or uploads.setdefault(name, data) != data:
            copy += 1
            name = f"{stem} ({copy}){suffix}"
    return [IncomingFile(name, f"upload:{name}", data) for name, data in uploads.items()]


def from_file(path: Path) -> IncomingFile:
    return IncomingFile(shown(path.name), origin_of(path), path)


def origin_of(path: Path) -> str:
    """Bytes that are not UTF-8 are escaped, so that two such names stay two documents."""
    return os.fsencode(os.path.realpath(path)).decode("utf-8", "backslashreplace")


def from_paths(paths: Iterable[str | os.PathLike[str]], data_folder: Path) -> list[IncomingFile | AddResult]:
    """A result stands for what will not be read. A file reached twice is listed once."""
    found: dict[object, IncomingFile | AddResult] = {}
    for path in (Path(path).expanduser() for path in paths):
        for item in _in_folder(path, data_folder) if path.is_dir() else [from_file(path)]:
            found.setdefault(item.origin if isinstance(item, IncomingFile) else len(found), item)
    return list(found.values())


def _in_folder(folder: Path, data_folder: Path) -> Iterator[IncomingFile | AddResult]:
    errors: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=errors.append):
        folders[:] = sorted(
            name for name in folders if not is_hidden(name) and Path(parent, name).resolve() != data_folder.resolve()
        )
        for name in folders:
            if Path(parent, name).is_symlink():
                yield AddResult(source=shown(name), status="skipped", cause=say("files.link_to_folder"))
        for name in sorted(files):
            if not is_hidden(name):
                yield _found_in(folder, Path(parent, name), data_folder)
    for error in errors:
        yield AddResult(source=shown(str(error.filename)), status="failed", cause=cause_of(error).lower())


def _found_in(folder: Path, path: Path, data_folder: Path) -> IncomingFile | AddResult:
    """Whoever can write to a shared folder could otherwise have any file of this machine read, by a link to it."""
    name, target = shown(path.relative_to(folder).as_posix()), Path(os.path.realpath(path))
    if path.is_symlink() and (
        not target.is_relative_to(folder.resolve()) or target.is_relative_to(data_folder.resolve())
    ):
        return AddResult(source=name, status="skipped", cause=say("files.link_outside"))
    if fold(path.suffix) not in SUFFIXES:
        return AddResult(source=name, status="skipped", cause=say("files.type_skipped"))
    return IncomingFile(name, origin_of(target), target, origin_of(folder))


def is_hidden(name: str) -> bool:
    """Or it is a lock file, or one that an editor or a download has not finished."""
    return name.startswith((".", "~$")) or fold(name).endswith(
        ("~", ".tmp", ".part", ".partial", ".crdownload", ".swp")
    )


def shown(name: str) -> str:
    return clean(re.sub(r"[\n\r\t]", " ", re.sub("[\ud800-\udfff]", "\ufffd", name))) or "unnamed"


def check_size(size: int, limit_mb: int) -> None:
    if size > limit_mb * 2**20:
        raise UnreadableFileError(say("files.too_large", size=size / 2**20, most=limit_mb))
