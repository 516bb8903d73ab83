"""Turns a file's bytes into blocks of text, each with its heading path and page. Each format has its own module."""

from rag_core.reading.blocks import Block, BlockKind, Reading
from rag_core.reading.file_types import SUFFIXES
from rag_core.reading.readers import READER_VERSION, read, read_flat

__all__ = ["READER_VERSION", "SUFFIXES", "Block", "BlockKind", "Reading", "read", "read_flat"]
