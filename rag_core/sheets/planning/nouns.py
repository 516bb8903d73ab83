"""What a noun of the question stands for: the rows, the values of a column, or an amount."""

from rag_core.sheets import vocabulary
from rag_core.sheets.columns import Column
from rag_core.sheets.planning.choosing import Parse
from rag_core.sheets.planning.tokens import Token, of_kind

LABELS = ("text", "identifier", "flag", "date")
SPELLS_IT, NAMES_IT, HEADS_IT = 0.85, 0.75, 0.42
"""Scores: all of a header as it is spelt, all of it by meaning, and its last word."""
EACH_ITS_OWN = 0.9
"""A column with this variety has a value for each row, but for namesakes."""


def entity(name: Token, parse: Parse) -> Column | None:
    """The column whose values are the things that it names. A word for the table itself must be a whole header."""
    scores = parse.lexicon.scores(name, *LABELS)
    if not name.subject:
        return parse.best_of(name, scores)
    whole = {
        column: score + 0.1 * (column.kind == "identifier")
        for column, score in scores.items()
        if score >= NAMES_IT and column.kind != "date"
        if (score > SPELLS_IT or name.subject == 1 or column.kind == "identifier" or column.variety > EACH_ITS_OWN)
        or (vocabulary.is_a("person", name.text) and "employee" in vocabulary.meanings_in(column.name))
    }
    return max(whole, key=whole.__getitem__, default=None)


def names_rows(column: Column) -> bool:
    return column.variety == 1 or (column.kind == "text" and column.variety > EACH_ITS_OWN)


def as_amount(name: Token, parse: Parse) -> float:
    return max(parse.lexicon.scores(name, "number").values(), default=0)


def is_amount(name: Token, parse: Parse) -> bool:
    """In stock.xlsx, "stock" may be the table or its column of quantities."""
    best = as_amount(name, parse)
    if not name.subject:
        return best > 0 and best >= max(parse.lexicon.scores(name, "text", "identifier").values(), default=0)
    may_be = (name.subject < 0.5 or parse.is_korean) and name.text not in ("건", "것", "items")
    return best > SPELLS_IT or (best > HEADS_IT and may_be and not entity(name, parse))


def take(name: Token, parse: Parse, *kinds: str) -> Column:
    name.kind = "fill"
    return parse.best(name, *kinds)


def take_date(cue: Token, parse: Parse, dates: list[Column]) -> Column:
    """The one that the question names anywhere, or else the table's first."""
    named = (
        token for token in of_kind(parse.tokens, "name") if parse.lexicon.scores(token, "date") and not token.subject
    )
    return take(name, parse, "date") if (name := next(named, None)) else parse.date(cue, dates)
