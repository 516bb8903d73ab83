"""PDF files. A PDF has only placed letters, so each module here recovers one level of structure from the last."""

from rag_core.reading.pdf.document import read

__all__ = ["read"]
