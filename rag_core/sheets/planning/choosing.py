"""Chooses among the columns that some words could mean. Where two are equally good, it asks or says which it took."""

from dataclasses import dataclass, field

from rag_core.schemas import TableQuery
from rag_core.sheets import vocabulary
from rag_core.sheets.columns import Column
from rag_core.sheets.overview import adds_up
from rag_core.sheets.planning.lexicon import Lexicon
from rag_core.sheets.planning.tokens import Scores, Token, TwoReadingsError, UnplacedError, spells

_A_TIE = 0.06
_PRINCIPAL = ("total", "amount", "revenue", "금액")


@dataclass
class Parse:
    """One question, being read against one table."""

    tokens: list[Token]
    lexicon: Lexicon
    is_korean: bool
    earlier: TableQuery | None = None
    assumed: list[tuple[Token, list[Column]]] = field(default_factory=list)
    """Each token whose column was assumed, with the column that was taken and then those that it could have meant."""

    def columns(self, *kinds: str) -> list[Column]:
        return [column for column in self.lexicon.table.columns if column.kind in kinds]

    def best(self, token: Token, *kinds: str) -> Column:
        return self.best_of(token, self.lexicon.scores(token, *kinds))

    def best_of(self, token: Token, scores: Scores) -> Column:
        if not scores:
            raise UnplacedError(token)
        tied = [column for column, score in scores.items() if score > max(scores.values()) - _A_TIE]
        totals = [column for column in tied if _is_total(column) and not spells(token, column)]
        tied = self.used_before(tied) or tied
        if len(tied) > 1 and len(totals) == 1 and token.kind != "value":
            self.assumed.append((token, [*totals, *(column for column in tied if column not in totals)]))
            return totals[0]
        if len(tied) > 1:
            raise TwoReadingsError(token, tied)
        return tied[0]

    def used_before(self, columns: list[Column]) -> list[Column]:
        earlier = self.earlier or TableQuery()
        used = {earlier.column, *(earlier.filter.columns() if earlier.filter else ())}
        return [column for column in columns if column.name in used]

    def amount(self, token: Token, columns: list[Column]) -> Column:
        """Picks a column for a question that names no measure: the only one, or the one that is the row's total."""
        totals = [column for column in columns if _is_total(column)]
        is_sum = token.kind in ("sum", "how_much")
        money = [column for column in columns if vocabulary.is_a("money", column.name) and is_sum]
        summable = [column for column in columns if adds_up(column) and is_sum]
        column = self.best_of(token, dict.fromkeys(totals or money or summable or columns, 1))
        if len(columns) > 1:
            self.assumed.append((token, [column, *(other for other in columns if other is not column)]))
        return column

    def date(self, token: Token, columns: list[Column]) -> Column:
        """Picks a column for a time that names none.

        It is the one that the earlier query used, or else the first, which as a rule says when the row came to be.
        """
        if not columns:
            raise UnplacedError(token)
        if used := self.used_before(columns):
            return used[0]
        if len(columns) > 1:
            self.assumed.append((token, columns))
        return columns[0]


def _is_total(column: Column) -> bool:
    keys = {piece.key for piece in vocabulary.pieces_of(vocabulary.spaced(column.name))}
    return not keys.isdisjoint(map(vocabulary.key_of, _PRINCIPAL)) and not vocabulary.is_qualified(column.name)
