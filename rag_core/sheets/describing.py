"""A query and its figures in plain words."""

from decimal import Decimal

from rag_core.messages import Language, say
from rag_core.schemas import Figure, Filter, Side, TableQuery
from rag_core.sheets.cells import CURRENCIES

_MOST_PLACES = 12


def measure_of(query: TableQuery, language: Language) -> str:
    name = say(f"sheets.result_{query.operation}", language, column=query.column or "")
    if query.comparison is None:
        return name
    first, second = (_side(side, language) for side in (query.comparison.first, query.comparison.second))
    if query.comparison.kind == "difference":
        name = say(f"sheets.result_{query.operation}", language, column=query.column or first)
        return say("sheets.difference", language, first=first, second=second, measure=name)
    return say("sheets.share_of" if first else "sheets.share", language, first=first, measure=name)


def as_question(query: TableQuery, language: Language) -> str:
    groups = ", ".join(group_name(group.column, group.period, language) for group in query.groups)
    by = say("sheets.by", language, groups=groups) if groups else ""
    return " · ".join(filter(None, [measure_of(query, language), by, filter_in_words(query.filter, language)]))


def group_name(column: str, period: str | None, language: Language) -> str:
    return f"{column} ({say(f'sheets.period_{period}', language)})" if period else column


def filter_in_words(test: Filter | None, language: Language, *, is_inner: bool = False) -> str:
    if test is None:
        return ""
    either, values = f" {say('sheets.or', language)} ", test.values
    if test.op == "not":
        only = test.parts[0] if len(test.parts) == 1 else Filter(op="or", parts=test.parts)
        if only.op == "is":
            return f"{only.column} ≠ {', '.join(only.values)}"
        if only.op == "blank":
            return say("sheets.filled", language, column=only.column)
        return say("sheets.not", language, filters=filter_in_words(only, language))
    if test.op in ("and", "or"):
        words = ("; " if test.op == "and" else either).join(
            filter_in_words(p, language, is_inner=True) for p in test.parts
        )
        return f"({words})" if is_inner else words
    if test.op == "range":
        if test.low is not None and test.high is not None:
            return f"{test.low} {'≤<'[test.excludes_low]} {test.column} {'≤<'[test.excludes_high]} {test.high}"
        sign = "≥>"[test.excludes_low] if test.high is None else "≤<"[test.excludes_high]
        return f"{test.column} {sign} {test.high if test.low is None else test.low}"
    if test.op in ("is", "exceeds"):
        return f"{test.column} {'=' if test.op == 'is' else '>'} {either.join(values)}"
    if test.op == "weekday":
        names = dict(zip("1234567", say("sheets.weekdays", language).split(), strict=True))
        return f"{test.column} = {either.join(names.get(each, each) for each in values)}"
    keys = {"blank": "sheets.blank", "contains": "sheets.contains", "month": "sheets.in_month"}
    return say(keys[test.op], language, column=test.column, value=either.join(values))


def written(figure: Figure, language: Language) -> str:
    """Only a quotient is ever rounded."""
    if figure.value is None:
        return say("sheets.none", language)
    value, sign, unit = figure.value.copy_abs(), "-" * (figure.value < 0), figure.unit
    if unit == ":":
        return "≈" * (value != round(value)) + sign + as_time(value)
    is_long = int(value.as_tuple().exponent) < -_MOST_PLACES
    digits = f"{value:,.{2 if value >= 1 else 6}f}" if is_long else f"{value:,f}"
    body = unit + digits if unit in CURRENCIES else digits + " " * (unit.isascii() and unit.isalpha()) + unit
    return "≈" * is_long + sign + body


def as_time(seconds: Decimal) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}" + f":{rest:02}" * bool(rest)


def _side(side: Side, language: Language) -> str:
    return ", ".join(filter(None, [side.column, filter_in_words(side.filter, language)]))
