"""Groups the documents that are versions of one another. The less their names say, the more their text must agree."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from rag_core.library.comparing.labels import Label, label_of, ranks_of
from rag_core.storage.catalog import Catalog
from rag_core.storage.records import LiveRevision
from rag_core.text.normalising import fold

# Two documents are versions of one another if this share of their phrases is in common. Yearly reports share up to
# half, and contracts from one template nearly all. Namesakes have the same name, apart from a version label.
_THRESHOLD_NUMBERED = 0.1
_THRESHOLD_NAMESAKES = 0.6
_THRESHOLD_STRANGERS = 0.85
_PASSAGES_COMPARED = 30
MOST_COMPARED = 40
"""Up to this many documents are each compared with every other. Beyond it, only namesakes are found."""
_NEIGHBOURS = 3
_MOST_STRANGERS = 3
"""A larger group of alike documents with different names is not taken for a family."""


@dataclass(frozen=True)
class Family:
    members: list[LiveRevision]
    """The oldest member comes first, if the order is known."""
    labels: list[Label]
    is_ordered: bool


def families_in(documents: list[LiveRevision], catalog: Catalog) -> list[Family]:
    """Returns the families that people have set, and then those found by name and by text."""
    decided: dict[str, list[LiveRevision]] = {}
    by_stem: dict[str, list[LiveRevision]] = {}
    for document in documents:
        if document.lineage:
            decided.setdefault(document.lineage[0], []).append(document)
        elif not document.sheets and document.kind != "case":
            by_stem.setdefault(_stem(document.source), []).append(document)
    families = [_as_decided(members, catalog) for members in decided.values() if len(members) > 1]
    groups: list[list[LiveRevision]] = []
    for namesakes in by_stem.values():
        if len(namesakes) > 1:
            groups += _alike(namesakes, catalog, are_namesakes=True)
    grouped = {document.id for group in groups for document in group}
    rest = [document for namesakes in by_stem.values() for document in namesakes if document.id not in grouped]
    if len(rest) <= MOST_COMPARED:
        groups += [group for group in _alike(rest, catalog, are_namesakes=False) if len(group) <= _MOST_STRANGERS]
    return families + [_in_order(group, catalog) for group in groups]


def _alike(documents: list[LiveRevision], catalog: Catalog, *, are_namesakes: bool) -> list[list[LiveRevision]]:
    """Returns the groups of two or more documents that are linked by having enough phrases in common."""
    group_of = {document.id: [document] for document in documents}
    for first, second in _pairs_to_compare(documents, catalog):
        if not are_namesakes:
            threshold = _THRESHOLD_STRANGERS
        elif _label(first, catalog).number or _label(second, catalog).number:
            threshold = _THRESHOLD_NUMBERED
        else:
            threshold = _THRESHOLD_NAMESAKES
        if _shared(catalog, first.id, second.id) >= threshold and group_of[first.id] is not group_of[second.id]:
            joining = group_of[second.id]
            group_of[first.id] += joining
            group_of |= {document.id: group_of[first.id] for document in joining}
    # Members share one list, so each group is taken only under its first member.
    return [group for revision, group in group_of.items() if len(group) > 1 and group[0].id == revision]


def _pairs_to_compare(documents: list[LiveRevision], catalog: Catalog) -> list[tuple[LiveRevision, LiveRevision]]:
    """Returns every pair or, in a long series, only neighbours, since a version is most like the ones next to it."""
    if len(documents) <= MOST_COMPARED:
        return list(combinations(documents, 2))
    series = sorted(documents, key=lambda document: (_label(document, catalog), document.source))
    return [(first, second) for n, first in enumerate(series) for second in series[n + 1 : n + 1 + _NEIGHBOURS]]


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
    """Returns a document's top heading, or else the start of its text."""
    passages = catalog.passages_of(revision, 0, 1)
    if not passages:
        return ""
    return passages[0].heading.partition(" > ")[0] or passages[0].text[:80]


@lru_cache(maxsize=60_000)
def _shared(catalog: Catalog, first: int, second: int) -> float:
    """Returns the share of phrases that two revisions have in common, out of those of the one that has more."""
    first_phrases = _phrases(catalog, first)
    second_phrases = _phrases(catalog, second)
    return len(first_phrases & second_phrases) / max(len(first_phrases), len(second_phrases), 1)


@lru_cache(maxsize=256)
def _phrases(catalog: Catalog, revision: int) -> frozenset[int]:
    """Returns the hashes of the three-word phrases in a document's opening."""
    words = fold(" ".join(passage.text for passage in catalog.passages_of(revision, 0, _PASSAGES_COMPARED))).split()
    return frozenset(map(hash, zip(words, words[1:], words[2:], strict=False)))
