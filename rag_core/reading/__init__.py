"""A file's bytes to blocks of text, each with its heading path and page. One module a format."""

from rag_core.reading.blocks import Block, BlockKind, Reading
from rag_core.reading.formats import READER_VERSION, read, read_flat
from rag_core.reading.kinds import SUFFIXES

__all__ = ["READER_VERSION", "SUFFIXES", "Block", "BlockKind", "Reading", "read", "read_flat"]
