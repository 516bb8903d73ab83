"""Groups the documents that are versions of one another. The less their names say, the more their text must agree."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from rag_core.library.comparing.labels import Label, label_of, ranks_of
from rag_core.storage.catalog import Catalog
from rag_core.storage.records import LiveRevision
from rag_core.text.normalising import fold

_NUMBERED, _NAMESAKES, _STRANGERS = 0.1, 0.6, 0.85
"""The share of phrases in common. Yearly reports share up to half, and contracts from one template nearly all."""
_PASSAGES_COMPARED = 30
MOST_COMPARED = 40
"""Up to this many documents are each compared with every other. Beyond it, only namesakes are found."""
_NEIGHBOURS = 3
_MOST_STRANGERS = 3


@dataclass(frozen=True)
class Family:
    members: list[LiveRevision]
    """Oldest first, if the order is known."""
    labels: list[Label]
    is_ordered: bool


def families_in(documents: list[LiveRevision], catalog: Catalog) -> list[Family]:
    decided: dict[str, list[LiveRevision]] = {}
    by_stem: dict[str, list[LiveRevision]] = {}
    for document in documents:
        if document.lineage:
            decided.setdefault(document.lineage[0], []).append(document)
        elif not document.sheets and document.kind != "case":
            by_stem.setdefault(_stem(document.source), []).append(document)
    families = [_as_decided(members, catalog) for members in decided.values() if len(members) > 1]
    groups = [
        group for same in by_stem.values() if len(same) > 1 for group in _alike(same, catalog, are_namesakes=True)
    ]
    taken = {document.id for group in groups for document in group}
    rest = [document for same in by_stem.values() for document in same if document.id not in taken]
    if len(rest) <= MOST_COMPARED:
        groups += [group for group in _alike(rest, catalog, are_namesakes=False) if len(group) <= _MOST_STRANGERS]
    return families + [_in_order(group, catalog) for group in groups]


def _alike(documents: list[LiveRevision], catalog: Catalog, *, are_namesakes: bool) -> list[list[LiveRevision]]:
    groups = {document.id: [document] for document in documents}
    for one, other in _pairs_to_compare(documents, catalog):
        is_numbered = are_namesakes and any(_label(document, catalog).number for document in (one, other))
        least = _NUMBERED if is_numbered else _NAMESAKES if are_namesakes else _STRANGERS
        if _shared(catalog, one.id, other.id) >= least and groups[one.id] is not groups[other.id]:
            joining = groups[other.id]
            groups[one.id] += joining
            groups |= {document.id: groups[one.id] for document in joining}
    return [group for first, group in groups.items() if len(group) > 1 and group[0].id == first]


def _pairs_to_compare(documents: list[LiveRevision], catalog: Catalog) -> list[tuple[LiveRevision, LiveRevision]]:
    """A long series is joined up through neighbours, since a version is most like the ones next to it."""
    if len(documents) <= MOST_COMPARED:
        return list(combinations(documents, 2))
    series = sorted(documents, key=lambda document: (_label(document, catalog), document.source))
    return [(one, other) for n, one in enumerate(series) for other in series[n + 1 : n + 1 + _NEIGHBOURS]]


def _as_decided(members: list[LiveRevision], catalog: Catalog) -> Family:
    members = sorted(members, key=lambda document: document.lineage or [])
    return Family(members, [_label(member, catalog) for member in members], True)


def _in_order(members: list[LiveRevision], catalog: Catalog) -> Family:
    labels = [_label(member, catalog) for member in members]
    ranks = ranks_of(labels)
    order = sorted(range(len(members)), key=lambda n: ranks[n] if ranks else (members[n].document,))
    return Family([members[n] for n in order], [labels[n] for n in order], ranks is not None)


@lru_cache(maxsize=20_000)
def _stem(source: str) -> str:
    return label_of(source).stem


def _label(document: LiveRevision, catalog: Catalog) -> Label:
    return label_of(document.source, document.title or _title(catalog, document.id))


@lru_cache(maxsize=20_000)
def _title(catalog: Catalog, revision: int) -> str:
    first = catalog.passages_of(revision, 0, 1)[:1]
    return "".join(passage.heading.partition(" > ")[0] or passage.text[:80] for passage in first)


@lru_cache(maxsize=60_000)
def _shared(catalog: Catalog, revision: int, other: int) -> float:
    ours, theirs = _phrases(catalog, revision), _phrases(catalog, other)
    return len(ours & theirs) / max(len(ours), len(theirs), 1)


@lru_cache(maxsize=256)
def _phrases(catalog: Catalog, revision: int) -> frozenset[int]:
    """The phrases of three words in the document's opening."""
    words = fold(" ".join(passage.text for passage in catalog.passages_of(revision, 0, _PASSAGES_COMPARED))).split()
    return frozenset(map(hash, zip(words, words[1:], words[2:], strict=False)))
