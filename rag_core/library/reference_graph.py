"""The reference graph: a provision is in an act, and a passage cites a provision."""

import csv
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

from rag_core.errors import InputError, cause_of
from rag_core.messages import say
from rag_core.reading.references.acts import Acts, KnownAct
from rag_core.reading.references.cited_acts import OWN
from rag_core.reading.references.numbers import key, label, may_be
from rag_core.schemas import Act
from rag_core.storage.records import NumberedSection, StoredPassage
from rag_core.storage.reference_rows import StoredMention, StoredProvision
from rag_core.storage.store import Store
from rag_core.text.normalising import inert_in_spreadsheet
from rag_core.whole_files import write_export

_NODE_COLUMNS = ("id:ID", "name", "number", "title", "source", ":LABEL")
_EDGE_COLUMNS = (":START_ID", ":END_ID", "mentions:int", ":TYPE")


@dataclass(frozen=True)
class Target:
    """What a mention points to: a provision number in an act, whether or not the act has such a provision."""

    act: KnownAct | str
    """This is only the act's name if the act is not in the library."""
    unit: str
    number: str

    @property
    def act_name(self) -> str:
        return self.act if isinstance(self.act, str) else self.act.title

    @property
    def label(self) -> str:
        return label(self.unit, self.number)

    def __str__(self) -> str:
        if self.unit == "조":
            return f"{self.act_name} {self.label}".strip()
        return ", ".join(filter(None, [self.label, self.act_name]))


class Graph:
    """The acts, provisions and mentions in the library. It caches them, so it is made for one question or export."""

    def __init__(self, store: Store, visible: Container[int] | None = None) -> None:
        """If `visible` is given, the graph has no act, name or mention from any other revision."""
        self._store = store
        self._visible = visible
        self.acts = Acts([naming for naming in store.graph.namings() if self._is_visible(naming.revision)])
        self._provisions: dict[int, dict[str, StoredProvision]] = {}
        self._mentions: dict[str, list[StoredMention]] = {}

    def public(self, act: KnownAct) -> Act:
        numbers = list(self.provisions(act))
        aliases = self.acts.aliases(act)
        return Act(
            document_id=f"d{act.document}",
            source=act.source,
            title=act.title,
            unit=act.unit,
            provisions=numbers,
            aliases=aliases,
        )

    def provisions(self, act: KnownAct) -> dict[str, StoredProvision]:
        if act.revision not in self._provisions:
            self._provisions[act.revision] = {
                provision.number: provision for provision in self._store.graph.provisions(act.revision)
            }
        return self._provisions[act.revision]

    def provision(self, act: KnownAct, number: str) -> StoredProvision | None:
        """Returns the provision with this number, or else the one whose range of numbers includes it."""
        by_number = self.provisions(act)
        ranges = (
            provision
            for provision in by_number.values()
            if provision.last and key(provision.number) < key(number) <= key(provision.last)
        )
        return by_number.get(number) or next(ranges, None)

    def passages(self, provision: StoredProvision) -> list[StoredPassage]:
        stretch = self._store.catalog.passages_of(provision.revision, provision.start, provision.stop)
        return [passage for passage in stretch if passage.provision == provision.number]

    def sections(self, number: str) -> list[tuple[int, NumberedSection]]:
        return [found for found in self._store.graph.sections(number) if self._is_visible(found[0])]

    def having(self, unit: str, number: str) -> list[KnownAct]:
        return [act for act in self.acts.all if may_be(unit, act.unit) and self.provision(act, number)]

    def targets(self, mention: StoredMention) -> list[Target]:
        """Returns what a mention points to: nothing if its act cannot be told, and several if the act has editions."""
        for name in self._likeliest_first(mention):
            own_act = self.acts.by_revision.get(mention.revision)
            acts = [own_act] if name == OWN and own_act else self.acts.resolve(name)
            if not acts:
                return [Target(name, mention.unit, mention.number)]
            fitting = [
                Target(act, act.unit, mention.number)
                for act in acts
                if may_be(mention.unit, act.unit) and (not mention.is_guess or self.provision(act, mention.number))
            ]
            if fitting:
                return fitting
        candidates = self.having(mention.unit, mention.number) if mention.is_guess else []
        return [Target(candidates[0], candidates[0].unit, mention.number)] if len(candidates) == 1 else []

    def _likeliest_first(self, mention: StoredMention) -> list[str]:
        """Returns the names of the acts that a mention may mean, likeliest first.

        If the act is a guess, those that other passages cite by name with this number come first.
        """
        names = mention.acts
        if not mention.is_guess or len(names) < 2 or not self.acts.resolve(names[0]):
            return names
        sure_mentions = (
            other for other in self._mentions_of(mention.number) if not other.is_guess and not other.within
        )
        cited = {act for sure_mention in sure_mentions for act in self.acts.resolve(sure_mention.acts[0])}
        return sorted(names, key=lambda name: cited.isdisjoint(self.acts.resolve(name)))

    def _mentions_of(self, number: str) -> list[StoredMention]:
        if number not in self._mentions:
            mentions = self._store.graph.mentions_of(number)
            self._mentions[number] = [mention for mention in mentions if self._is_visible(mention.revision)]
        return self._mentions[number]

    def _is_visible(self, revision: int) -> bool:
        return self._visible is None or revision in self._visible

    def citing(self, target: Target) -> tuple[list[StoredMention], list[StoredMention]]:
        """Returns the mentions of a target, and the mentions of its number whose act could not be told."""
        sure, unsure = [], []
        for mention in self._mentions_of(target.number):
            meant = self.targets(mention)
            if any(self._is_same_target(candidate, target) for candidate in meant):
                sure.append(mention)
            elif not meant and may_be(mention.unit, target.unit) and mention.is_guess:
                unsure.append(mention)
        return sure, unsure

    def cited_by(self, passages: list[StoredPassage]) -> list[tuple[StoredMention, Target]]:
        mentions = self._store.graph.mentions_in(passage.id for passage in passages)
        return [(mention, target) for mention in mentions for target in self.targets(mention)]

    def cited_with_number(self, unit: str, number: str) -> list[Target]:
        targets = (
            target
            for mention in self._mentions_of(number)
            if may_be(unit, mention.unit)
            for target in self.targets(mention)
        )
        distinct: list[Target] = []
        for target in targets:
            if not any(self._is_same_target(target, seen) for seen in distinct):
                distinct.append(target)
        return distinct

    def _is_same_target(self, first: Target, second: Target) -> bool:
        if isinstance(first.act, str) and isinstance(second.act, str):
            return may_be(second.unit, first.unit) and self.acts.are_the_same(first.act, second.act)
        return first.act == second.act


def export(store: Store, folder: Path) -> tuple[int, int]:
    graph = Graph(store)
    nodes: dict[str, tuple[str, ...]] = {}
    edges: Counter[tuple[str, str, str]] = Counter()
    for act in graph.acts.all:
        act_id = f"d{act.document}"
        nodes[act_id] = (act.title, "", act.title, act.source, "Act")
        for number, provision in graph.provisions(act).items():
            provision_id = f"{act_id}-{number}"
            nodes[provision_id] = (label(act.unit, number), number, provision.title, act.source, "Provision")
            edges[provision_id, act_id, "IN"] = 0
    for revision in store.catalog.live_revisions():
        document = f"d{revision.document}"
        for mention in store.graph.mentions_by(revision.id):
            for target in graph.targets(mention):
                if not isinstance(target.act, str) and (cited := graph.provision(target.act, target.number)):
                    kind = "Case" if revision.kind == "case" else "Document"
                    nodes.setdefault(document, (revision.title or revision.source, "", "", revision.source, kind))
                    start = f"{document}-{mention.within}" if mention.within else document
                    edges[start, f"d{target.act.document}-{cited.number}", "CITES"] += 1
    _write(folder / "nodes.csv", [_NODE_COLUMNS, *((name, *facts) for name, facts in nodes.items())])
    edge_rows = [(start_id, end_id, str(count or ""), kind) for (start_id, end_id, kind), count in edges.items()]
    _write(folder / "edges.csv", [_EDGE_COLUMNS, *edge_rows])
    return len(nodes), len(edges)


def _write(path: Path, rows: list[tuple[str, ...]]) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        text = StringIO()
        csv.writer(text).writerows(map(inert_in_spreadsheet, row) for row in rows)
        write_export(path, text.getvalue().encode())
    except OSError as error:
        raise InputError(say("library.cannot_write", path=path, cause=cause_of(error))) from error
