"""What the planner's steps hand to one another."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from rag_core.schemas import Filter, TableQuery
from rag_core.sheets.columns import Column
from rag_core.sheets.tables import Table
from rag_core.text.language import question_language

SILENT = frozenset({"fill", "be", "have", "have_after", "of", "adverbial", "light"})
"""Links of these kinds only join the others."""
OPERATIONS = frozenset(
    {"count", "sum", "average", "median", "share", "ratio", "difference", "top", "bottom", "best", "worst", "how_much"}
)


@dataclass(frozen=True, eq=False)
class Link:
    """One thing that a span of the question may mean.

    `kind` is a key of `grammar.CUES`, or one of: name, rows, condition, period, limit, having, light, skip. Until they
    are given a column, there are also bound, number and time.
    """

    kind: str
    score: float = 1
    column: Column | None = None
    how: str = ""
    """How it was matched. For a skipped span, what it would otherwise have been."""
    test: Filter | None = None
    places: Mapping[int, float] = field(default_factory=dict)
    """For a name, the characters of the header that it matches, and how surely."""
    detail: Any = None


@dataclass(frozen=True, eq=False)
class Span:
    start: int
    end: int
    text: str
    links: tuple[Link, ...]

    def may_be(self, *kinds: str) -> bool:
        return any(link.kind in kinds for link in self.links)


class Placed(NamedTuple):
    """A span with the one link that was chosen for it."""

    span: Span
    link: Link
    glue: str = ""
    """The kind of the silent word before it."""

    @property
    def kind(self) -> str:
        return self.link.kind


@dataclass(frozen=True, eq=False)
class Linking:
    """One link for each span of a question."""

    table: Table
    placed: list[Placed]
    silent: list[Placed]
    score: float

    @cached_property
    def language(self) -> str:
        return question_language(" ".join(one.span.text for one in self.placed))

    def of_kind(self, *kinds: str) -> list[Placed]:
        return [one for one in self.placed if one.kind in kinds]


@dataclass(frozen=True, eq=False)
class QueryReading:
    linking: Linking
    query: TableQuery
    roles: Mapping[Column, str]
    """What each column that is named does in the query."""
    choices: tuple[str, ...] = ()
    """The other choices that were made, for the ranker to weigh."""
    assumed: tuple[Column, ...] = ()
    """The columns that the query needs and the question does not name."""
    follows: "QueryReading | None" = None
    """The reading of the question before, if this one builds on it."""
    was_in_doubt: bool = False
    """As the reading of the question before, it had a close rival."""

    @property
    def table(self) -> Table:
        return self.linking.table
