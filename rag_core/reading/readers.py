"""Reads a file of any type, and the files inside it."""

from collections.abc import Container
from dataclasses import replace
from importlib import import_module
from typing import Literal

from rag_core.errors import UnreadableFileError, cause_of
from rag_core.messages import joined, say
from rag_core.reading import limits
from rag_core.reading.blocks import Block, Reading, tidied, under_headings
from rag_core.reading.checking import completed
from rag_core.reading.file_types import CODE_LANGUAGES, kind_of, suffix_of
from rag_core.reading.structure.back_matter import with_back_matter
from rag_core.reading.structure.contents import with_contents
from rag_core.reading.structure.levels import with_levels
from rag_core.schemas import Notice

# Raise this when a reader's output changes: `add` then reads stored files again.
READER_VERSION = 7
_MAY_HOLD_FILES = ("mail", "saved_page", "outlook", "archive", "docx", "old_office")
_WITHOUT_AN_OUTLINE = ("mail", "outlook", "archive", "old_office", "slides", "odp", "code", "json_text", "transcript")
"""These have none, or are made of files that each have their own."""
Role = Literal["attachment", "member"]


def read(name: str, data: bytes) -> Reading:
    reading = read_flat(name, data)
    return replace(reading, blocks=under_headings(reading.blocks))


def read_flat(name: str, data: bytes, *, depth: int = 0, by_ocr: Container[int] = ()) -> Reading:
    """Reads a file, and leaves its headings as blocks of their own.

    `depth` is the number of files that this one is within. The pages in `by_ocr` are read from their pictures.
    """
    if not data:
        raise UnreadableFileError(say("files.empty"))
    limits.check(depth, limits.DEEPEST_ATTACHMENT, "levels")
    try:
        kind = kind_of(name, data)
        extras: dict[str, list[object]] = {"code": [CODE_LANGUAGES.get(suffix_of(name), "")], "pdf": [by_ocr]}
        extras |= {container: [depth] for container in _MAY_HOLD_FILES}
        reading: Reading = import_module(f"rag_core.reading.formats.{kind}").read(data, *extras.get(kind, []))
    except UnreadableFileError:
        raise
    except RecursionError as error:
        raise UnreadableFileError(say("files.too_deep")) from error
    except MemoryError as error:
        raise UnreadableFileError(say("files.too_much_memory", most=limits.MOST_MEMORY_MB)) from error
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # parsers raise errors of every kind, and a Rust panic is not even an Exception
        raise UnreadableFileError(say("files.damaged_because", cause=cause_of(error))) from error
    blocks = [block for block in map(tidied, reading.blocks) if block.text]
    if not blocks:
        raise UnreadableFileError(joined([say("files.no_text"), *(notice.message for notice in reading.notices)]))
    if not reading.is_data and kind not in _WITHOUT_AN_OUTLINE:
        blocks = with_levels(with_back_matter(with_contents(blocks)))
    return replace(reading, blocks=blocks, report=completed(reading.report, blocks, reading.pages))


def inner_file(name: str, data: bytes, depth: int, role: Role = "attachment") -> Reading:
    """Reads a file that is inside another. If it cannot be read, a notice names it, and the rest are still read."""
    try:
        reading = read_flat(name, data, depth=depth + 1)
    except UnreadableFileError as error:
        key = "files.member_unread" if role == "member" else "files.attachment_unread"
        notice = Notice(code="part_unread", message=say(key, name=name, cause=error))
        return Reading([], notices=[notice], wants_ocr="Tesseract" in str(error))
    notices = [
        Notice(code=inner.code, message=say(f"files.in_{role}", name=name, cause=inner.message))
        for inner in reading.notices
    ]
    return replace(reading, blocks=[replace(block, page=None) for block in reading.blocks], notices=notices)


def under(title: str, reading: Reading) -> Reading:
    """Puts a reading under a title, and moves its own headings down below that."""
    inside = [replace(block, depth=block.depth + 3) if block.kind == "heading" else block for block in reading.blocks]
    return replace(reading, blocks=[Block(title, "heading", 0), *inside] if inside else [])
