"""Writes a number as a cell or a chart shows it, by the format codes of ECMA-376 part 1, section 18.8.31.

The sign and the units are the format's, but no digit is rounded away that a total would need.
"""

import re
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|([0#?][0#?,.]*|\.[0#?]+)|(.)', re.S)
_SECTION = re.compile(r'(?:"[^"]*"|\\.|[^;])+')
_MOST_PLACES = 4


class _Format(NamedTuple):
    pieces: tuple[str, ...]
    """Literal text and digit patterns alternate, with literal text first and last."""
    is_percent: bool


def shown(number: float, code: str) -> str:
    value = Decimal(f"{number:.15g}")
    form = _parsed(code)
    if form is None:
        return f"{value:f}"
    before, pattern, *rest = form.pieces
    if len(rest) > 1:  # such as 000-0000
        return _in_groups(value, form.pieces)
    value = value.scaleb(2 if form.is_percent else 0).normalize()
    whole, _, decimals = pattern.partition(".")
    value_places = -int(value.as_tuple().exponent)
    needed_places = value_places if value_places <= _MOST_PLACES else max(len(decimals), _MOST_PLACES)
    places = max(decimals.count("0"), needed_places)
    magnitude = abs(value)
    if value_places > places:
        magnitude = magnitude.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
    if "," in whole:
        text = f"{magnitude:,.{places}f}"
    else:
        width = whole.count("0") + (places + 1 if places else 0)  # the 1 is for the decimal point
        text = f"{magnitude:0{width}.{places}f}"
    sign = "-" if value < 0 else ""
    return (sign + before.lstrip() + text + rest[0]).strip()


def _in_groups(value: Decimal, pieces: tuple[str, ...]) -> str:
    """Fills several digit patterns from the right. The first pattern takes all the digits that are left."""
    digits = list(f"{abs(value):.0f}".zfill("".join(pieces[1::2]).count("0")))
    filled = list(pieces)
    for n in range(len(filled) - 2, 0, -2):
        count = len(digits) if n == 1 else len(filled[n])
        filled[n] = "".join(digits[-count:])
        digits = digits[:-count]
    return "".join(filled)


@lru_cache(maxsize=512)
def _parsed(code: str) -> _Format | None:
    """Parses the first section of a format code.

    Returns None for the formats that say no more than the number itself: General, text, fractions, powers of ten, and
    those that leave out the thousands.
    """
    pieces, is_percent = [""], False
    section = _SECTION.match(code)
    for quoted, escaped, currency, digits, other in _TOKEN.findall(section[0] if section else ""):
        if (other and other in "Ee/@") or digits.endswith(","):
            return None
        is_percent = is_percent or other == "%"
        pieces[-1] += quoted + escaped + currency + other
        if digits:
            pieces += [digits, ""]
    return _Format(tuple(pieces), is_percent) if len(pieces) > 1 else None
