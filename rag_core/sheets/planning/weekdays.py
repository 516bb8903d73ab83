"""Days of the week in a question: "on Mondays", "Tuesday to Friday", "at the weekend", 평일."""

import re

_ENGLISH = "mon tues wednes thurs fri satur sun".split()
_KOREAN = "월화수목금토일"
_DAY = rf"(?:({'|'.join(_ENGLISH)})days?\b|([{_KOREAN}])요일)"
_DAYS = re.compile(rf"{_DAY}(?:(?: to | through | ?[-–~] ?|(?:부터|에서) ?){_DAY})?", re.I)
_WEEKEND = re.compile(r"weekends?\b|주말", re.I)
_WORKING = re.compile(r"(?:(?<=on )|(?<=on a ))weekdays?\b|평일|주중", re.I)


def weekdays_at(text: str, at: int) -> tuple[list[str], int] | None:
    """As a `weekday` filter numbers them, and where they end."""
    if match := _DAYS.match(text, at):
        named = [
            _ENGLISH.index(each.lower()) if each.isascii() else _KOREAN.index(each) for each in match.groups() if each
        ]
        first, last = named[0], named[-1]
    elif match := _WEEKEND.match(text, at):
        first, last = 5, 6
    elif match := _WORKING.match(text, at):
        first, last = 0, 4
    else:
        return None
    return [str(day % 7 + 1) for day in range(first, first + (last - first) % 7 + 1)], match.end()
