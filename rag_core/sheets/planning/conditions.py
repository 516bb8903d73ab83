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
"""If more cells than this contain a word, the filter tests for the word and does not list the cells."""
_GETS = ("get", "got", "receive", "received")
_OLDEST = 110
_STATES = 4
"""A column with so few values, such as Full, Partial and None, says how things stand and not whether they are there."""


def place_conditions(parse: Parse) -> None:
    """Turns each value, time and comparison into a `condition` token. A name that only gives its column is used up."""
    tokens = parse.tokens
    for token in of_kind(tokens, "including"):
        _drop_included(token, tokens)
    for token in of_kind(tokens, "value"):
        _value(token, parse)
    for token in of_kind(tokens, "time"):
        if isinstance(token.detail, periods.Stretch):
            _time(token, parse)
        else:
            _weekdays(token, parse)
    for token in of_kind(tokens, "bound", "number"):
        _bound(token, parse)
    for token in of_kind(tokens, "more"):
        _between_columns(token, parse)
    for token in of_kind(tokens, "name"):
        if _is_asked_to_be_there(token, parse):
            as_present(token, parse)


def as_present(token: Token, parse: Parse) -> None:
    """Turns a column's name into the condition that its cell says yes, is above zero, or is filled in.

    Such names are in "with a discount", "are paid" and "have no owner".
    """
    scores = parse.lexicon.scores(token)
    flags_first = {column: score + 0.1 if column.kind == "flag" else score for column, score in scores.items()}
    column = parse.best_of(token, flags_first)
    filled = Filter(op="not", parts=[Filter(op="blank", column=column.name)])
    if column.kind == "flag" or (column.yes_of_two and token.detail != "blank" and not column.labels.null_count):
        filled = Filter(op="is", column=column.name, values=column.yes_of_two or column.yes or ["Yes"])
    elif column.kind in ("text", "identifier") and not column.labels.null_count:
        is_a_state = len(column.distinct) <= _STATES and token.detail != "blank"
        if scores[column] < 1 or token.subject == 1 or (is_a_state and not vocabulary.is_a("person", column.name)):
            raise UnplacedError(token)  # Every row would pass, so something else was meant.
    elif column.kind == "number" and column.span[0] == 0 and token.detail != "blank":
        above_zero = Filter(op="range", column=column.name, low="0", excludes_low=True)
        filled = Filter(op="and", parts=[filled, above_zero]) if column.labels.null_count else above_zero
    _become(token, filled, column)


def _become(token: Token, test: Filter | None, column: Column) -> None:
    """Turns the token into a condition on the column, and keeps its earlier kind in `detail`."""
    if test is None:
        raise UnplacedError(token)
    token.detail = token.kind
    token.kind = "condition"
    token.filter = test
    token.values = {column: test}


def _drop_included(token: Token, tokens: list[Token]) -> None:
    """Drops "including X", since rows count unless a filter keeps them out.

    If the question has another value of the same column, it reads "including" as "or" instead.
    """
    included = beside(tokens, token, 1)
    if included.kind in ("value", "number", "blank") and beside(tokens, token, -1).kind != "not":
        other_values = (value for value in of_kind(tokens, "value") if value is not included)
        if any(included.values.keys() & value.values.keys() for value in other_values):
            token.kind = "or"
        else:
            token.kind = included.kind = "fill"
    elif beside(tokens, token, -1).kind == "not":
        token.kind = "fill"


def _anchor(token: Token, parse: Parse, columns: list[Column], *, reach: int = 2) -> Column | None:
    """Returns the one of `columns` that is named just after the token, or nearest before it.

    Words that name only the table are passed over.
    """
    tokens = parse.tokens
    after = beside(tokens, token, 1, ("fill",) if parse.is_korean else ())
    before = [beside(tokens, token, -1, _NEAR)]
    while len(before) < reach and before[-1].kind == "name" and (before[-1].subject or before[-1].is_light):
        before.append(beside(tokens, before[-1], -1, _NEAR))
    neighbours = [before[0], after, *before[1:]] if parse.is_korean else [after, *before]
    for name in neighbours:
        if name.kind != "name":
            continue
        fitting = {column: score for column, score in parse.lexicon.scores(name).items() if column in columns}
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
    """Returns the column of the condition that comes just before the token, in a list that is empty if none does."""
    before = beside(parse.tokens, token, -1, _NEAR | {"and", "or", "nor", "than"})
    return list(before.values) if before.kind == "condition" else []


def _value(token: Token, parse: Parse) -> None:
    columns = list(token.values)
    preposition = parse.lexicon.name(beside(parse.tokens, token, -1, ("fill",)).text)
    column = _anchor(token, parse, columns, reach=1)
    if column is None:
        following = beside(parse.tokens, token, 1, GLUE | {"and", "or", "nor", "than"})
        hints = [[*preposition.names] if preposition else [], _chained(token, parse), [*following.values]]
        for hint in hints:
            if hinted := [column for column in columns if column in hint]:
                columns = hinted
                break
        # A column whose values repeat is likelier to be meant than one whose cells nearly all differ.
        scores = {column: 0.5 if column.variety > 0.8 and len(column.cells) > 9 else 1.0 for column in columns}
        column = parse.best_of(token, scores)
    test = token.values[column]
    if len(test.values) > _LISTED and all(token.text.casefold() in cell.casefold() for cell in test.values):
        test = Filter(op="contains", column=column.name, values=[token.text])
    _become(token, test, column)


def _time(token: Token, parse: Parse) -> None:
    stretch = token.detail
    dates = parse.columns("date")
    years = [time.detail.last.year for time in parse.tokens if isinstance(time.detail, periods.Stretch)]
    year = next(filter(None, [*years, _year_before(parse)]), None)
    fitting = [column for column in dates if stretch.needs <= column.date_parts]
    # A table may keep the year in one column and the month in another.
    year_column = next((column for column in dates if column.date_parts == {"year"}), None)
    month_column = next((column for column in dates if column.date_parts == {"month"}), None)
    if not fitting and year_column and month_column and stretch.first.year == stretch.last.year and not stretch.side:
        whole_year = periods.Stretch(periods.Point(stretch.last.year), periods.Point(stretch.last.year))
        in_year = periods.as_filter(whole_year, year_column, None)
        in_months = periods.as_filter(stretch, month_column, None)
        _become(token, Filter.all_of([in_year, in_months]) if in_year and in_months else None, month_column)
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
    """Returns the year of the earlier query's range of dates, if that lies within one year."""
    tests = parse.earlier.filter.conjuncts() if parse.earlier and parse.earlier.filter else []
    years = (
        test.low[:4]
        for test in tests
        if test.low and test.high and test.low[:5] == test.high[:5] and test.low[4:5] == "-"
    )
    return next(map(int, years), None)


def _bound(token: Token, parse: Parse) -> None:
    bound = token.detail
    numbers = parse.columns("number")
    if bound.is_bare:
        numbers += [column for column in parse.columns("identifier") if column.distinct.get(token.text)]
    after = beside(parse.tokens, token, 1, ())
    counts_rows = after.subject and not parse.is_korean and not parse.lexicon.scores(after, "number")
    is_anchored = _chained(token, parse) or beside(parse.tokens, token, -1, _NEAR).names.keys() & set(numbers)
    if after.kind == "name" and counts_rows and not (bound.unit or is_anchored):
        raise UnplacedError(token, after)  # "More than 5 orders" is about groups, and not about a cell.
    hint_word = bound.hint or ("age" if _is_an_age(token, parse) else "")
    hint = parse.lexicon.name(hint_word) if hint_word else None
    hint_scores = parse.lexicon.scores(hint) if hint else {}
    hinted = {column: score for column, score in hint_scores.items() if column in numbers}
    alike = [column for column in numbers if amounts.shares_family(bound, column)]
    if bound.is_money:
        alike = [column for column in numbers if vocabulary.is_a("money", column.name) or column.is_in_currency]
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
    """Says whether a bound is on people's age, as in "men over 50" and "drivers under 25"."""
    before = beside(parse.tokens, token, -1, ("fill", "be", "who"))
    are_people = vocabulary.is_a("person", before.text) or {"male", "female"} & vocabulary.meanings_in(before.text)
    bound = token.detail
    return bool(are_people) and all(amount.value <= _OLDEST for amount in (bound.low, bound.high) if amount)


def _between_columns(token: Token, parse: Parse) -> None:
    """Makes a condition that compares two columns, as in "actual is higher than budget" or 실적이 예산보다 많은."""
    tokens = parse.tokens
    is_less = LESS.search(token.text) is not None
    step = -1 if parse.is_korean else 1
    neighbour = beside(tokens, token, step, ())
    link = neighbour if neighbour.kind == "than" else token
    second = beside(tokens, link, step)
    first = beside(tokens, second if parse.is_korean else token, -1) if second.kind == "name" else second
    if (
        of_kind(tokens, "difference")
        or not (first.kind == second.kind == "name")
        or (parse.is_korean and of_kind(tokens, "count") and not _counts_rows(parse))
    ):
        return
    for kind in ("number", "date"):
        if parse.lexicon.scores(first, kind) and parse.lexicon.scores(second, kind):
            higher, lower = (second, first) if is_less else (first, second)
            high, low = parse.best(higher, kind), parse.best(lower, kind)
            first.kind = second.kind = link.kind = "fill"
            _become(token, Filter(op="exceeds", column=high.name, values=[low.name]), high)
            return


def _counts_rows(parse: Parse) -> bool:
    """Says whether a Korean question counts after it compares, and so counts rows and asks for no difference."""
    return parse.tokens.index(of_kind(parse.tokens, "count")[-1]) > parse.tokens.index(of_kind(parse.tokens, "more")[0])


def _is_asked_to_be_there(token: Token, parse: Parse) -> bool:
    """Says whether a name is itself a condition, as in "with a discount" or "owner is blank"."""
    tokens = parse.tokens
    scores = parse.lexicon.scores(token)
    before, after = beside(tokens, token, -1, ("fill", "be")), beside(tokens, token, 1, ("fill", "be"))
    if not scores or _is_asked_for(token, parse) or before.kind == "by":
        return False
    if of_kind(tokens, "who") and is_verb(token) and parse.lexicon.scores(token, "text"):
        return False
    if after.kind == "blank" or (before.kind == "blank" and not parse.is_korean):
        blank = after if after.kind == "blank" else before
        token.detail = None if blank.text[0] == "없" else "blank"  # 없다 may also mean that the cell says no, or zero.
        return True
    if max(scores, key=scores.__getitem__).kind == "flag" and not (token.subject and not is_verb(token)):
        return True
    if token.subject and not (before.kind == "not" and is_verb(token)):
        return False
    is_negated = (
        after.kind == "not_after"
        or beside(tokens, token, -1, also=lambda word: word.kind == "name" and word.is_light).kind == "not"
    )
    if token.is_light and is_verb(token):
        return is_negated and after.kind == "end"
    gets_one = before.text in _GETS and beside(tokens, token, -1, ()).text in ("a", "an")
    has_one = (before.kind == "have" and after.kind not in ("top", "bottom", "than")) or after.kind == "have_after"
    return is_negated or has_one or gets_one or (is_verb(token) and not parse.lexicon.scores(token, "number"))
