"""The pieces that a question is cut into, and the ways in which reading it can fail."""

from collections.abc import Callable, Container
from dataclasses import dataclass, field
from typing import Any

from rag_core.schemas import Filter
from rag_core.sheets.columns import Column

Scores = dict[Column, float]


@dataclass(eq=False)
class Token:
    """A stretch of the question, with what it may mean.

    `kind` is a key of `grammar.CUES`, or one of: name, value, time, period, bound, number, condition, unknown.
    The planner marks a token as used up by changing its kind to `fill`.
    """

    kind: str
    start: int
    end: int
    text: str = ""
    names: dict[Column, dict[int, float]] = field(default_factory=dict)
    """For each column, the characters of its header that the token matches, by position, and how surely."""
    values: dict[Column, Filter] = field(default_factory=dict)
    """For each column that holds the token as a value, the filter that picks those rows."""
    detail: Any = None
    """This depends on the kind: a bound's `Bound`, a time's `Stretch` or weekdays, or how a value was matched."""
    subject: float = 0
    """This is above zero if the token names the table or its rows."""
    is_light: bool = False
    """A light word, such as the verb "made", may be passed over."""
    is_guess: bool = False
    filter: Filter | None = None


class UnplacedError(Exception):
    """Some words of the question have no place in the query.

    `is_absent` is true if the table has nothing by that name, and false if a part of the question was not understood.
    """

    def __init__(self, *tokens: Token) -> None:
        self.tokens = tokens
        self.is_absent = all(token.kind == "unknown" for token in tokens)


class TwoReadingsError(Exception):
    """A token fits several columns equally well."""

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
    """Returns the next token after this one (`step` is 1) or before it (`step` is -1).

    It skips the kinds in `over` and the tokens that `also` accepts. Past either end, it gives a token of kind `end`.
    """
    at = tokens.index(token) + step
    while 0 <= at < len(tokens) and (tokens[at].kind in over or (also and also(tokens[at]))):
        at += step
    return tokens[at] if 0 <= at < len(tokens) else Token("end", 0, 0)


def of_kind(tokens: list[Token], *kinds: str) -> list[Token]:
    return [token for token in tokens if token.kind in kinds]


def spells(name: Token, column: Column) -> bool:
    """Says whether the token matches the column's header by its letters, and not only by its meaning."""
    return 1 in name.names.get(column, {}).values()


def is_spelt(name: Token) -> bool:
    return any(spells(name, column) for column in name.names)
