"""The conditions that a question puts on rows: values, comparisons and periods."""

import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from rag_core.tables import cells
from rag_core.tables.question_text import Wording
from rag_core.tables.sheets import Column, Table
from rag_core.text.normalising import fold
from rag_core.text.terms import STOP_WORDS

Mentioned = list[tuple[int, int, Column]]

_SIGNS: dict[str, Callable[[Any, Any], bool]] = {
    ">": operator.gt,
    "≥": operator.ge,
    "<": operator.lt,
    "≤": operator.le,
    "=": operator.eq,
}
_AMOUNT = (
    r"[$€£₩]?(-?\d[\d,]*(?:\.\d+)?) ?(k\b|million|[천만억])? ?(?:%|원|개|명|건|점|달러|dollars?|euros?|pounds?|won\b)?"
)
_SCALES = {"k": 10**3, "million": 10**6, "천": 10**3, "만": 10**4, "억": 10**8}
_COMPARISONS = {
    "≥": rf"(?:at least|no less than|>=|≥) ?{_AMOUNT}|{_AMOUNT} ?(?:or (?:more|above|higher|over)|이상[가-힣]*)",
    "≤": rf"(?:at most|no more than|up to|<=|≤) ?{_AMOUNT}|{_AMOUNT} ?(?:or (?:less|fewer|below|lower|under)"
    rf"|이하[가-힣]*)",
    ">": rf"(?:(?:more|greater|higher|larger|bigger) than|over|above|exceed\w*|>) ?{_AMOUNT}"
    rf"|{_AMOUNT}(?:[을를이가]|보다)? ?(?:초과|넘|많|큰|높)[가-힣]*",
    "<": rf"(?:(?:less|fewer|lower|smaller) than|under|below|<) ?{_AMOUNT}|{_AMOUNT}(?:보다)? ?(?:미만|적은|작은"
    rf"|낮은)[가-힣]*",
}
_MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in cells.MONTHS)
_DAY = (
    rf"\d{{4}}[-/.년] ?\d\d?[-/.월] ?\d\d?일?|\d\d?(?:st|nd|rd|th)? (?:{_MONTH}),? \d{{4}}"
    rf"|(?:{_MONTH}) \d\d?(?:st|nd|rd|th)?,? \d{{4}}"
)
_PERIOD = (
    rf"(?:\b(?P<side>before|after|since|until|from|on|in|during) )?(?:(?P<day>{_DAY})"
    rf"|(?:(?P<year>(?:19|20)\d\d)년? ?)?(?:(?P<ko>\d\d?)월|(?P<kq>[1-4])분기)|\b(?:(?P<month>{_MONTH})"
    rf"|q(?P<quarter>[1-4]))\b(?:,? (?:of )?(?P<of>(?:19|20)\d\d))?"
    rf"|(?<![\w-])(?P<alone>(?:19|20)\d\d)(?![\d-])년?도?) ?(?P<after>이전|이후|전|후|부터|까지)?[가-힣]*"
)
_BEFORE_NOT = re.compile(
    r"(?:\bnot|n['’]t|\bnon|other than|except(?: for)?|excluding|outside(?: of)?)[\s-]+(?:(?:yet|been|in|from|the"
    r"|for) )*$",
    re.I,
)
_AFTER_NOT = re.compile(r" ?(?:[가-힣]+ )??(?:아닌|아니[가-힣]*|제외[가-힣]*|않[가-힣]*|빼고|안 ?된|외의?)(?![가-힣])")


class UnmappedError(Exception):
    """The question could mean more than one thing in this table, or nothing."""


@dataclass(frozen=True)
class Filter:
    column: Column
    shown: str
    passes: Callable[[int], bool]


def take_values(wording: Wording, table: Table) -> list[Filter]:
    """The longest value wins, so that "North East" is not also "East"."""
    said = fold(wording.left)
    names = {fold(column.name) for column in table.columns}
    found = [
        (key, column)
        for column in table.columns
        if column.kind in ("text", "identifier")
        for key in column.distinct
        if key in said and key not in names
    ]
    chosen: dict[tuple[Column, bool], list[str]] = {}
    for key in sorted({key for key, _ in found}, key=lambda key: (-len(key), key)):
        for start, end in wording.places_of(key):
            columns = [column for other, column in found if other == key and _is_meant(wording, start, key, column)]
            if columns:
                column = _one(columns, wording, start)
                chosen.setdefault((column, _take_negation(wording, start, end)), []).append(key)
                wording.strike(start, end)
    return [_is_in(column, keys, is_negated) for (column, is_negated), keys in chosen.items()]


def _is_meant(wording: Wording, start: int, key: str, column: Column) -> bool:
    """A value that is also a small word or a number needs its column's name, or its own capitals."""
    follows_name = any(0 <= start - end <= 4 for _, end in wording.places_of_column(column))
    if column.kind == "identifier":
        return follows_name or bool(re.search("(?i)year|[연년]도", column.name))
    is_small = key in STOP_WORDS or (len(key) < 3 and key.isascii())
    return (
        follows_name
        or not is_small
        or (start > 0 and wording.whole.startswith(column.distinct[key], start) and not column.distinct[key].islower())
    )


def _one(columns: list[Column], wording: Wording, place: int) -> Column:
    near = sorted(
        (abs(start - place), n) for n, column in enumerate(columns) for start, _ in wording.places_of_column(column)
    )
    if len(columns) > 1 and not near:
        raise UnmappedError
    return columns[near[0][1] if near else 0]


def _take_negation(wording: Wording, start: int, end: int) -> bool:
    match = _BEFORE_NOT.search(wording.left, 0, start) or _AFTER_NOT.match(wording.left, end)
    if match:
        wording.strike(*match.span())
    return match is not None


def _is_in(column: Column, keys: list[str], is_negated: bool) -> Filter:
    shown = f"{column.name} {'≠' if is_negated else '='} {' / '.join(column.distinct[key] for key in keys)}"
    wanted = {cell for cell in set(column.cells) if cells.same_form(cell) in keys}
    return Filter(column, shown, lambda row: (column.cells[row] in wanted) != is_negated)


def take_flags(wording: Wording, mentioned: Mentioned) -> Iterator[Filter]:
    """ "How many are paid?", where Paid is a column of yes and no."""
    for start, end, column in (each for each in mentioned if each[2].kind == "flag"):
        stated = re.compile(r"\s*(?:is |= ?)?(\w+?)(?:인)?\b").match(wording.left, end)
        if stated and fold(stated[1]) in column.distinct:
            wording.strike(*stated.span())
            yield _is_in(column, [fold(stated[1])], False)
        else:
            yield _is_in(column, sorted(column.yes), _take_negation(wording, start, end))


def take_comparisons(wording: Wording, table: Table, mentioned: Mentioned) -> Iterator[Filter]:
    def compared(sign: str, match: re.Match[str], offset: int = 0) -> Filter:
        groups = match.groups()
        digits, scale = [pair for pair in zip(groups[::2], groups[1::2], strict=True) if pair[0]][offset]
        bound = Decimal(digits.replace(",", "")) * _SCALES.get((scale or "").lower(), 1)
        column = _nearest("number", match, table, mentioned)
        return Filter(
            column,
            f"{column.name} {sign} {bound:,}",
            lambda row: (n := column.numbers[row]) is not None and _SIGNS[sign](n, bound),
        )

    for match in wording.take_all(rf"between {_AMOUNT} ?and {_AMOUNT}"):
        yield from (compared("≥", match), compared("≤", match, 1))
    for sign, pattern in _COMPARISONS.items():
        yield from (compared(sign, match) for match in wording.take_all(pattern))
    for _, end, column in mentioned:
        equal = re.compile(rf" ?(?:of |is |= ?|equal to )?(?:exactly )?{_AMOUNT}(?:인|이고)?(?!\w)").match(
            wording.left, end
        )
        if equal and column.kind == "number" and not re.match(r"\s*(?:19|20)\d\d\b", equal[0]):
            wording.strike(*equal.span())
            yield compared("=", equal)


def take_periods(wording: Wording, table: Table, mentioned: Mentioned) -> Iterator[Filter]:
    for match in wording.take_all(_PERIOD) if any(column.kind == "date" for column in table.columns) else ():
        yield _period(match, _nearest("date", match, table, mentioned))


def _period(match: re.Match[str], column: Column) -> Filter:
    year, quarter = int(match["year"] or match["of"] or match["alone"] or 0), int(match["quarter"] or match["kq"] or 0)
    month = cells.month_number(match["month"]) if match["month"] else int(match["ko"] or 0)
    months = range(3 * quarter - 2, 3 * quarter + 1) if quarter else range(month, month + 1) if month else range(1, 13)
    side = (match["after"] or match["side"] or "in").lower()
    years = {day.year for day in column.dates if day}
    if not year and not match["day"] and len(years) != 1:
        if side not in ("in", "during"):
            raise UnmappedError
        return Filter(
            column,
            f"{column.name}: {match[0].strip()}",
            lambda row: (day := column.dates[row]) is not None and day.month in months,
        )
    first = (
        cells.as_date(match["day"], day_first=True)
        if match["day"]
        else date(year or years.pop(), months[0], 1)
        if months[-1] < 13
        else None
    )
    if first is None:
        raise UnmappedError
    last = first if match["day"] else (first.replace(month=months[-1]) + timedelta(32)).replace(day=1) - timedelta(1)
    bounds = {
        "before 이전 전": ("<", first),
        "after 후": (">", last),
        "since from 부터 이후": ("≥", first),
        "until 까지": ("≤", last),
    }
    if found := [limit for names, limit in bounds.items() if side in names.split()]:
        sign, bound = found[0]
        return Filter(
            column,
            f"{column.name} {sign} {bound}",
            lambda row: (day := column.dates[row]) is not None and _SIGNS[sign](day, bound),
        )
    return Filter(
        column,
        f"{first} ≤ {column.name} ≤ {last}",
        lambda row: (day := column.dates[row]) is not None and first <= day <= last,
    )


def _nearest(kind: str, match: re.Match[str], table: Table, mentioned: Mentioned) -> Column:
    """The column named beside a comparison; else the only one that it can be about."""
    named = [
        (min(abs(match.start() - end), abs(start - match.end())), n)
        for n, (start, end, column) in enumerate(mentioned)
        if column.kind == kind
    ]
    if named:
        return mentioned[min(named)[1]][2]
    columns = [column for column in table.columns if column.kind == kind]
    money = money_columns(table) if re.search(r"[$€£₩원]|dollar|euro|pound|won|달러", match[0]) else []
    if len(columns) != 1 and len(money) != 1:
        raise UnmappedError
    return (money or columns)[0]


MONEY = r"amounts?|revenues?|sales|totals?|values?|spend\w*|spent|금액|매출액?|판매액|총액"


def money_columns(table: Table) -> list[Column]:
    return [column for column in table.columns if column.kind == "number" and re.search(MONEY, column.name, re.I)]
