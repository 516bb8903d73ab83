"""Which documents a file in a synced folder stands for, once people have had their say."""

from collections.abc import Sequence

from rag_core.messages import say
from rag_core.storage.catalog import LiveRevision
from rag_core.storage.decisions import Decision

LEFT_OUT = {
    "erased": say("library.left_out_erased"),
    "replaced": say("library.left_out_replaced"),
}
MOVED_MEANWHILE = say("library.moved_meanwhile")


def followers(documents: Sequence[LiveRevision], decided: Sequence[Decision], to: str | None) -> list[LiveRevision]:
    """Of one file's documents, those that the folder keeps up to date. `to` is the folder's collection."""
    replaced = {each.document_id for each in decided if each.kind == "replaced"}
    return [each for each in documents if each.document not in replaced and (decided or to in (None, each.collection))]


def why_left_out(documents: Sequence[LiveRevision], decided: Sequence[Decision]) -> str | None:
    """The folder makes no new document of a file about which anything was decided."""
    if not decided or followers(documents, decided, None):
        return None
    return LEFT_OUT["replaced" if documents else "erased"]
