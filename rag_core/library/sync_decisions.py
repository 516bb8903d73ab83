"""Tells which documents a synced file updates, given that people may have erased, replaced or moved them."""

from collections.abc import Sequence

from rag_core.messages import say
from rag_core.storage.decisions import SyncDecision
from rag_core.storage.records import LiveRevision

LEFT_OUT = {
    "erased": say("library.left_out_erased"),
    "replaced": say("library.left_out_replaced"),
}
HELD = say("library.left_out_held")
MOVED_MEANWHILE = say("library.moved_meanwhile")


def followers(documents: Sequence[LiveRevision], decided: Sequence[SyncDecision]) -> list[LiveRevision]:
    """Returns those of one file's documents that the sync keeps up to date, in whichever collection they are."""
    replaced = {decision.document_id for decision in decided if decision.kind == "replaced"}
    return [document for document in documents if document.document not in replaced]


def why_left_out(documents: Sequence[LiveRevision], decided: Sequence[SyncDecision]) -> str | None:
    """Returns the reason why the sync leaves a file out, or None if it follows the file.

    The sync makes no new document of a file about which anything was decided.
    """
    if any(decision.kind == "held" for decision in decided):
        return HELD
    if not decided or followers(documents, decided):
        return None
    return LEFT_OUT["replaced" if documents else "erased"]
