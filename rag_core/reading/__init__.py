"""A file's bytes to blocks of text, each with its heading path and page. One module a format."""

from rag_core.reading.blocks import Block, BlockKind, Reading
from rag_core.reading.formats import READER_VERSION, SUFFIXES, read

__all__ = ["READER_VERSION", "SUFFIXES", "Block", "BlockKind", "Reading", "read"]
