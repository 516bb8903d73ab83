"""Reads PDF files. A PDF has only placed letters, so each module here recovers one level of structure from the last."""

from rag_core.reading.formats.pdf.page_reader import read

__all__ = ["read"]
