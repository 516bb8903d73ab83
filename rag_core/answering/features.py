"""The one list of features. The workflow knows no more of them than this."""

from rag_core.documents import feature as documents
from rag_core.feature import Feature
from rag_core.review import feature as review
from rag_core.sheets import feature as sheets
from rag_core.statutes import feature as statutes
from rag_core.versions import feature as versions

FEATURES: list[Feature] = [versions, statutes, sheets, review, documents]
"""The first that recognises a question answers it. All may amend the answer, from the last to the first."""
