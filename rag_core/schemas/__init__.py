"""The objects that cross the public API: the same in Python, on the command line and in the pages."""

from rag_core.schemas.answers import (
    Answer,
    Citation,
    Event,
    Layout,
    Passage,
    Route,
    RouteType,
    Sentence,
    Support,
    Turn,
    markers_shown,
)
from rag_core.schemas.documents import (
    DEFAULT_COLLECTION,
    DOCUMENT_CLASSES,
    AddResult,
    Document,
    DocumentClass,
    Notice,
    OnProgress,
    Progress,
)
from rag_core.schemas.traces import CandidateTrace, CheckTrace, ModelCall, SearchTrace, StepTrace, Trace

__all__ = [
    "DEFAULT_COLLECTION",
    "DOCUMENT_CLASSES",
    "AddResult",
    "Answer",
    "CandidateTrace",
    "CheckTrace",
    "Citation",
    "Document",
    "DocumentClass",
    "Event",
    "Layout",
    "ModelCall",
    "Notice",
    "OnProgress",
    "Passage",
    "Progress",
    "Route",
    "RouteType",
    "SearchTrace",
    "Sentence",
    "StepTrace",
    "Support",
    "Trace",
    "Turn",
    "markers_shown",
]
