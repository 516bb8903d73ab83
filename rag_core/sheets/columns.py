"""One column of a table. Its profile is at hand, and its cells are read only when a query needs them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Literal

import pyarrow as pa

from rag_core.reading.tables.kinds import YES
from rag_core.reading.tables.notation import CURRENCIES, AmbiguousError, same_form
from rag_core.reading.tables.profiles import ColumnProfile
from rag_core.schemas.tables import ColumnKind
from rag_core.text import vocabulary

Form = Literal["text", "label", "value", "unit"]
"""A cell as it is shown; in one spelling with its like, or null if blank; as a number or a date; and its unit."""


@dataclass(frozen=True, eq=False)
class Column:
    profile: ColumnProfile
    read: Callable[[Form], pa.Array]

    @property
    def name(self) -> str:
        return self.profile.name

    @property
    def kind(self) -> ColumnKind:
        return self.profile.kind

    def cells(self, form: Form) -> pa.Array:
        """Raises `AmbiguousError` for values that can be read in two ways."""
        if form in ("value", "unit") and self.profile.unclear:
            raise AmbiguousError(*self.profile.unclear)
        return _remembered(self, form)

    @property
    def variety(self) -> float:
        """The number of different cells as a share of all cells. It is 1 if no cell repeats."""
        return self.profile.different / max(1, self.profile.size)

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Maps each value in the profile, in its `same_form`, to its label."""
        return {same_form(label): label for label in self.profile.values}

    @cached_property
    def yes(self) -> list[str]:
        """The values that mean yes: those of a flag, or of two values the one that the other denies, as Unpaid does."""
        if self.kind == "flag":
            return [label for form, label in self.spellings.items() if form in YES]
        if len(self.spellings) != 2:
            return []
        short, long = sorted(self.spellings, key=len)
        is_denied = re.fullmatch(rf"(?:un|in|no[nt]|[미불비안])\W?{re.escape(short)}", long)
        return [self.spellings[short]] if is_denied else []

    @property
    def unit(self) -> str:
        return self.profile.units[0] if len(self.profile.units) == 1 else ""

    @cached_property
    def is_money(self) -> bool:
        return not CURRENCIES.isdisjoint(self.profile.units) or vocabulary.is_a("money", self.name)

    @cached_property
    def adds_up(self) -> bool:
        """Whether the column's sum means something. That of percentages, ages, scores or rates does not."""
        is_a_rate = "per" in vocabulary.spaced(self.name).lower().replace("_", " ").split()
        return self.unit != "%" and not is_a_rate and not vocabulary.is_a("level", self.name)

    @property
    def date_parts(self) -> set[str]:
        return self.profile.date_parts or {"year", "month", "day"}

    @property
    def span(self) -> tuple[Any, Any]:
        """The column's least and greatest number or date. Both are None if no cell can be read as one."""
        return self.profile.dates or self.profile.numbers or (None, None)


@lru_cache(maxsize=48)
def _remembered(column: Column, form: Form) -> pa.Array:
    return column.read(form)
