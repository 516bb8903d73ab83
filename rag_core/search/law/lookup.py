"""What the reference graph holds on a question's references: the provisions, what they refer to, and who cites them."""

import re
from dataclasses import dataclass, field, replace

from rag_core.library.reference_graph import Graph, Target
from rag_core.reading.references.numbers import may_be
from rag_core.reading.references.parts import part_span
from rag_core.search.law.inquiry import Inquiry
from rag_core.search.law.references import Reference
from rag_core.search.law.sections import in_named_part, sections_numbered
from rag_core.storage.records import LiveRevision, NumberedSection, StoredPassage
from rag_core.storage.reference_rows import StoredMention, StoredProvision

MOST_REFERENCES = 12
_MOST_FOLLOWED = 3


@dataclass(frozen=True)
class Entry:
    target: Target
    parts: tuple[str, ...] = ()
    provision: StoredProvision | None = None
    """It is None if the act lacks the provision, or is not in scope."""
    passages: list[StoredPassage] = field(default_factory=list)
    citing: list[StoredMention] = field(default_factory=list)
    unsure: list[StoredMention] = field(default_factory=list)
    """The mentions of the provision's number whose act could not be told."""
    is_missing: bool = False
    """The act is in scope, and has no such number."""
    other_parts: tuple[str, ...] = ()
    """The other parts of the document that have a provision of this number, such as its riders."""

    def named_passages(self) -> list[StoredPassage]:
        """Returns the provision's passages, starting from the sub-section that was asked for."""
        places = [(passage, part) for passage in self.passages for part in passage.parts]
        span = part_span([passage.text[part.start : part.end] for passage, part in places], self.parts)
        return self.passages[self.passages.index(places[span.start][0]) :] if span else self.passages


@dataclass(frozen=True)
class Lookup:
    inquiry: Inquiry
    references: list[Reference]
    entries: list[Entry]
    followed: list[tuple[Entry, Entry]]
    """Pairs of a provision that was asked for and one that it refers to."""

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
        """Says whether the graph's answer stands.

        If the graph knows nothing of a number, search may still have found it in a document that has no provisions.
        """
        is_named = any(reference.act_name for reference in self.inquiry.asked.references)
        is_known_missing = is_named and any(entry.is_missing for entry in self.entries)
        could_be_elsewhere = (
            any(not document.kind for document in self.inquiry.corpus.documents) and not is_known_missing
        )
        return bool(self.revisions) or not (could_be_elsewhere and search_found_any)


def look_up(inquiry: Inquiry, references: list[Reference]) -> Lookup:
    graph = inquiry.corpus.graph
    scope = set(inquiry.corpus.revisions)
    entries = [entry for reference in references[:MOST_REFERENCES] for entry in _entries(inquiry, reference, scope)]
    # The entries are read in reverse, so that a provision which several refer to is credited to the first of them.
    referrers: dict[Target, Entry] = {}
    for entry in reversed(entries):
        for _, target in graph.cited_by(entry.named_passages()[:1])[:_MOST_FOLLOWED]:
            if all(target != asked.target for asked in entries):
                referrers[target] = entry
    followed = []
    for target, entry in referrers.items():
        referred_to = _entry(graph, target, (), scope, with_citing=False)
        if referred_to.provision:
            followed.append((entry, referred_to))
    return Lookup(inquiry, references, entries, followed)


def _entries(inquiry: Inquiry, reference: Reference, scope: set[int]) -> list[Entry]:
    """Returns what a reference may mean. An act's provision comes before another document's section."""
    graph = inquiry.corpus.graph
    targets = _targets(graph, reference, scope, inquiry.wants_citing)
    entries = [_entry(graph, target, reference.parts, scope) for target in targets]
    if inquiry.wants_citing:
        return entries
    namesakes: dict[int, list[NumberedSection]] = {}
    for revision, section in sections_numbered(inquiry.corpus, reference):
        namesakes.setdefault(revision, []).append(section)
    is_dotted = reference.whole_number != reference.number
    by_revision = {entry.provision.revision: entry for entry in entries if entry.provision}
    if is_dotted and namesakes:
        by_revision = {revision: entry for revision, entry in by_revision.items() if revision in namesakes}
    has_provision = bool(by_revision) or any(entry.citing for entry in entries)
    for revision, sections in namesakes.items():
        named = in_named_part(sections, f"{inquiry.asked.rest} {reference.act_name}")
        is_provision = revision in by_revision and not (named or (is_dotted and sections[0].is_headed))
        if not is_provision and (is_dotted or revision in by_revision or not has_provision):
            by_revision[revision] = _section_entry(inquiry, reference, revision, named or sections[0])
        if revision in by_revision and not named:
            parts = (
                section.under.rpartition(" > ")[2] for section in sections[1:] if section.under != sections[0].under
            )
            by_revision[revision] = replace(
                by_revision[revision], other_parts=tuple(filter(None, dict.fromkeys(parts)))
            )
    if not namesakes or not by_revision:
        return entries
    return [*by_revision.values(), *(entry for entry in entries if entry.citing and not entry.provision)][
        :MOST_REFERENCES
    ]


def _section_entry(inquiry: Inquiry, reference: Reference, revision: int, section: NumberedSection) -> Entry:
    corpus = inquiry.corpus
    act = corpus.graph.acts.by_revision.get(revision)
    is_dotted = "." in section.number
    name = act.title if act else name_of(corpus.readable[revision])
    if act and not is_dotted:
        name = section.under.replace(" > ", ", ") or name
    unit = act.unit if act else reference.unit
    return Entry(
        Target(name, "" if is_dotted and unit == "조" else unit, section.number),
        tuple(part for part in reference.parts if "." not in part) if section.is_headed else reference.parts,
        StoredProvision(revision, section.number, "", section.title, section.start, section.stop),
        corpus.text_of(revision).passages(section.start, section.stop),
    )


def _targets(graph: Graph, reference: Reference, scope: set[int], wants_citing: bool) -> list[Target]:
    """Returns the provisions that a reference may mean. If it names no act, there may be one in each of several."""
    unit, number = reference.unit, reference.number
    if reference.acts:
        fitting = [act for act in reference.acts if may_be(unit, act.unit)] or list(reference.acts)
        with_number = [act for act in fitting if graph.provision(act, number)]
        return [Target(act, act.unit, number) for act in with_number or fitting]
    if reference.act_name:
        return [Target(reference.act_name, unit, number)]
    having = [Target(act, act.unit, number) for act in graph.having(unit, number) if act.revision in scope]
    # Where an act calls its provisions what the question does, those that call them something else are not meant.
    having = [target for target in having if target.unit == unit] or having
    cited = graph.cited_with_number(unit, number) if wants_citing or not having else []
    could_have = [Target(act, act.unit, number) for act in graph.acts.all if act.unit == unit and act.revision in scope]
    if wants_citing and cited:
        return cited
    return having or cited or could_have or [Target("", unit, number)]


def _entry(graph: Graph, target: Target, parts: tuple[str, ...], scope: set[int], *, with_citing: bool = True) -> Entry:
    act = None if isinstance(target.act, str) or target.act.revision not in scope else target.act
    provision = graph.provision(act, target.number) if act else None
    citing, unsure = graph.citing(target) if with_citing else ([], [])
    passages = graph.passages(provision) if provision else []
    return Entry(
        target,
        parts,
        provision=provision if passages else None,
        passages=passages,
        citing=[mention for mention in citing if mention.revision in scope],
        unsure=[mention for mention in unsure if mention.revision in scope],
        is_missing=bool(act and not provision),
    )


def citing_documents(entry: Entry, scope: list[LiveRevision]) -> list[tuple[LiveRevision, StoredMention]]:
    """Returns the documents that cite a provision, sorted by name, each with one of its mentions.

    A mention that names the act is preferred. Mentions within other provisions are left out.
    """
    # The preferred mention of each document sorts last, and so overwrites the others.
    best = {
        mention.revision: mention
        for mention in sorted(entry.citing, key=lambda mention: (not mention.is_guess, -mention.passage))
        if not mention.within
    }
    documents = [(document, best[document.id]) for document in scope if document.id in best]
    return sorted(documents, key=lambda pair: pair[0].source)


def name_of(document: LiveRevision) -> str:
    return document.title or re.sub(r"\.\w+$", "", document.source).replace("_", " ")
