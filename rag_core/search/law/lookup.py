"""What the reference graph holds on a question's references: the provisions, what they refer to, and who cites them."""

import re
from dataclasses import dataclass, field

from rag_core.library.reference_graph import Graph, Target
from rag_core.reading.references.numbers import may_be
from rag_core.reading.references.parts import part_span
from rag_core.search.law.inquiry import Inquiry
from rag_core.search.law.references import Reference
from rag_core.storage.records import LiveRevision, StoredPassage
from rag_core.storage.reference_rows import StoredMention, StoredProvision

MOST_REFERENCES = 12
_MOST_FOLLOWED = 3


@dataclass(frozen=True)
class Entry:
    target: Target
    parts: tuple[str, ...] = ()
    provision: StoredProvision | None = None
    """None if the act lacks it, or is not in scope."""
    passages: list[StoredPassage] = field(default_factory=list)
    citing: list[StoredMention] = field(default_factory=list)
    unsure: list[StoredMention] = field(default_factory=list)
    is_missing: bool = False
    """The act is in scope, and has no such number."""

    def named_passages(self) -> list[StoredPassage]:
        """From the sub-section that was asked for, on."""
        places = [(passage, part) for passage in self.passages for part in passage.parts]
        span = part_span([passage.text[part.start : part.end] for passage, part in places], self.parts)
        return self.passages[self.passages.index(places[span.start][0]) :] if span else self.passages


@dataclass(frozen=True)
class Lookup:
    inquiry: Inquiry
    references: list[Reference]
    entries: list[Entry]
    followed: list[tuple[Entry, Entry]]
    """A provision that was asked for, and one that it refers to."""

    @property
    def found(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.provision]

    @property
    def revisions(self) -> list[int]:
        acts = (entry.provision.revision for entry in self.found if entry.provision)
        return list(dict.fromkeys([*acts, *(mention.revision for entry in self.entries for mention in entry.citing)]))

    @property
    def sources(self) -> list[StoredPassage]:
        return [passage for entry in self.found for passage in entry.passages]

    @property
    def subject(self) -> str:
        return "; ".join(map(str, self.references))

    def settles_it(self, *, search_found_any: bool) -> bool:
        """If the graph knows nothing of it, search may still have found it in a document that has no provisions."""
        is_named = any(reference.act_name for reference in self.inquiry.asked.references)
        is_known_missing = is_named and any(entry.is_missing for entry in self.entries)
        could_be_elsewhere = (
            any(not document.kind for document in self.inquiry.corpus.documents) and not is_known_missing
        )
        return bool(self.revisions) or not (could_be_elsewhere and search_found_any)


def look_up(inquiry: Inquiry, references: list[Reference]) -> Lookup:
    graph, scope, wants_citing = inquiry.corpus.graph, set(inquiry.corpus.revisions), inquiry.wants_citing
    entries = [
        _entry(graph, target, reference.parts, scope)
        for reference in references[:MOST_REFERENCES]
        for target in _targets(graph, reference, scope, wants_citing)
    ]
    followed = {
        target: entry
        for entry in reversed(entries)
        for _, target in graph.cited_by(entry.named_passages()[:1])[:_MOST_FOLLOWED]
        if all(target != other.target for other in entries)
    }
    hops = ((entry, _entry(graph, target, (), scope, with_citing=False)) for target, entry in followed.items())
    return Lookup(inquiry, references, entries, [(entry, other) for entry, other in hops if other.provision])


def _targets(graph: Graph, reference: Reference, scope: set[int], wants_citing: bool) -> list[Target]:
    unit, number = reference.unit, reference.number
    if reference.acts:
        fitting = [act for act in reference.acts if may_be(unit, act.unit)] or list(reference.acts)
        return [
            Target(act, act.unit, number) for act in [act for act in fitting if graph.provision(act, number)] or fitting
        ]
    if reference.act_name:
        return [Target(reference.act_name, unit, number)]
    having = [Target(act, act.unit, number) for act in graph.having(unit, number) if act.revision in scope]
    # Where an act calls its provisions what the question does, those that call them something else are not meant.
    having = [target for target in having if target.unit == unit] or having
    cited = graph.cited_with_number(unit, number) if wants_citing or not having else []
    could_have = [Target(act, act.unit, number) for act in graph.acts.all if act.unit == unit and act.revision in scope]
    return (cited if wants_citing else []) or having or cited or could_have or [Target("", unit, number)]


def _entry(graph: Graph, target: Target, parts: tuple[str, ...], scope: set[int], *, with_citing: bool = True) -> Entry:
    act = None if isinstance(target.act, str) or target.act.revision not in scope else target.act
    provision = graph.provision(act, target.number) if act else None
    citing, unsure = (
        [mention for mention in found if mention.revision in scope]
        for found in (graph.citing(target) if with_citing else ([], []))
    )
    passages = graph.passages(provision) if provision else []
    return Entry(target, parts, provision if passages else None, passages, citing, unsure, bool(act and not provision))


def citing_documents(entry: Entry, scope: list[LiveRevision]) -> list[tuple[LiveRevision, StoredMention]]:
    """One mention from each, by name. One that names the act is preferred. Provisions that cite it are left out."""
    best = {
        mention.revision: mention
        for mention in sorted(entry.citing, key=lambda mention: (not mention.is_guess, -mention.passage))
        if not mention.within
    }
    return sorted(
        ((document, best[document.id]) for document in scope if document.id in best), key=lambda pair: pair[0].source
    )


def name_of(document: LiveRevision) -> str:
    return document.title or re.sub(r"\.\w+$", "", document.source).replace("_", " ")
