"""The library's acts, and which of them a name means."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, NamedTuple

from rag_core.errors import InputError
from rag_core.messages import say
from rag_core.reading.references.act_names import derived, is_generic, likeness, name_key, short_forms
from rag_core.text.normalising import clean, one_line

WEAK = 1
_DEFINED, _ADDED = 3, 4


class Naming(NamedTuple):
    """What one document contributes to the names of acts."""

    revision: int
    document: int
    source: str
    given_title: str | None
    act: dict[str, Any] | None
    defined: dict[str, str] | None
    edits: dict[str, list[str]] | None


@dataclass(frozen=True)
class KnownAct:
    revision: int
    document: int
    source: str
    title: str
    unit: str
    titles: tuple[str, ...]
    """The act's full names: the one in its text, the one that the user gave it, and its file's name."""
    added: tuple[str, ...]
    removed: frozenset[str]


class Acts:
    def __init__(self, namings: list[Naming]) -> None:
        self.all = [_known(naming) for naming in namings if naming.act]
        self.by_revision = {act.revision: act for act in self.all}
        self._defined: dict[str, dict[str, str]] = {}
        for naming in namings:
            for short, long in (naming.defined or {}).items():
                if not is_generic(short) and len(name_key(short)) > 1:
                    self._defined.setdefault(name_key(short), {})[long] = short
        self._resolved: dict[str, tuple[int, list[KnownAct]]] = {}

    def resolve(self, name: str) -> list[KnownAct]:
        """Returns the acts that a name means. There are several if it fits them equally well."""
        return self.match(name)[1]

    def match(self, name: str) -> tuple[int, list[KnownAct]]:
        """Returns how surely the name means the acts that it fits best, and those acts."""
        if name not in self._resolved:
            scores = [self._likeness(name, act) for act in self.all]
            best = max(scores, default=0)
            self._resolved[name] = best, [act for act, score in zip(self.all, scores, strict=True) if score == best > 0]
        return self._resolved[name]

    def are_the_same(self, name: str, other: str) -> bool:
        """Tells whether two names mean the same act. This is for acts that are cited but are not in the library."""
        forms = [name, *self._defined.get(name_key(name), ())]
        other_forms = [other, *self._defined.get(name_key(other), ())]
        return any(likeness(first, second) or likeness(second, first) for first in forms for second in other_forms)

    def aliases(self, act: KnownAct) -> list[str]:
        """Returns an act's other names as they are shown to the user. Spelling variants of these match too."""
        defined = [short for longs in self._defined.values() for short in longs.values() if act in self.resolve(short)]
        names = {name_key(name): name for name in [*defined, *short_forms(act.title), *act.titles[1:], *act.added]}
        return sorted(name for key, name in names.items() if key not in act.removed and key != name_key(act.title))

    def _likeness(self, name: str, act: KnownAct) -> int:
        key = name_key(name)
        if key in map(name_key, act.added):
            return _ADDED
        if not key or key in act.removed:
            return 0
        by_title = max(likeness(name, title) for title in act.titles)
        if key not in self._defined or by_title == 3:
            return by_title
        if any(likeness(long, title) for long in self._defined[key] for title in act.titles):
            return _DEFINED
        # A document defines this name as some other act, so only a strong short form of the title still counts.
        return by_title if key in derived(act.title) and by_title > WEAK else 0


def edited(act: KnownAct, add: Iterable[str], remove: Iterable[str]) -> dict[str, list[str]]:
    """Returns the user's edits to an act's aliases, with these additions and removals applied.

    Only the edits are stored, so that the derived names keep up with the library.
    """
    added = {name_key(name): one_line(clean(name)) for name in [*act.added, *add]}
    if "" in added:
        raise InputError(say("library.alias_empty"))
    removed = (act.removed - added.keys()) | set(map(name_key, remove))
    return {"added": [name for key, name in added.items() if key not in removed], "removed": sorted(removed)}


def _known(naming: Naming) -> KnownAct:
    assert naming.act is not None
    title = naming.given_title or naming.act["title"]
    edits = naming.edits or {}
    stem = re.sub(r"[_-]+", " ", PurePath(naming.source).stem)
    titles = tuple({name_key(name): name for name in reversed([title, naming.act["title"], stem])}.values())
    return KnownAct(
        naming.revision,
        naming.document,
        naming.source,
        title,
        naming.act["unit"],
        (title, *(name for name in titles if name != title and not name_key(name).isdigit())),
        tuple(edits.get("added", ())),
        frozenset(map(name_key, edits.get("removed", ()))),
    )
