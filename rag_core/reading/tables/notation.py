"""Reads a column's cells as numbers or dates. The whole column decides how each cell is to be read."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal

from rag_core.errors import InputError
from rag_core.text.normalising import fold, plain_forms
from rag_core.text.quantities import MONTHS

_SIGNS = "$€£₩¥₹₽₺₫₪฿₱₴₦"
_CODES = "USD EUR GBP KRW CHF INR JPY CNY CAD AUD NZD SEK NOK DKK PLN CZK BRL MXN SGD HKD ZAR AED Rs kr zł R$ A$ C$"
CURRENCIES = frozenset([*_SIGNS, *_CODES.split()])
BLANKS = frozenset(["", "-", "–", "—", "n/a", "na", "#n/a", "null", "nan"])

_UNITS = "|".join(map(re.escape, _CODES.split())) + rf"|[{_SIGNS}%원개명건]|pcs|[km]?g|[ckm]m|m?[lL]|h|hrs|days|°C"
_UNIT = rf"(?:{_UNITS})?(?:(?<=Rs)\.|(?<=kr)\.)?"
_NUMBER = re.compile(
    rf"'?(?P<before>[(+−–-]?) ?{_UNIT} ?(?P<sign>[−–-]?)(?P<digits>\d[\d.,' ’]*"
    rf"|[.,]\d+)(?P<power>[eE][+-]?\d\d?)? ?{_UNIT}(?P<after>[)-]?)"
)
_SAME_UNIT = {"USD": "$", "EUR": "€", "GBP": "£", "KRW": "₩", "INR": "₹", "원": "₩", "hrs": "h"}
_DURATION = re.compile(r"(\d+):([0-5]\d)(?::([0-5]\d))?")
_MOST_DIGITS = 22
ANY_YEAR = 1904
"""This year stands in where a cell names only a month."""
_WITH_POINT = re.compile(r"(?:[1-9]\d{0,2}(?:,\d\d)*(?:[,' ’]\d{3})+|\d*)(?:\.\d*)?")
_WITH_COMMA = re.compile(r"(?:[1-9]\d{0,2}(?:[.' ’]\d{3})+|\d*)(?:,\d+)?")
_TIME = r"(?:[T, ]+(?:오[전후] )?\d{1,2}:\d\d.*)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})[-/.년] ?(\d\d?)[-/.월] ?(\d\d?)[.일]?{_TIME}|((?:19|20)\d\d)(\d\d)(\d\d)")
_YEAR_LAST = re.compile(rf"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{{4}}|\d\d){_TIME}")
_MONTH = "|".join([*MONTHS, "sept", *(name[:3] for name in MONTHS)])
_WHOLE_MONTH = re.compile(
    rf"(?P<year>(?:19|20)\d\d)(?:[-/]|년 ?)(?P<number>\d\d?)월?|(?P<name>{_MONTH}|\d\d?(?=월))월?"
    r"(?:[-., ]+(?P<of>\d{4}))?",
    re.I,
)
_NAMED_MONTH = re.compile(
    rf"(?:[a-z]+day,? )?(?:(\d\d?)(?:st|nd|rd|th)?[-. ]+([a-z]{{3,9}})|([a-z]{{3,9}})[-. ]+(\d\d?)(?:st|nd|rd"
    rf"|th)?)[-., ]+(\d{{4}}|\d\d){_TIME}",
    re.I,
)


class AmbiguousError(InputError):
    """A column can be read in two ways, or has no values yet. The message gives a cell that shows it."""

    def __init__(self, value: str, kind: str) -> None:
        super().__init__(value)
        self.value, self.kind = value, kind


def same_form(cell: str) -> str:
    """Returns a key that is the same for "Late", "LATE" and "late."."""
    return fold(cell).rstrip(". ")


def unit_of(cell: str) -> str:
    """Returns the unit that a cell is written with, `:` for a length of time, or "" if it has none."""
    if _DURATION.fullmatch(cell):
        return ":"
    match = re.search(_UNITS, cell)
    return usual_unit(match[0]) if match else ""


def usual_unit(unit: str) -> str:
    return _SAME_UNIT.get(unit, unit)


def looks_like_number(cell: str) -> bool:
    if _DURATION.fullmatch(cell):
        return True
    match = _NUMBER.fullmatch(plain_forms(cell))
    return bool(match and any(form.fullmatch(match["digits"].strip()) for form in (_WITH_POINT, _WITH_COMMA)))


def looks_like_date(cell: str) -> bool:
    return not cell.isdigit() and any(as_date(cell, day_first=order) for order in (True, False))


def number_reader(cells: list[str], sheet_cells: Iterable[str]) -> Callable[[str], Decimal | None]:
    """Returns a function that reads this column's cells as numbers.

    The comma of `1,234` separates thousands unless the column, or else the sheet, writes decimals with a comma.
    """
    point, comma, either = _conventions(cells)
    if point and comma:
        raise AmbiguousError(f"{point}”, “{comma}", "number")
    if not point and not comma and either:
        point, comma, _ = _conventions(sheet_cells)
        if "." in either and not point and not comma:
            raise AmbiguousError(either, "number")
    return lambda cell: as_number(cell, decimal_comma=bool(comma and not point))


def _conventions(cells: Iterable[str]) -> tuple[str, str, str]:
    """Returns a cell that needs a decimal point, one that needs a decimal comma, and one that could have either.

    Each is "" if there is no such cell.
    """
    examples = {}
    for cell in cells:
        if ("." in cell or "," in cell) and (match := _NUMBER.fullmatch(plain_forms(cell))):
            digits = match["digits"].strip()
            fits_point = bool(_WITH_POINT.fullmatch(digits))
            fits_comma = bool(_WITH_COMMA.fullmatch(digits))
            examples[fits_point, fits_comma] = cell
    return examples.get((True, False), ""), examples.get((False, True), ""), examples.get((True, True), "")


def as_number(cell: str, *, decimal_comma: bool = False) -> Decimal | None:
    """Reads a cell as a number, or returns None. A length of time such as 1:30 is given in seconds."""
    if time := _DURATION.fullmatch(cell):
        return Decimal(int(time[1][:9]) * 3600 + int(time[2]) * 60 + int(time[3] or 0))
    match = _NUMBER.fullmatch(plain_forms(cell))
    if not match:
        return None
    digits = match["digits"].strip()
    form = _WITH_COMMA if decimal_comma else _WITH_POINT
    if not form.fullmatch(digits):
        return None
    digits = re.sub(r"[^\d,]", "", digits).replace(",", ".") if decimal_comma else re.sub(r"[^\d.]", "", digits)
    is_negative = match["before"] not in ("", "+") or match["sign"] or match["after"] == "-"
    sign = "-" if is_negative else ""
    number = Decimal(sign + digits + (match["power"] or ""))
    return number if number.adjusted() < _MOST_DIGITS else None


def date_reader(cells: Iterable[str], *, is_korean: bool) -> Callable[[str], date | None]:
    """Returns a function that reads this column's cells as dates, or raises `AmbiguousError` if the order is unclear.

    Korean sheets write 24.03.05 with the year first. Elsewhere the 24 could as well be a day.
    """
    # In each match, groups 1, 3 and 4 are the three numbers and group 2 is the separator.
    matches = [match for cell in cells if (match := _YEAR_LAST.fullmatch(cell))]
    if matches and all(len(match[1]) == len(match[4]) == 2 and int(match[3]) <= 12 for match in matches):
        if is_korean:
            return lambda cell: as_date(f"{_year(cell[:2])}{cell[2:]}" if _YEAR_LAST.fullmatch(cell) else cell)
        first_numbers = {match[1] for match in matches}
        last_numbers = {match[4] for match in matches}
        # Years vary less than days, so here the first number may be the year.
        if len(first_numbers) < len(last_numbers) and len(last_numbers) > 2:
            raise AmbiguousError(matches[0][0], "date")
    day_first = any(int(match[1]) > 12 or match[2] == "." for match in matches)
    month_first = any(int(match[3]) > 12 for match in matches)
    unclear = next((match[0] for match in matches if int(match[1]) != int(match[3])), None)
    if unclear and day_first == month_first:
        raise AmbiguousError(unclear, "date")
    return lambda cell: as_date(cell, day_first=day_first)


def parts_given(cell: str) -> set[str]:
    """Returns which of year, month and day a date cell states."""
    if match := _WHOLE_MONTH.fullmatch(cell):
        return {"month", "year"} if match["year"] or match["of"] else {"month"}
    return {"year"} if re.fullmatch(r"\d{4}년?", cell) else {"year", "month", "day"}


def as_date(cell: str, *, day_first: bool = True) -> date | None:
    """Reads a cell as a date, or returns None. A year or a month alone stands for its first day."""
    with suppress(ValueError, StopIteration):
        if re.fullmatch(r"(?:1[5-9]|2[01])\d\d년?", cell):
            return date(int(cell[:4]), 1, 1)
        if match := _WHOLE_MONTH.fullmatch(cell):
            name = match["number"] or match["name"]
            year = int(match["year"] or match["of"] or ANY_YEAR)
            return date(year, int(name) if name.isdigit() else month_number(name), 1)
        if re.fullmatch(r"[2-5]\d{4}", cell):  # A date saved without its format is a count of days.
            return date(1899, 12, 30) + timedelta(int(cell))
        if match := _YEAR_FIRST.fullmatch(cell):
            return date(*map(int, filter(None, match.groups())))
        if match := _YEAR_LAST.fullmatch(cell):
            day, month = (match[1], match[3]) if day_first else (match[3], match[1])
            return date(_year(match[4]), int(month), int(day))
        if match := _NAMED_MONTH.fullmatch(cell):
            return date(_year(match[5]), month_number(match[2] or match[3]), int(match[1] or match[4]))
    return None


def month_number(name: str) -> int:
    return next(number for number, month in enumerate(MONTHS, 1) if month.startswith(name.lower()))


def _year(digits: str) -> int:
    """Reads a year. As in spreadsheets, two digits stand for a recent year: here, one from 1950 to 2049."""
    year = int(digits)
    if len(digits) == 4:
        return year
    return year + (2000 if year < 50 else 1900)
