"""Excel and OpenDocument spreadsheets. calamine gives the values, and a module for each format how they look."""

from rag_core.reading.formats.workbook.reader import read

__all__ = ["read"]
