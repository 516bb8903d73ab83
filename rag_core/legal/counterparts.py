"""The provision of one act that is closest in wording to a provision of another, as when a code has been replaced."""

from itertools import product

from rag_core.legal.asked_references import Reference
from rag_core.legal.graph_lookup import Entry, Lookup
from rag_core.library.library import Library
from rag_core.messages import say
from rag_core.references.acts import KnownAct
from rag_core.retrieval.query import parse
from rag_core.retrieval.searching import search
from rag_core.schemas import Notice

_CLOSE_ENOUGH = 0.55
_SHARED_TERMS = 0.6


def counterparts(library: Library, lookup: Lookup) -> tuple[list[Reference], list[Notice]]:
    """In each act that is named with no number of its own."""
    inquiry, numbered = lookup.inquiry, {entry.target.act for entry in lookup.entries}
    named = (act for name in inquiry.asked.named for act in name.acts)
    acts = [act for act in named if act not in numbered and act.revision in inquiry.revisions]
    found, notices = [], []
    for entry, act in product(lookup.found, acts):
        other = _closest(library, entry, act)
        key = "legal.counterpart" if other else "legal.no_counterpart"
        message = say(key, inquiry.language, other=other, act=act.title, provision=entry.target)
        notices.append(Notice(code="counterpart", message=message))
        found += [other] if other else []
    return found, notices


def _closest(library: Library, entry: Entry, act: KnownAct) -> Reference | None:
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
