"""Picks the reader for a file, and turns whatever goes wrong in it into an error that names the cause."""

from dataclasses import replace
from importlib import import_module
from pathlib import PurePath

from rag_core.errors import UnreadableFileError, cause_of
from rag_core.reading.blocks import Reading, under_headings
from rag_core.text.normalising import fold

# Raise this when a reader's output changes: `add` then reads stored files again.
READER_VERSION = 1

_READERS = {
    ".pdf": "pdf",
    ".docx": "docx",
    ".md": "markdown",
    ".markdown": "markdown",
    ".txt": "plain",
    ".text": "plain",
}
SUFFIXES = tuple(_READERS)


def read(name: str, data: bytes) -> Reading:
    if not data:
        raise UnreadableFileError("the file is empty")
    reader = import_module(f"rag_core.reading.{_reader_name(name, data)}")
    try:
        reading: Reading = reader.read(data)
    except UnreadableFileError:
        raise
    except Exception as error:  # parsers raise errors of every kind on damaged files
        raise UnreadableFileError(f"the file is damaged ({cause_of(error)})") from error
    blocks = under_headings(reading.blocks)
    if not blocks:
        raise UnreadableFileError("the file holds no text")
    return replace(reading, blocks=blocks)


def _reader_name(name: str, data: bytes) -> str:
    suffix = PurePath(fold(name)).suffix
    if data.startswith(b"%PDF-"):
        return "pdf"
    if suffix not in _READERS:
        kind = f"{suffix} files are" if suffix else "files without an extension are"
        raise UnreadableFileError(f"{kind} not supported; Footnote reads PDF, DOCX, Markdown and text")
    return _READERS[suffix]
