"""What a noun of the question stands for: the rows, the values of a column, or an amount."""

from rag_core.sheets import vocabulary
from rag_core.sheets.columns import Column
from rag_core.sheets.planning.choosing import Parse
from rag_core.sheets.planning.tokens import Token, of_kind

LABELS = ("text", "identifier", "flag", "date")
SPELLS_IT = 0.85
"""A name scores above this if it matches all of a header as it is spelt."""
NAMES_IT = 0.75
"""A name scores above this if it matches all of a header by meaning."""
HEADS_IT = 0.42
"""A name usually scores above this if it matches a header's last word."""
EACH_ITS_OWN = 0.9
"""A column with this variety has a value for each row, but for namesakes."""


def entity(name: Token, parse: Parse) -> Column | None:
    """Returns the column whose values are the things that a noun names.

    A noun that also names the table itself must match a whole header.
    """
    scores = parse.lexicon.scores(name, *LABELS)
    if not name.subject:
        return parse.best_of(name, scores)
    candidates = {}
    for column, score in scores.items():
        if score < NAMES_IT or column.kind == "date":
            continue
        is_identifier = column.kind == "identifier"
        if (
            score > SPELLS_IT
            or name.subject == 1
            or is_identifier
            or column.variety > EACH_ITS_OWN
            or (vocabulary.is_a("person", name.text) and "employee" in vocabulary.meanings_in(column.name))
        ):
            candidates[column] = score + 0.1 if is_identifier else score
    return max(candidates, key=candidates.__getitem__, default=None)


def names_rows(column: Column) -> bool:
    return column.variety == 1 or (column.kind == "text" and column.variety > EACH_ITS_OWN)


def as_amount(name: Token, parse: Parse) -> float:
    return max(parse.lexicon.scores(name, "number").values(), default=0)


def is_amount(name: Token, parse: Parse) -> bool:
    """Says whether a noun names a column of numbers. In stock.xlsx, "stock" may be the table or its quantities."""
    best = as_amount(name, parse)
    if not name.subject:
        return best > 0 and best >= max(parse.lexicon.scores(name, "text", "identifier").values(), default=0)
    may_be_amount = (name.subject < 0.5 or parse.is_korean) and name.text not in ("건", "것", "items")
    return best > SPELLS_IT or (best > HEADS_IT and may_be_amount and not entity(name, parse))


def take(name: Token, parse: Parse, *kinds: str) -> Column:
    """Uses up a name, and returns the column that it fits best."""
    name.kind = "fill"
    return parse.best(name, *kinds)


def take_date(cue: Token, parse: Parse, dates: list[Column]) -> Column:
    """Returns the column of dates that the question names anywhere, or else the one that `Parse.date` picks."""
    named = (
        token for token in of_kind(parse.tokens, "name") if parse.lexicon.scores(token, "date") and not token.subject
    )
    name = next(named, None)
    return take(name, parse, "date") if name else parse.date(cue, dates)
