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
    """A file that is added again with the same origin is the same document."""
    content: Path | bytes | Callable[[], bytes]
    folder: str | None = None
    """This is the origin of the added folder that the file was found under, if any."""
    collection: str = DEFAULT_COLLECTION
    """The file goes to this collection if it is new and no collection is named."""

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
    """Names uploads. A name gets a number if it is `taken`, or belongs to a different file in the same call."""
    uploads: dict[str, bytes] = {}
    for given, data in files:
        name = shown(given)
        stem, suffix = posixpath.splitext(name)
        copy = 1
        while name in taken or uploads.setdefault(name, data) != data:
            copy += 1
            name = f"{stem} ({copy}){suffix}"
    return [IncomingFile(name, f"upload:{name}", data) for name, data in uploads.items()]


def from_file(path: Path) -> IncomingFile:
    return IncomingFile(shown(path.name), origin_of(path), path)


def origin_of(path: Path) -> str:
    """Returns the real path as text. Bytes that are not UTF-8 are escaped, so two such names stay two documents."""
    return os.fsencode(os.path.realpath(path)).decode("utf-8", "backslashreplace")


def from_paths(paths: Iterable[str | os.PathLike[str]], data_folder: Path) -> list[IncomingFile | AddResult]:
    """Lists the files under these paths, each once. What will not be read is listed as an `AddResult`."""
    found: dict[object, IncomingFile | AddResult] = {}
    for path in (Path(path).expanduser() for path in paths):
        items: Iterable[IncomingFile | AddResult] = (
            _in_folder(path, data_folder) if path.is_dir() else [from_file(path)]
        )
        for item in items:
            # A result has no origin, so its position serves as a unique key.
            key = item.origin if isinstance(item, IncomingFile) else len(found)
            found.setdefault(key, item)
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
    """Returns a file that was found in a folder, or the reason for skipping it.

    A link is skipped if it leads out of the folder or into the data folder. Whoever can write to a shared folder could
    otherwise have any file of this machine read.
    """
    name = shown(path.relative_to(folder).as_posix())
    target = Path(os.path.realpath(path))
    if path.is_symlink() and (
        not target.is_relative_to(folder.resolve()) or target.is_relative_to(data_folder.resolve())
    ):
        return AddResult(source=name, status="skipped", cause=say("files.link_outside"))
    if fold(path.suffix) not in SUFFIXES:
        return AddResult(source=name, status="skipped", cause=say("files.type_skipped"))
    return IncomingFile(name, origin_of(target), target, origin_of(folder))


def is_hidden(name: str) -> bool:
    """Says whether a file is hidden, is a lock file, or is one that an editor or a download has not finished."""
    return name.startswith((".", "~$")) or fold(name).endswith(
        ("~", ".tmp", ".part", ".partial", ".crdownload", ".swp")
    )


def shown(name: str) -> str:
    """Makes a file's name safe to show: it is put on one line, and undecodable bytes are replaced."""
    return clean(re.sub(r"[\n\r\t]", " ", re.sub("[\ud800-\udfff]", "\ufffd", name))) or "unnamed"


def check_size(size: int, limit_mb: int) -> None:
    if size > limit_mb * 2**20:
        raise UnreadableFileError(say("files.too_large", size=size / 2**20, most=limit_mb))
