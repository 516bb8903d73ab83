"""Calls the reader for a file, and turns whatever goes wrong in it into an error that names the cause."""

from dataclasses import replace
from importlib import import_module

from rag_core.errors import UnreadableFileError, cause_of
from rag_core.messages import say
from rag_core.reading import limits
from rag_core.reading.blocks import Reading, tidied, under_headings
from rag_core.reading.file_types import CODE_LANGUAGES, kind_of, suffix_of

# Raise this when a reader's output changes: `add` then reads stored files again.
READER_VERSION = 2


def read(name: str, data: bytes) -> Reading:
    reading = read_flat(name, data)
    return replace(reading, blocks=under_headings(reading.blocks))


def read_flat(name: str, data: bytes, *, depth: int = 0) -> Reading:
    """With headings as blocks of their own. `depth` is the number of messages that the file is attached within."""
    if not data:
        raise UnreadableFileError(say("files.empty"))
    try:
        kind = kind_of(name, data)
        extras: dict[str, list[object]] = {"code": [CODE_LANGUAGES.get(suffix_of(name), "")], "mail": [depth]}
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
        raise UnreadableFileError(
            " ".join([say("files.no_text"), *(each.message for each in reading.notices)]).rstrip(".")
        )
    return replace(reading, blocks=blocks)
