"""Stretches of time in a question: "in March", "Q3 2025", "from 10 March to 20 May", "2024년 하반기 이후"."""

import calendar
import re
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from rag_core.reading.tables.notation import month_number
from rag_core.schemas import Filter
from rag_core.sheets.columns import Column
from rag_core.text.quantities import MONTHS

_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d|[.,]\d|%)"
_NAME = rf"(?P<month>{'|'.join([*MONTHS, 'sept', *(name[:3] for name in MONTHS)])})\b\.?"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?(?!\d)"
_OF_YEAR = rf"(?:,? (?:of |in )?{_YEAR})?"
_NTH = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": 0, "final": 0, "상": 1, "하": 2}
_POINTS = [
    re.compile(pattern, re.I)
    for pattern in (
        r"(?P<year>(?:19|20)\d\d)[-./] ?(?P<month>[01]?\d)(?:[-./] ?(?P<day>[0-3]?\d))?(?!\d)",
        r"(?P<day>1[3-9]|[23]\d)[-./](?P<month>[01]?\d)[-./](?P<year>\d{4})",
        r"(?P<month>[01]?\d)/(?P<day>1[3-9]|[23]\d)/(?P<year>\d{4})",
        rf"(?:the )?{_DAY} (?:of )?{_NAME}{_OF_YEAR}",
        rf"(?:the month of )?{_NAME}(?: {_DAY})?{_OF_YEAR}",
        rf"(?:q(?P<quarter>[1-4])|h(?P<half>[12]))\b{_OF_YEAR}",
        rf"{_YEAR}[ -]?(?:q(?P<quarter>[1-4])|h(?P<half>[12]))\b",
        rf"(?:the )?(?:(?P<quarter>first|second|third|fourth|last(?= quarter of)|final|[1-4](?=\w\w ))\w* quarter"
        rf"|(?P<half>first|second|last) half)(?: of the year)?{_OF_YEAR}",
        r"(?:(?:(?P<year>\d{4}|\d\d)년도?|(?P<ago>올해|금년|작년"
        r"|지난해)) ?)?(?:(?P<month>[01]?\d)월달?(?: ?(?P<day>[0-3]?\d)일)?"
        r"|(?P<quarter>[1-4]) ?분기|(?P<half>[상하])반기)?",
        rf"(?:the )?(?:(?P<quarter>first|last) (?:three|3)|(?P<half>first|last) (?:six|6)) months(?= of){_OF_YEAR}",
        rf"(?:the year )?{_YEAR}",
        r"(?P<ago>this|last) year",
    )
]
_MONTH_AGO = re.compile(r"(this|last) month|(이번|지난) ?달", re.I)
_DAYS_AGO = re.compile(r"(?:the )?(?:last|past) (\d{1,4}) days|최근 (\d{1,4})일|today|오늘", re.I)
_OPENING = re.compile(
    r"(?:(?P<since>on or after|since|from|starting(?: from)?)|(?P<until>on or before|until|till|up to"
    r"|by(?: the end of)?)"
    r"|(?P<after>after|later than)|(?P<before>before|prior to|earlier than)|(?P<between>between)) ",
    re.I,
)
_WORD_ENDS = "(?=[^가-힣]|$|[에의은는]|부터|까지)"
"""Only a particle may follow, since 후 and 전 also begin words such as 후원금 and 전기."""
_CLOSING = re.compile(
    r" ?(?:(?P<since>onwards?|(?:or|and) (?:later|after)|이후|부터)|(?P<until>or (?:earlier|before)|까지)"
    rf"|(?P<after>[후뒤]{_WORD_ENDS})|(?P<before>이?전{_WORD_ENDS})"
    rf"|안에|동안|사이{_WORD_ENDS}|중에|중{_WORD_ENDS}|한 ?[해달](?: ?동안)?)",
    re.I,
)
_BARE_DAY = re.compile(rf"(?:the )?{_DAY}(?:일|(?![\w%:/]|[.,]\d))", re.I)
_TO = re.compile(r" (?:to|through|thru|until|till) | ?[-–~] ?|(?:부터|에서) ?", re.I)
_ENGLISH = "mon tues wednes thurs fri satur sun".split()
_KOREAN = "월화수목금토일"
_WEEKDAY = rf"(?:({'|'.join(_ENGLISH)})days?\b|([{_KOREAN}])요일)"
_DAYS = re.compile(rf"{_WEEKDAY}(?:(?: to | through | ?[-–~] ?|(?:부터|에서) ?){_WEEKDAY})?", re.I)
_WEEKEND = re.compile(r"weekends?\b|주말", re.I)
_WORKING = re.compile(r"(?:(?<=on )|(?<=on a ))weekdays?\b|평일|주중", re.I)


class Point(NamedTuple):
    year: int | None
    first_month: int = 1
    last_month: int = 12
    day: int | None = None


class Stretch(NamedTuple):
    first: Point
    last: Point
    side: str = ""
    """This is `since`, `until`, `after` or `before` if the stretch is open at one end."""

    @property
    def needs(self) -> set[str]:
        """The parts of a date that a column must have to be filtered by this stretch."""
        points = (self.first, self.last)
        parts = set()
        if any(point.year for point in points):
            parts.add("year")
        if any((point.first_month, point.last_month) != (1, 12) for point in points):
            parts.add("month")
        if any(point.day for point in points):
            parts.add("day")
        return parts


def stretch_at(text: str, at: int) -> tuple[Stretch, int] | None:
    """Reads the stretch of time that begins at `at`, and returns it with the position where it ends."""
    opening = _OPENING.match(text, at)
    side = str(opening.lastgroup) if opening else ""
    start = opening.end() if opening else at
    reading = _point_at(text, start) or _day_before_its_month(text, start, side)
    if not reading:
        return _relative(text, at)
    first, end = reading
    link = _link_at(text, end, side)
    last = first
    if link and (second := _point_at(text, link.end()) or _later_day(text, link.end(), first)):
        last, end = second
        side = ""
    elif side == "between":
        return None
    if closing := _CLOSING.match(text, end):
        if closing.lastgroup and last is first:
            side = closing.lastgroup
        end = closing.end()
    # "Orders from March" means those in March, and not those since March.
    is_within = opening and opening[0].lower() == "from " and not closing and not first.day
    return Stretch(first, last, "" if is_within else side), end


def as_filter(stretch: Stretch, column: Column, year: int | None) -> Filter | None:
    """Returns the stretch as a filter on a column of dates. `year` is one that the question gives elsewhere.

    Returns None if the year matters and nothing settles it, or if there is no such date.
    """
    first, last, side = stretch
    years = {day.year for day in column.span if day}
    year = last.year or first.year or year or (years.pop() if len(years) == 1 else None)
    wraps = last.last_month < first.first_month  # "November to February" runs into the next year.
    if year is None or "year" not in column.date_parts:
        if side or first.day or last.day:
            return None
        last_month = last.last_month + 12 if wraps else last.last_month
        months = range(first.first_month, last_month + 1)
        return Filter(op="month", column=column.name, values=[str((month - 1) % 12 + 1) for month in months])
    start_year = first.year or (year - 1 if wraps and last.year else year)
    end_year = last.year or (year + 1 if wraps else year)
    with suppress(ValueError):
        start = date(start_year, first.first_month, first.day or 1)
        end = date(end_year, last.last_month, last.day or calendar.monthrange(end_year, last.last_month)[1])
        one_day = timedelta(1)
        low, high = {"since": (start, None), "until": (None, end), "after": (end + one_day, None)}.get(
            side, (None, start - one_day) if side == "before" else (start, end)
        )
        return Filter(op="range", column=column.name, low=low and low.isoformat(), high=high and high.isoformat())
    return None


def _point_at(text: str, at: int) -> tuple[Point, int] | None:
    match = max(filter(None, (pattern.match(text, at) for pattern in _POINTS)), key=lambda match: match.end())
    if not match[0]:
        return None
    # "May" and "mar" are verbs too, so alone they are months only after a word such as "in".
    if match[0].lower() in ("may", "mar") and not re.search(
        r"(?i)\b(?:in|of|for|to|and|or|from|about|since|after|before|between|until) $", text[:at]
    ):
        return None
    given = match.groupdict()
    year: int | None = None
    if digits := given.get("year"):
        year = 2000 + int(digits) if len(digits) == 2 else int(digits)
    if given.get("ago"):
        years_ago = 1 if given["ago"].lower() in ("last", "작년", "지난해") else 0
        year = date.today().year - years_ago
    for name, length in (("quarter", 3), ("half", 6)):
        if nth := given.get(name):
            ordinal = int(nth) if nth.isdigit() else _NTH[nth.lower()]
            last_month = ordinal * length or 12  # The ordinal 0 stands for the last of the year.
            return Point(year, last_month - length + 1, last_month), match.end()
    if not (month := given.get("month")):
        return Point(year), match.end()
    number = int(month) if month.isdigit() else month_number(month)
    return (Point(year, number, number, int(given["day"] or 0) or None), match.end()) if 0 < number < 13 else None


def _link_at(text: str, at: int, side: str) -> re.Match[str] | None:
    return _TO.match(text, at) or (re.compile(" and ").match(text, at) if side == "between" else None)


def _day_before_its_month(text: str, at: int, side: str) -> tuple[Point, int] | None:
    """Reads the 1 of "1 to 15 October"."""
    day = _BARE_DAY.match(text, at)
    link = day and _link_at(text, day.end(), side)
    last = link and _point_at(text, link.end())
    if day and last and 0 < int(day["day"]) < (last[0].day or 0):
        return last[0]._replace(day=int(day["day"])), day.end()
    return None


def _later_day(text: str, at: int, first: Point) -> tuple[Point, int] | None:
    """Reads the 15 of "October 1 to 15", with any year after it."""
    day = re.compile(_BARE_DAY.pattern + _OF_YEAR, re.I).match(text, at)
    if day and first.day and first.day < int(day["day"]):
        return first._replace(day=int(day["day"]), year=int(day["year"] or 0) or first.year), day.end()
    return None


def _relative(text: str, at: int) -> tuple[Stretch, int] | None:
    today = date.today()
    if match := _MONTH_AGO.match(text, at):
        day = today if (match[1] or match[2]).lower() in ("this", "이번") else today.replace(day=1) - timedelta(1)
        month = Point(day.year, day.month, day.month)
        return Stretch(month, month), match.end()
    if match := _DAYS_AGO.match(text, at):
        days = (today - timedelta(int(match[1] or match[2] or 1) - 1), today)
        first, last = (Point(day.year, day.month, day.month, day.day) for day in days)
        return Stretch(first, last), match.end()
    return None


def weekdays_at(text: str, at: int) -> tuple[list[str], int] | None:
    """Reads the days of the week that begin at `at`. Returns their numbers, from 1 for Monday, and where they end."""
    if match := _DAYS.match(text, at):
        named = [
            _ENGLISH.index(group.lower()) if group.isascii() else _KOREAN.index(group)
            for group in match.groups()
            if group
        ]
        first, last = named[0], named[-1]
    elif match := _WEEKEND.match(text, at):
        first, last = 5, 6
    elif match := _WORKING.match(text, at):
        first, last = 0, 4
    else:
        return None
    return [str(day % 7 + 1) for day in range(first, first + (last - first) % 7 + 1)], match.end()
