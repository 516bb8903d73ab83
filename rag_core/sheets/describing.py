"""A query and its figures in plain words."""

from decimal import Decimal

from rag_core.messages import Language, say
from rag_core.reading.tables.notation import CURRENCIES
from rag_core.schemas import Figure, Filter, Side, TableQuery

_MOST_PLACES = 8


def measure_of(query: TableQuery, language: Language) -> str:
    name = say(f"sheets.result_{query.operation}", language, column=amount_in_words(query))
    if query.comparison is None:
        return name
    first, second = (_side(side, language) for side in (query.comparison.first, query.comparison.second))
    kind = query.comparison.kind
    if kind != "share" or second:
        name = say(f"sheets.result_{query.operation}", language, column=query.column or first)
        return say(f"sheets.compared_{kind}", language, first=first, second=second, measure=name)
    return say("sheets.share_of" if first else "sheets.share", language, first=first, measure=name)


def amount_in_words(query: TableQuery) -> str:
    product = " × ".join(filter(None, [query.column, query.times]))
    return " ÷ ".join(filter(None, [product, query.per]))


def as_question(query: TableQuery, language: Language) -> str:
    groups = ", ".join(group_name(group.column, group.period, language) for group in query.groups)
    grouping = say("sheets.by", language, groups=groups) if groups else ""
    name = ", ".join(query.show) if query.operation == "list" and query.show else measure_of(query, language)
    order = ""
    if query.order:
        by = amount_in_words(query) if query.operation == "list" else ""
        order = " ".join(
            filter(None, [say(f"sheets.order_{query.order}", language), str(query.limit or ""), by and f"({by})"])
        )
    parts = [name, grouping, having_in_words(query, language), order, filter_in_words(query.filter, language)]
    return " · ".join(filter(None, parts))


def having_in_words(query: TableQuery, language: Language) -> str:
    if not query.having:
        return ""
    bounds = query.having.model_dump(mode="json")
    return _range_in_words(Filter(op="range", column=measure_of(query, language), **bounds))


def group_name(column: str, period: str | None, language: Language) -> str:
    return f"{column} ({say(f'sheets.period_{period}', language)})" if period else column


def filter_in_words(test: Filter | None, language: Language, *, is_inner: bool = False) -> str:
    if test is None:
        return ""
    either = f" {say('sheets.or', language)} "
    if test.op == "not":
        negated = test.parts[0] if len(test.parts) == 1 else Filter(op="or", parts=test.parts)
        if negated.op == "is":
            return f"{negated.column} ≠ {', '.join(negated.values)}"
        if negated.op == "blank":
            return say("sheets.filled", language, column=negated.column)
        return say("sheets.not", language, filters=filter_in_words(negated, language))
    if test.op in ("and", "or"):
        separator = "; " if test.op == "and" else either
        words = separator.join(filter_in_words(part, language, is_inner=True) for part in test.parts)
        return f"({words})" if is_inner else words
    if test.op == "range":
        return _range_in_words(test)
    if test.op in ("is", "exceeds"):
        return f"{test.column} {'=' if test.op == 'is' else '>'} {either.join(test.values)}"
    if test.op == "weekday":
        names = dict(zip("1234567", say("sheets.weekdays", language).split(), strict=True))
        return f"{test.column} = {either.join(names.get(day, day) for day in test.values)}"
    keys = {"blank": "sheets.blank", "contains": "sheets.contains", "month": "sheets.in_month"}
    return say(keys[test.op], language, column=test.column, value=either.join(test.values))


def _range_in_words(test: Filter) -> str:
    if test.high is None:
        return f"{test.column} {'>' if test.excludes_low else '≥'} {test.low}"
    below_high = f"{test.column} {'<' if test.excludes_high else '≤'} {test.high}"
    if test.low is None:
        return below_high
    return f"{test.low} {'<' if test.excludes_low else '≤'} {below_high}"


def written(figure: Figure, language: Language) -> str:
    """Writes a figure with its unit. One with many decimals is rounded, and is then marked with ≈."""
    if figure.value is None:
        return say("sheets.none", language)
    value = figure.value.copy_abs()
    sign = "-" if figure.value < 0 else ""
    unit = figure.unit
    if unit == ":":
        is_rounded = value != round(value)
        body = as_time(value)
    else:
        is_rounded = int(value.as_tuple().exponent) < -_MOST_PLACES
        places = 2 if value >= 1 or not value else 3 - value.adjusted()
        digits = f"{value:,.{places}f}" if is_rounded else f"{value:,f}"
        space = " " if unit[-1:].isascii() and unit[-1:].isalpha() else ""
        body = unit + space + digits if unit in CURRENCIES else digits + space + unit
    return f"≈{sign}{body}" if is_rounded else sign + body


def as_time(seconds: Decimal) -> str:
    minutes, rest = divmod(round(seconds), 60)
    hours_and_minutes = f"{minutes // 60}:{minutes % 60:02}"
    return f"{hours_and_minutes}:{rest:02}" if rest else hours_and_minutes


def _side(side: Side, language: Language) -> str:
    return ", ".join(filter(None, [side.column, filter_in_words(side.filter, language)]))
