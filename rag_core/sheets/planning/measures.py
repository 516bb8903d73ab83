"""Decides what is counted, or which column is added up or averaged."""

import re
from typing import NamedTuple

from rag_core.schemas.tables import Operation
from rag_core.sheets import vocabulary
from rag_core.sheets.columns import Column
from rag_core.sheets.overview import adds_up
from rag_core.sheets.planning import nouns
from rag_core.sheets.planning.choosing import Parse
from rag_core.sheets.planning.conditions import as_present
from rag_core.sheets.planning.lexicon import is_price_of_one
from rag_core.sheets.planning.phrases import is_plural, is_verb
from rag_core.sheets.planning.tokens import GLUE, Token, TwoReadingsError, UnplacedError, beside, of_kind, spells

_OPERATIONS: dict[str, Operation] = {"sum": "sum", "how_much": "sum", "average": "average", "median": "median"}
_COUNTS_ROWS = re.compile("[건종]|가지|^수")
_A_PERSON = re.compile("성명|이름|(?:직원|사원)명?")
_A_PART = 0.45
_WITHIN_A_PHRASE = ("or", "and", "un", "non", ",")


class Measure(NamedTuple):
    """What to compute, and of which column. The operation is None where the question names none."""

    operation: Operation | None = None
    column: Column | None = None


def take_measure(parse: Parse, extreme: Token | None) -> Measure:
    tokens = parse.tokens
    cue = next((token for kind in ("average", "median", "count", "sum") for token in of_kind(tokens, kind)), None)
    operation = _OPERATIONS.get(cue.kind) if cue else None
    counts = [] if operation in ("average", "median") else of_kind(tokens, "count", "share", "difference")
    if counts and (count := _as_count(counts[0], parse)):
        return count
    amounts = _amounts(parse)
    if extreme and extreme.detail and (extreme.detail == "date" or not amounts):
        return Measure(operation, _implied(extreme, parse))
    if not amounts and (operation or not (cue or of_kind(tokens, "share", "list")) or (extreme and not cue)):
        amounts = [
            name
            for name in of_kind(tokens, "name")
            if nouns.as_amount(name, parse) > (nouns.HEADS_IT if name.subject else 0)
        ]
    if amounts:
        column = nouns.take(amounts[0], parse, "number")
        _check_that_it_is_all(amounts[0], column, parse)
        for name in amounts[1:]:
            if column in name.names:
                name.kind = "fill"
        return Measure(operation or ("sum" if counts and adds_up(column) else None), column)
    if not (cue or counts or parse.earlier):
        cue = next(iter(of_kind(tokens, "how_much")), None)
    if cue and cue.kind != "count":
        return _unnamed(cue, parse)
    if not counts:
        return Measure()
    quantity = _quantity(counts[0], parse)
    return Measure("sum", quantity) if quantity else _rows_or_people(counts[0], parse)


def _rows_or_people(cue: Token, parse: Parse) -> Measure:
    """Counts rows, except that 몇 명 counts each person once, however many rows they have."""
    people = [
        column for column in parse.columns("text") if _A_PERSON.fullmatch(column.name) and not nouns.names_rows(column)
    ]
    return Measure("distinct", people[0]) if people and cue.text.endswith("명") else Measure("count")


def _check_that_it_is_all(name: Token, column: Column, parse: Parse) -> None:
    """Raises if the column may hold only a part of what the name asks for.

    비용 (cost) fits the last syllable of 부품비 (parts). Beside a column of 공임 (labour), that is not the whole cost.
    """
    if spells(name, column):
        return
    if is_price_of_one(column) and of_kind(parse.tokens, "sum"):
        raise UnplacedError(name)  # The value of a stock is not the sum of its prices.
    is_loose = parse.lexicon.scores(name)[column] < _A_PART
    money = [option for option in parse.columns("number") if vocabulary.is_a("money", option.name)]
    if is_loose and column in money and len(money) > 1 and not parse.used_before([column]):
        raise TwoReadingsError(name, sorted(money, key=lambda option: option is not column))


def _as_count(cue: Token, parse: Parse) -> Measure | None:
    """Returns the count that the cue asks for, or None if it counts no noun or asks for a sum ("how many hours")."""
    name = _counted(cue, parse)
    if name is None or _is_summed(name, cue, parse):
        return None
    if nouns.is_amount(name, parse) and not name.subject:  # "How many fines" counts the rows that have one.
        as_present(name, parse)
        return Measure("count")
    name.kind = "fill"
    is_distinct = bool(of_kind(parse.tokens, "distinct"))
    has_amount = any(not amount.subject for amount in _amounts(parse))
    if parse.is_korean and name.subject and has_amount and not _COUNTS_ROWS.search(cue.text):
        return None
    # The "payments" of a column called Payment Method are rows.
    is_partial = max(parse.lexicon.scores(name, *nouns.LABELS).values(), default=0) < nouns.HEADS_IT and not is_distinct
    column = None if not name.subject and (is_partial or "건" in cue.text) else nouns.entity(name, parse)
    if column is None or column.variety == 1 or (name.subject and not is_distinct and nouns.names_rows(column)):
        return Measure("count")
    return Measure("distinct", column)


def _counted(cue: Token, parse: Parse) -> Token | None:
    """Returns the noun that is counted: in Korean the one before the cue, in English the head of the next phrase."""
    if parse.is_korean:
        name = beside(parse.tokens, cue, -1, GLUE | {"distinct", "sum", "have_after"})
        return name if name.kind == "name" and (name.names or name.subject) else None
    leading = {"of", "fill", "distinct", "refer", "sum"}
    if cue.kind == "difference":
        leading.add("adverbial")
    names = []
    token = beside(parse.tokens, cue, 1, leading)
    while token.kind in ("name", "condition", "not", "or", "and") or _was_part_of_phrase(token):
        if token.kind == "name" and (token.names or token.subject):
            names.append(token)
        token = beside(parse.tokens, token, 1, ())
    heads = [name for name in names if not is_verb(name) or is_plural(name)]
    heads = heads or [name for name in names if name.subject and not name.text.endswith("ed")]
    return next(filter(is_plural, heads), heads[-1] if heads else None)


def _was_part_of_phrase(token: Token) -> bool:
    return token.kind == "fill" and bool(token.names or token.filter or token.subject or token.text in _WITHIN_A_PHRASE)


def _is_summed(name: Token, cue: Token, parse: Parse) -> bool:
    """Says whether the cue asks for the sum of the named column. "How many" never sums money, and 건 counts rows."""
    if not nouns.is_amount(name, parse):
        return False
    scores = parse.lexicon.scores(name, "number")
    column = max(scores, key=scores.__getitem__)
    if re.search("much|차이|격차|difference|gap", cue.text):
        return True
    is_written = re.search(rf"(?i)\b{re.escape(name.text.removesuffix('s'))}s?\b", vocabulary.spaced(column.name))
    if name.subject and name.text.isascii() and spells(name, column) and not is_written:
        return False  # "Claims" and "screenings" are the rows, though Claimed and Screen have their stems.
    if cue.kind == "share":
        return True
    is_named_money = vocabulary.is_a("money", column.name) and not vocabulary.is_a("tally", column.name)
    return not (is_named_money or column.is_in_currency) and ("건" not in cue.text or "건" in column.name)


def _amounts(parse: Parse) -> list[Token]:
    """Returns the names that may be the measure, best first.

    A word that also names the table, or is a mere verb, is a measure only if it must be.
    """
    names = [token for token in of_kind(parse.tokens, "name") if nouns.is_amount(token, parse)]
    names = [name for name in names if not is_verb(name) or nouns.as_amount(name, parse) > nouns.SPELLS_IT]
    return sorted(names, key=lambda token: (bool(token.subject), is_verb(token), -nouns.as_amount(token, parse)))


def _unnamed(cue: Token, parse: Parse) -> Measure:
    """Picks the column for a total or an average that names none."""
    operation = _OPERATIONS[cue.kind]
    numbers = parse.columns("number")
    earlier = parse.earlier
    for name in of_kind(parse.tokens, "name"):
        if vocabulary.is_a("measure", name.text) and not name.subject and not vocabulary.is_a("vague", name.text):
            raise UnplacedError(name)  # "What did it cost?" has no answer in a sheet with no costs.
    if anchors := [token for token in parse.tokens if token.detail == "anchor" and nouns.as_amount(token, parse)]:
        return Measure(operation, parse.best(anchors[0], "number"))
    if cue.kind == "sum" and not numbers:
        return Measure("count")
    if earlier and earlier.column and earlier.operation != "distinct":
        return Measure(operation, parse.lexicon.table.column(earlier.column))
    return Measure(operation, parse.amount(cue, numbers))


def _quantity(cue: Token, parse: Parse) -> Column | None:
    """Returns the column of quantities to add up, if the question counts a product.

    Chairs are counted by the quantities in the rows for chairs, and not by the number of those rows.
    """
    thing = beside(parse.tokens, cue, -1, ("fill",)) if parse.is_korean else beside(parse.tokens, cue, 1, ())
    quantities = [column for column in parse.columns("number") if "quantity" in vocabulary.meanings_in(column.name)]
    is_product = any("product" in vocabulary.meanings_in(column.name) for column in thing.values)
    if thing.kind != "condition" or not is_product or not quantities or _COUNTS_ROWS.search(cue.text):
        return None
    parse.assumed.append((cue, quantities[:1]))
    return parse.best_of(cue, dict.fromkeys(quantities, 1))


def _implied(extreme: Token, parse: Parse) -> Column:
    """Returns the column that a word such as "cheapest" or "latest" implies."""
    if extreme.detail == "date":
        return nouns.take_date(extreme, parse, parse.columns("date"))
    name = parse.lexicon.name(extreme.detail)
    return parse.best_of(extreme, parse.lexicon.scores(name, "number") if name else {})
