"""Numbers and comparisons in a question: "over $1.5k", "10% or more", "between 2 and 4 hours", "500만 원 이상"."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from rag_core.reading.tables import notation
from rag_core.schemas import Filter
from rag_core.sheets.columns import Column
from rag_core.sheets.describing import as_time
from rag_core.text import vocabulary
from rag_core.text.quantities import quantity_at

_SIZES = {
    "time": {"seconds? secs? 초": 1, "minutes? mins? 분": 60, "hours? hrs? h 시간": 3600}
    | {"days? 일수?": 86_400, "weeks? 주": 604_800},
    "age": {"months? 개월": 1, "years? 년": 12},
    "weight": {"grams? g": 1, "kilograms? kilos? kgs? 킬로그램": 1000, "tonnes? tons? 톤": 10**6},
    "length": {"mm": 1, "cm": 10, "met(?:re|er)s? 미터": 1000, "kilomet(?:re|er)s? kms?": 10**6},
    "volume": {"ml": 1, "lit(?:re|er)s? l 리터": 1000},
    "energy": {"wh": 1, "kwh": 1000, "mwh": 10**6},
    "won": {"원 won ₩": 1, "천원": 1000, "만원": 10**4, "백만원": 10**6, "억원": 10**8},
}  # fmt: skip
_UNITS = {
    re.compile(rf"(?<![a-z])(?:{words.replace(' ', '|')})(?![a-z])", re.I): (family, size)
    for family, sizes in _SIZES.items()
    for words, size in sizes.items()
}
_SIGN = re.compile(r"(-?)([$€£₩¥]?) ?")
_UNIT = re.compile(
    r"(?P<scale>[km](?![a-z]))?(?:[ -]?(?P<unit>%|per ?cent\b|퍼센트|프로|(?:pounds|dollars|euros)\b|달러|"
    + "|".join(pattern.pattern.removeprefix("(?<![a-z])") for pattern in _UNITS)
    + r")|(?P<counter> ?[개건명종곳대권번회점살세박위평층](?!균)))?",
    re.I,
)
_UP = "more|greater|higher|bigger|larger|longer|older|heavier|further|farther|better|more expensive"
_DOWN = "less|fewer|lower|smaller|shorter|younger|lighter|cheaper|worse"
_OPENING = re.compile(
    rf"(?:(?P<low>at least|no (?:{_DOWN}) than|(?:a )?minimum of|(?:{_UP}) than or equal to|>=|≥)"
    rf"|(?P<high>at most|no (?:{_UP}) than|up to|within|(?:a )?maximum of|(?:{_DOWN}) than or equal to|<=|≤)"
    rf"|(?P<above>over|above|(?:{_UP}) than|exceed(?:s|ed|ing)?|in excess of|>)|(?P<below>under|below"
    rf"|(?:{_DOWN}) than|<)"
    r"|(?P<exactly>exactly|equal to|=|정확히|딱)|(?P<between>between|from)) ?",
    re.I,
)
_CLOSING = re.compile(
    rf"(?P<noun> [a-z]+|(?!월|분기)[가-힣]{{1,4}}?)??[을를이가에]? ?"
    rf"(?:(?P<low>(?:or|and) (?:{_UP}|above|over|up)\b|\+|이상)"
    rf"|(?P<high>(?:or|and) (?:{_DOWN}|below|under)\b|이하|이내)|(?P<above>(?:초과(?![^하한했인된의가는\W])|넘"
    rf"|보다 ?(?:더 ?)?[많크큰높비길긴])[가-힣]*)"
    r"|(?P<below>미만|(?:안 ?[되돼]|보다 ?(?:더 ?)?[적작낮싸싼짧])[가-힣]*))",
    re.I,
)
_ONE_PERIOD = re.compile(
    r"(?:(?<=than |over |nder |east |most |thin )|(?=an? \w+ or ))an? (day|week|month|year)\b", re.I
)
_DECADE = re.compile(r"([1-9]0)대(?! ?(?:이[상하]|미만|초과|넘))|in their ([1-9]0)s")
_TO = re.compile(r" to | ?[-–~] ?|(?:에서|부터) ?", re.I)
_HINTS = {
    "older": "age",
    "younger": "age",
    "heavier": "weight",
    "lighter": "weight",
    "longer": "long",
    "shorter": "long",
    "cheaper": "cheap",
    "expensive": "cheap",
    "살": "age",
    "세": "age",
    "점": "score",
    "박": "nights",
}


class Amount(NamedTuple):
    value: Decimal
    unit: str = ""


class Bound(NamedTuple):
    low: Amount | None
    high: Amount | None
    is_strict: bool = False
    hint: str = ""
    """A word from the comparison that may name its column, such as "age" for "older than 50"."""
    is_bare: bool = False
    """The number stands alone, so it may as well be a limit, as in "top 3"."""

    @property
    def unit(self) -> str:
        return next((amount.unit for amount in (self.high, self.low) if amount and amount.unit), "")

    @property
    def is_money(self) -> bool:
        return bool(re.fullmatch("[$€£₩¥]|.*원|won|pounds|dollars|euros|달러", self.unit))


def bound_at(text: str, at: int) -> tuple[Bound, int] | None:
    """Reads the number, comparison or range that begins at `at`, and returns it with the position where it ends."""
    if decade := _DECADE.match(text, at):
        age = Decimal(decade[1] or decade[2])
        return Bound(Amount(age), Amount(age + 9), hint="age"), decade.end()
    opening = _OPENING.match(text, at)
    side = str(opening.lastgroup) if opening else ""
    reading = _amount_at(text, opening.end() if opening else at)
    if not reading:
        return None
    first, end = reading
    link = _TO.match(text, end) or (re.compile(" and ").match(text, end) if side == "between" else None)
    if link and side in ("", "between") and (second_reading := _amount_at(text, link.end())):
        second, end = second_reading
        closing = re.compile(" ?(?:사이|까지)").match(text, end)
        bound = Bound(first, second)
        return bound._replace(hint=_HINTS.get(bound.unit, bound.unit)), closing.end() if closing else end
    words = [*text[at:end].lower().split(), first.unit]
    hint = next((_HINTS[word] for word in words if word in _HINTS), first.unit)
    if not side and (closing := _CLOSING.match(text, end)):
        side = str(closing.lastgroup)
        end = closing.end()
        hint = (closing["noun"] or hint).strip()
    if side == "between":
        return None
    low = None if side in ("high", "below") else first
    high = None if side in ("low", "above") else first
    return Bound(low, high, side in ("above", "below"), hint, is_bare=not side), end


def as_filter(bound: Bound, column: Column) -> Filter | None:
    """Returns the bound as a filter on the column, or None if its unit cannot be turned into the column's."""
    scale = _scale(bound, column)
    if scale is None:
        return None
    multiplier, divisor = scale
    low, high = (amount and _written(amount.value * multiplier / divisor, column) for amount in (bound.low, bound.high))
    if low == high:
        return Filter(op="is", column=column.name, values=[str(low)])
    strict = {
        "excludes_low": bound.is_strict and low is not None,
        "excludes_high": bound.is_strict and high is not None,
    }
    return Filter.model_validate({"op": "range", "column": column.name, "low": low, "high": high, **strict})


def shares_family(bound: Bound, column: Column) -> bool:
    """Says whether the bound and the column have units of one family, such as time or weight, or are both in %."""
    bound_size, column_size = _size_of(bound.unit), _column_size(column)
    return bool(bound_size and column_size and bound_size[0] == column_size[0]) or (bound.unit == "%" == column.unit)


def is_unit_of(word: str, column: Column) -> bool:
    """Says whether a word is the unit that a column is in, as "litres" is for Qty (L)."""
    size = _size_of(word) if word.isalpha() else None
    return column.kind == "number" and size is not None and size[0] != "won" and size == _column_size(column)


def is_within_span(test: Filter, column: Column) -> bool:
    """Says whether a test's numbers are of the size that the column's are."""
    least, most = column.span
    numbers = [notation.as_number(text) for text in (test.low, test.high, *test.values) if text]
    return least is not None and all(number is not None and least <= number <= most for number in numbers)


def _amount_at(text: str, at: int) -> tuple[Amount, int] | None:
    sign = _SIGN.match(text, at)
    assert sign is not None
    if time := re.compile(r"\d+:[0-5]\d").match(text, at):
        return Amount(notation.as_number(time[0]) or Decimal(), "seconds"), time.end()
    if hour := re.compile(r"(half )?an hour", re.I).match(text, at):
        return Amount(Decimal(30 if hour[1] else 60), "minutes"), hour.end()
    if period := _ONE_PERIOD.match(text, at):
        return Amount(Decimal(1), period[1].lower()), period.end()
    if nothing := re.compile(r"nothing\b", re.I).match(text, at):
        return Amount(Decimal()), nothing.end()
    if half := re.compile(r"half a million", re.I).match(text, at):
        return Amount(Decimal(500_000)), half.end()
    quantity = quantity_at(text, sign.end())
    if not quantity:
        return None
    after = _UNIT.match(text, quantity[1])
    assert after is not None
    minus, currency = sign[1], sign[2]
    scale = (after["scale"] or "").lower()
    value = quantity[0] * {"k": 1000, "m": 10**6}.get(scale, 1) * (-1 if minus else 1)
    unit = re.sub("per ?cent|퍼센트|프로", "%", (after["unit"] or after["counter"] or currency).lower().strip())
    if scale == "m" and not currency:  # "5m" could be millions, metres or minutes.
        return None
    return Amount(value, unit), after.end()


def _scale(bound: Bound, column: Column) -> tuple[int, int] | None:
    """Returns the multiplier and divisor that turn the bound's unit into the column's, or None if none do."""
    bound_size, column_size = _size_of(bound.unit), _column_size(column)
    least, most = (value or 0 for value in column.span)
    if bound.unit == "%":
        is_fraction = column.unit != "%" and most <= 1
        return None if column.unit not in ("", "%") else (1, 100 if is_fraction else 1)
    if bound.unit in "$€£₩¥" and column.unit and column.unit in "$€£₩¥" and bound.unit not in ("", column.unit):
        return None
    is_won = bound_size is not None and bound_size[0] == "won"
    is_large = any(amount.value > max(most, 10**4) for amount in (bound.low, bound.high) if amount)
    if not bound.unit and column_size and column_size[0] == "won" and is_large:  # "5억" is in won, not in 만원.
        return 1, column_size[1]
    if bound_size and column_size:
        if bound_size[0] == column_size[0]:
            return bound_size[1], column_size[1]
        return (1, 1) if is_won else None
    if column.unit == ":":
        return 3600, 1
    # The column does not say what it is in, so the number must at least be of its size.
    is_of_its_size = all(least <= amount.value <= most for amount in (bound.low, bound.high) if amount)
    return (1, 1) if not bound_size or is_won or is_of_its_size or vocabulary.is_a("level", column.name) else None


@lru_cache(maxsize=2048)
def _column_size(column: Column) -> tuple[str, int] | None:
    """Returns the family and size of the unit that the column's cells or its header give."""
    name = column.name.replace("(m)", "(metres)") if vocabulary.is_a("length", column.name) else column.name
    sizes = map(_size_of, (column.unit, name, vocabulary.spaced(name)))
    return ("time", 1) if column.unit == ":" else next(filter(None, sizes), None)


@lru_cache(maxsize=2048)
def _size_of(text: str) -> tuple[str, int] | None:
    """Returns the family and size of the last unit in the text, such as ("time", 60) for minutes.

    One syllable inside a Korean word, such as the 분 of 분류, is not a unit.
    """
    words = vocabulary.WORD.findall(text) or [text]
    for word in reversed(words):
        for pattern, size in _UNITS.items():
            if pattern.fullmatch(word):
                return size
    if text.endswith("시간"):
        return "time", 3600
    if text.endswith("일수"):
        return "time", 86_400
    return None


def _written(value: Decimal, column: Column) -> str:
    if column.unit == ":":
        return as_time(value)
    digits = f"{round(value, 12).normalize():f}"
    return f"{digits}%" if column.unit == "%" else digits
