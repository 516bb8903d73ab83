"""What a column's cells mean as numbers or dates. The whole column decides how each is to be read."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal

from rag_core.errors import InputError
from rag_core.text.normalising import fold, plain_forms

MONTHS = "january february march april may june july august september october november december".split()
BLANKS = frozenset(["", "-", "–", "—", "n/a", "na", "#n/a", "null", "none", "nan", "없음"])

_UNITS = r"[$€£₩¥%원개명건]|USD|EUR|GBP|KRW|pcs|[km]?g|[ckm]m|m?[lL]|h|hrs|days|°C"
_UNIT = rf"(?:{_UNITS})?"
_NUMBER = re.compile(
    rf"'?(?P<before>[(+−–-]?) ?{_UNIT} ?(?P<sign>[−–-]?)(?P<digits>\d[\d.,' ’]*"
    rf"|[.,]\d+)(?P<power>[eE][+-]?\d\d?)? ?{_UNIT}(?P<after>[)-]?)"
)
_SAME_UNIT = {"USD": "$", "EUR": "€", "GBP": "£", "KRW": "원", "₩": "원"}
_WITH_POINT = re.compile(r"(?:[1-9]\d{0,2}(?:,\d\d)*(?:[,' ’]\d{3})+|\d*)(?:\.\d*)?")
_WITH_COMMA = re.compile(r"(?:[1-9]\d{0,2}(?:[.' ’]\d{3})+|\d*)(?:,\d+)?")
_TIME = r"(?:[T, ]+(?:오[전후] )?\d{1,2}:\d\d.*)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})[-/.년] ?(\d\d?)[-/.월] ?(\d\d?)[.일]?{_TIME}|((?:19|20)\d\d)(\d\d)(\d\d)")
_YEAR_LAST = re.compile(rf"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{{4}}|\d\d){_TIME}")
_NAMED_MONTH = re.compile(
    rf"(?:[a-z]+day,? )?(?:(\d\d?)(?:st|nd|rd|th)?[-. ]+([a-z]{{3,9}})|([a-z]{{3,9}})[-. ]+(\d\d?)(?:st|nd|rd"
    rf"|th)?)[-., ]+(\d{{4}}|\d\d){_TIME}",
    re.I,
)


class AmbiguousError(InputError):
    """A column can be read in two ways. The message gives a value that shows it."""

    def __init__(self, value: str, kind: str) -> None:
        super().__init__(value)
        self.value, self.kind = value, kind


def same_form(cell: str) -> str:
    """Equal for "Late", "LATE" and "late."."""
    return fold(cell).rstrip(". ")


def looks_like_number(cell: str) -> bool:
    match = _NUMBER.fullmatch(plain_forms(cell))
    return bool(match and any(form.fullmatch(match["digits"].strip()) for form in (_WITH_POINT, _WITH_COMMA)))


def looks_like_date(cell: str) -> bool:
    return not cell.isdigit() and any(as_date(cell, day_first=order) for order in (True, False))


def number_reader(cells: list[str], others: Iterable[str]) -> Callable[[str], Decimal | None]:
    """`1,234` is a thousand and more unless the column, or else the sheet's `others`, writes decimals with a comma."""
    units = {
        _SAME_UNIT.get(unit[0], unit[0]): cell
        for cell in cells
        if (unit := re.search(_UNITS, cell)) and looks_like_number(cell)
    }
    if len(units) > 1:
        raise AmbiguousError("”, “".join(list(units.values())[:2]), "unit")
    point, comma, either = _conventions(cells)
    if point and comma:
        raise AmbiguousError(f"{point}”, “{comma}", "number")
    if not point and not comma and either:
        point, comma, _ = _conventions(others)
        if "." in either and not point and not comma:
            raise AmbiguousError(either, "number")
    return lambda cell: as_number(cell, decimal_comma=bool(comma and not point))


def _conventions(cells: Iterable[str]) -> tuple[str, str, str]:
    """A value that needs a decimal point, one that needs a decimal comma, and one that could have either."""
    found = {}
    for cell in cells:
        if ("." in cell or "," in cell) and (match := _NUMBER.fullmatch(plain_forms(cell))):
            digits = match["digits"].strip()
            found[bool(_WITH_POINT.fullmatch(digits)), bool(_WITH_COMMA.fullmatch(digits))] = cell
    return found.get((True, False), ""), found.get((False, True), ""), found.get((True, True), "")


def as_number(cell: str, *, decimal_comma: bool = False) -> Decimal | None:
    match = _NUMBER.fullmatch(plain_forms(cell))
    if not match or not (_WITH_COMMA if decimal_comma else _WITH_POINT).fullmatch(digits := match["digits"].strip()):
        return None
    digits = re.sub(r"[^\d,]", "", digits).replace(",", ".") if decimal_comma else re.sub(r"[^\d.]", "", digits)
    is_negative = match["before"] not in ("", "+") or match["sign"] or match["after"] == "-"
    return Decimal(digits + (match["power"] or "")) * (-1 if is_negative else 1)


def date_reader(cells: Iterable[str]) -> Callable[[str], date | None]:
    found = [match for cell in cells if (match := _YEAR_LAST.fullmatch(cell))]
    day_first = any(int(match[1]) > 12 or match[2] == "." for match in found)
    month_first = any(int(match[3]) > 12 for match in found)
    unclear = next((match[0] for match in found if int(match[1]) != int(match[3])), None)
    if unclear and day_first == month_first:
        raise AmbiguousError(unclear, "date")
    return lambda cell: as_date(cell, day_first=day_first)


def as_date(cell: str, *, day_first: bool) -> date | None:
    with suppress(ValueError, StopIteration):
        if re.fullmatch(r"[2-5]\d{4}", cell):  # a spreadsheet's count of days, saved without its format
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
    return next(n for n, month in enumerate(MONTHS, 1) if month.startswith(name.lower()))


def _year(digits: str) -> int:
    """Two digits are read as spreadsheets read them."""
    return int(digits) + (0 if len(digits) == 4 else 2000 if int(digits) < 50 else 1900)
