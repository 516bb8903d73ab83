"""Makes a filter of each of a question's values, times and comparisons."""

from rag_core.schemas import Filter
from rag_core.sheets import vocabulary
from rag_core.sheets.columns import Column
from rag_core.sheets.planning import amounts, periods
from rag_core.sheets.planning.choosing import Parse
from rag_core.sheets.planning.grammar import LESS
from rag_core.sheets.planning.phrases import is_verb
from rag_core.sheets.planning.tokens import GLUE, Token, UnplacedError, beside, of_kind

_NEAR = GLUE | {"not", "by", "have_after", "including"}
_LISTED = 6
"""Past this many cells that hold a word, the filter gives the word."""
_GETS = ("get", "got", "receive", "received")
_OLDEST = 110
_STATES = 4
"""A column with so few values, such as Full, Partial and None, says how things stand and not whether they are there."""


def place_conditions(parse: Parse) -> None:
    """Each becomes a token of the kind `condition`, and a name that only says which column is used up."""
    tokens = parse.tokens
    for token in of_kind(tokens, "including"):
        _drop_included(token, tokens)
    for token in of_kind(tokens, "value"):
        _value(token, parse)
    for token in of_kind(tokens, "time"):
        (_time if isinstance(token.detail, periods.Stretch) else _weekdays)(token, parse)
    for token in of_kind(tokens, "bound", "number"):
        _bound(token, parse)
    for token in of_kind(tokens, "more"):
        _between_columns(token, parse)
    for token in of_kind(tokens, "name"):
        if _is_asked_to_be_there(token, parse):
            as_present(token, parse)


def as_present(token: Token, parse: Parse) -> None:
    """ "With a discount", "are paid", "have no owner": the cell says yes, is not zero, or is filled in."""
    scores = parse.lexicon.scores(token)
    column = parse.best_of(token, {column: score + 0.1 * (column.kind == "flag") for column, score in scores.items()})
    filled = Filter(op="not", parts=[Filter(op="blank", column=column.name)])
    if column.kind == "flag" or (column.yes_of_two and token.detail != "blank" and not column.labels.null_count):
        filled = Filter(op="is", column=column.name, values=column.yes_of_two or column.yes or ["Yes"])
    elif column.kind in ("text", "identifier") and not column.labels.null_count:
        is_a_state = len(column.distinct) <= _STATES and token.detail != "blank"
        if scores[column] < 1 or token.subject == 1 or (is_a_state and not vocabulary.is_a("person", column.name)):
            raise UnplacedError(token)  # every row would pass, so something else was meant
    elif column.kind == "number" and column.span[0] == 0 and token.detail != "blank":
        above_zero = Filter(op="range", column=column.name, low="0", excludes_low=True)
        filled = Filter(op="and", parts=[filled, above_zero]) if column.labels.null_count else above_zero
    _become(token, filled, column)


def _become(token: Token, test: Filter | None, column: Column) -> None:
    if test is None:
        raise UnplacedError(token)
    token.detail, token.kind, token.filter = token.kind, "condition", test
    token.values = {column: test}


def _drop_included(token: Token, tokens: list[Token]) -> None:
    """Rows count unless a filter keeps them out, so "including X" adds nothing, or else another value."""
    included = beside(tokens, token, 1)
    if included.kind in ("value", "number", "blank") and beside(tokens, token, -1).kind != "not":
        others = (token for token in of_kind(tokens, "value") if token is not included)
        is_another = any(included.values.keys() & token.values.keys() for token in others)
        token.kind, included.kind = ("or", included.kind) if is_another else ("fill", "fill")
    elif beside(tokens, token, -1).kind == "not":
        token.kind = "fill"


def _anchor(token: Token, parse: Parse, columns: list[Column], *, reach: int = 2) -> Column | None:
    """By the name just after it, or the nearest before it. Words that name only the table are passed over."""
    tokens, scores = parse.tokens, parse.lexicon.scores
    after = beside(
        tokens, token, 1, () if token.kind != "value" and not parse.is_korean else ("fill",) * parse.is_korean
    )
    if parse.is_korean and token.kind == "time":
        after = beside(tokens, token, 1, ("fill",))
    before = [beside(tokens, token, -1, _NEAR)]
    while len(before) < reach and before[-1].kind == "name" and (before[-1].subject or before[-1].is_light):
        before.append(beside(tokens, before[-1], -1, _NEAR))
    for name in [*before[:1], after, *before[1:]] if parse.is_korean else [after, *before]:
        fitting = (
            {column: score for column, score in scores(name).items() if column in columns}
            if name.kind == "name"
            else {}
        )
        is_rows = (
            name.subject and not is_verb(name) and (token.kind != "bound" or max(fitting.values(), default=0) < 0.9)
        )
        if fitting and not (is_rows and len(columns) == 1):
            if not is_rows and not _is_asked_for(name, parse):
                name.kind, name.detail = "fill", "anchor"
            if not is_rows or len(fitting) == 1:
                return parse.best_of(name, fitting)
    return None


def _is_asked_for(name: Token, parse: Parse) -> bool:
    return (
        beside(parse.tokens, name, -1).kind in ("which", "distinct")
        or beside(parse.tokens, name, 1, ()).kind == "by_after"
    )


def _chained(token: Token, parse: Parse) -> list[Column]:
    """The column of the condition that it is joined to."""
    before = beside(parse.tokens, token, -1, _NEAR | {"and", "or", "nor", "than"})
    return list(before.values) if before.kind == "condition" else []


def _value(token: Token, parse: Parse) -> None:
    columns = list(token.values)
    preposition = parse.lexicon.name(beside(parse.tokens, token, -1, ("fill",)).text)
    column = _anchor(token, parse, columns, reach=1)
    if column is None:
        following = beside(parse.tokens, token, 1, GLUE | {"and", "or", "nor", "than"})
        hinted = [[*preposition.names] if preposition else [], _chained(token, parse), [*following.values]]
        narrowed = next(
            (found for hint in hinted if (found := [column for column in columns if column in hint])), columns
        )
        column = parse.best_of(
            token, {column: 1 - 0.5 * (column.variety > 0.8 and len(column.cells) > 9) for column in narrowed}
        )
    test = token.values[column]
    if len(test.values) > _LISTED and all(token.text.casefold() in cell.casefold() for cell in test.values):
        test = Filter(op="contains", column=column.name, values=[token.text])
    _become(token, test, column)


def _time(token: Token, parse: Parse) -> None:
    stretch, dates = token.detail, parse.columns("date")
    years = [token.detail.last.year for token in parse.tokens if isinstance(token.detail, periods.Stretch)]
    year = next(filter(None, [*years, _year_before(parse)]), None)
    fitting = [column for column in dates if stretch.needs <= column.date_parts]
    by_part = [next((date for date in dates if date.date_parts == {part}), None) for part in ("year", "month")]
    if not fitting and by_part[0] and by_part[1] and stretch.first.year == stretch.last.year and not stretch.side:
        whole_year = periods.Stretch(periods.Point(stretch.last.year), periods.Point(stretch.last.year))
        parts = [periods.as_filter(whole_year, by_part[0], None), periods.as_filter(stretch, by_part[1], None)]
        _become(token, Filter.all_of([*filter(None, parts)]) if all(parts) else None, by_part[1])
        return
    chained = [column for column in _chained(token, parse) if column in fitting]
    column = chained[0] if chained else _anchor(token, parse, fitting) or parse.date(token, fitting)
    _become(token, periods.as_filter(stretch, column, year), column)
    token.detail = stretch


def _weekdays(token: Token, parse: Parse) -> None:
    dates = [column for column in parse.columns("date") if {"year", "day"} <= column.date_parts]
    column = _anchor(token, parse, dates) or parse.date(token, dates)
    _become(token, Filter(op="weekday", column=column.name, values=token.detail), column)


def _year_before(parse: Parse) -> int | None:
    tests = parse.earlier.filter.conjuncts() if parse.earlier and parse.earlier.filter else []
    years = (
        test.low[:4]
        for test in tests
        if test.low and test.high and test.low[:5] == test.high[:5] and test.low[4:5] == "-"
    )
    return next(map(int, years), None)


def _bound(token: Token, parse: Parse) -> None:
    bound, numbers = token.detail, parse.columns("number")
    if bound.is_bare:
        numbers += [column for column in parse.columns("identifier") if column.distinct.get(token.text)]
    after = beside(parse.tokens, token, 1, ())
    counts_rows = after.subject and not parse.is_korean and not parse.lexicon.scores(after, "number")
    is_anchored = _chained(token, parse) or beside(parse.tokens, token, -1, _NEAR).names.keys() & set(numbers)
    if after.kind == "name" and counts_rows and not (bound.unit or is_anchored):
        raise UnplacedError(token, after)  # "more than 5 orders" is about groups
    hint = parse.lexicon.name(word) if (word := bound.hint or "age" * _is_an_age(token, parse)) else None
    hinted = {
        column: score for column, score in (parse.lexicon.scores(hint) if hint else {}).items() if column in numbers
    }
    alike = [number for number in numbers if amounts.shares_family(bound, number)]
    if bound.is_money:
        alike = [number for number in numbers if vocabulary.is_a("money", number.name) or number.is_in_currency]
        alike = [column for column in alike if column.unit != "%"]
    chained = [column for column in _chained(token, parse) if column in numbers and not after.names]
    column = _anchor(token, parse, alike or numbers) or next(iter(chained), None)
    if column is None and hinted and not bound.is_money:
        column = parse.best_of(token, hinted)
    if column is None:
        if (bound.is_bare and not alike and not parse.used_before(numbers)) or (
            bound.hint.isalpha() and bound.hint.isascii() and not alike
        ):
            raise UnplacedError(token)
        named = [column for name in of_kind(parse.tokens, "name") if not name.subject for column in name.names]
        options = alike or parse.used_before(numbers) or numbers
        column = parse.amount(token, [column for column in options if column in named] or options)
    _become(token, amounts.as_filter(bound, column), column)


def _is_an_age(token: Token, parse: Parse) -> bool:
    """As in "men over 50" and "drivers under 25"."""
    before, amounts = beside(parse.tokens, token, -1, ("fill", "be", "who")), filter(None, token.detail[:2])
    are_people = vocabulary.is_a("person", before.text) or {"male", "female"} & vocabulary.meanings_in(before.text)
    return bool(are_people) and all(amount.value <= _OLDEST for amount in amounts)


def _between_columns(token: Token, parse: Parse) -> None:
    """ "Actual is higher than budget", or 실적이 예산보다 많은."""
    tokens, is_less = parse.tokens, LESS.search(token.text) is not None
    link = beside(tokens, token, -1 if parse.is_korean else 1, ())
    link = link if link.kind == "than" else token
    second = beside(tokens, link, -1 if parse.is_korean else 1)
    first = beside(tokens, second if parse.is_korean else token, -1) if second.kind == "name" else second
    if (
        of_kind(tokens, "difference")
        or not (first.kind == second.kind == "name")
        or (parse.is_korean and of_kind(tokens, "count") and not _counts_rows(parse))
    ):
        return
    for kind in ("number", "date"):
        if parse.lexicon.scores(first, kind) and parse.lexicon.scores(second, kind):
            high, low = (parse.best(token, kind) for token in ((second, first) if is_less else (first, second)))
            first.kind = second.kind = link.kind = "fill"
            _become(token, Filter(op="exceeds", column=high.name, values=[low.name]), high)
            return


def _counts_rows(parse: Parse) -> bool:
    return parse.tokens.index(of_kind(parse.tokens, "count")[-1]) > parse.tokens.index(of_kind(parse.tokens, "more")[0])


def _is_asked_to_be_there(token: Token, parse: Parse) -> bool:
    tokens, scores = parse.tokens, parse.lexicon.scores(token)
    before, after = beside(tokens, token, -1, ("fill", "be")), beside(tokens, token, 1, ("fill", "be"))
    if not scores or _is_asked_for(token, parse) or before.kind == "by":
        return False
    if of_kind(tokens, "who") and is_verb(token) and parse.lexicon.scores(token, "text"):
        return False
    if after.kind == "blank" or (before.kind == "blank" and not parse.is_korean):
        token.detail = "blank" if (after if after.kind == "blank" else before).text[0] not in "없" else None
        return True
    if max(scores, key=scores.__getitem__).kind == "flag" and not (token.subject and not is_verb(token)):
        return True
    if token.subject and not (before.kind == "not" and is_verb(token)):
        return False
    is_negated = (
        after.kind == "not_after"
        or beside(tokens, token, -1, also=lambda t: t.kind == "name" and t.is_light).kind == "not"
    )
    if token.is_light and is_verb(token):
        return is_negated and after.kind == "end"
    gets_one = before.text in _GETS and beside(tokens, token, -1, ()).text in ("a", "an")
    has = (before.kind == "have" and after.kind not in ("top", "bottom", "than")) or after.kind == "have_after"
    return is_negated or has or gets_one or (is_verb(token) and not parse.lexicon.scores(token, "number"))
