"""Exact figures from tables. `planning` turns a question into a `TableQuery`, and `executing` computes it."""

from rag_core.schemas import TableQuery

__all__ = ["TableQuery"]
