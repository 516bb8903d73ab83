"""Footnote: answers from your documents, with every sentence accounted for.

Names load on first use, so that importing the package costs nothing.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")  # texts are spread over the cores already
os.environ.setdefault("LANCEDB_LOG", "error")
os.environ.setdefault("LANCE_DEFAULT_IO_BUFFER_SIZE", str(256 * 2**20))  # or a scan reads 2 GB ahead

if TYPE_CHECKING:
    from rag_core.answering.assistant import Assistant
    from rag_core.errors import FootnoteError
    from rag_core.library.cluster import Cluster
    from rag_core.library.library import Library
    from rag_core.schemas import (
        Act,
        AddResult,
        Answer,
        Citation,
        Diff,
        Document,
        Event,
        Notice,
        Passage,
        Review,
        TableQuery,
        Turn,
    )
    from rag_core.settings import Settings

__all__ = [
    "Act",
    "AddResult",
    "Answer",
    "Assistant",
    "Citation",
    "Cluster",
    "Diff",
    "Document",
    "Event",
    "FootnoteError",
    "Library",
    "Notice",
    "Passage",
    "Review",
    "Settings",
    "TableQuery",
    "Turn",
]

_HOMES = {
    "Assistant": "answering.assistant",
    "Cluster": "library.cluster",
    "FootnoteError": "errors",
    "Library": "library.library",
    "Settings": "settings",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'rag_core' has no attribute {name!r}")
    return getattr(import_module(f"rag_core.{_HOMES.get(name, 'schemas')}"), name)
