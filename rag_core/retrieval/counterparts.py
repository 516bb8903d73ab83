"""The provision of one act that is closest in wording to a provision of another, as when a code has been replaced."""

from rag_core.library.acts import KnownAct
from rag_core.library.library import Library
from rag_core.retrieval.asked_references import Reference
from rag_core.retrieval.graph_lookup import Entry
from rag_core.retrieval.query import parse
from rag_core.retrieval.searching import search

_CLOSE_ENOUGH = 0.55
_SHARED_TERMS = 0.6


def counterpart(library: Library, entry: Entry, act: KnownAct) -> Reference | None:
    first = entry.named_passages()[0]
    wording = (
        f"{entry.provision.title if entry.provision else ''} "
        f"{first.text.partition(entry.target.number)[2] or first.text}"
    )
    hits = search(library, parse(wording[:600]), [act.revision]).hits
    best = next((hit for hit in hits if hit.passage.provision), None)
    if best is None or ((best.closeness or 0) < _CLOSE_ENOUGH and best.coverage < _SHARED_TERMS):
        return None
    return Reference(act.unit, best.passage.provision, (), act.title, (act,))
