"""The pieces that a question is cut into, and the ways in which reading it can fail."""

from collections.abc import Callable, Container
from dataclasses import dataclass, field
from typing import Any

from rag_core.schemas import Filter
from rag_core.sheets.columns import Column

Scores = dict[Column, float]


@dataclass(eq=False)
class Token:
    """`kind` is a key of `grammar.CUES`, or: name, value, time, bound, number, condition, fill, unknown."""

    kind: str
    start: int
    end: int
    text: str = ""
    names: dict[Column, dict[int, float]] = field(default_factory=dict)
    """The places in each header that it matches, and how surely."""
    values: dict[Column, Filter] = field(default_factory=dict)
    detail: Any = None
    subject: float = 0
    """Above zero if it names the table or its rows."""
    is_light: bool = False
    """It may be passed over."""
    is_guess: bool = False
    filter: Filter | None = None


class UnplacedError(Exception):
    """`is_absent` if the table has nothing by that name, as against a part of the question that was not understood."""

    def __init__(self, *tokens: Token) -> None:
        self.tokens, self.is_absent = tokens, all(token.kind == "unknown" for token in tokens)


class TwoReadingsError(Exception):
    def __init__(self, token: Token, columns: list[Column]) -> None:
        self.token, self.columns = token, columns


GLUE = frozenset({"fill", "be", "have", "refer", "of", "adverbial", "how_much"})


def beside(
    tokens: list[Token],
    token: Token,
    step: int,
    over: Container[str] = GLUE,
    also: Callable[[Token], bool] | None = None,
) -> Token:
    """The next one in that direction, past the kinds in `over`. At either end, one of the kind `end`."""
    at = tokens.index(token) + step
    while 0 <= at < len(tokens) and (tokens[at].kind in over or (also and also(tokens[at]))):
        at += step
    return tokens[at] if 0 <= at < len(tokens) else Token("end", 0, 0)


def of_kind(tokens: list[Token], *kinds: str) -> list[Token]:
    return [token for token in tokens if token.kind in kinds]


def spells(name: Token, column: Column) -> bool:
    """It is in that header by its letters, and not only by its meaning."""
    return 1 in name.names.get(column, {}).values()


def is_spelt(name: Token) -> bool:
    return any(spells(name, column) for column in name.names)
