"""A number as a cell or a chart shows it, by the format codes of ECMA-376 part 1, section 18.8.31.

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
    """Words and digit patterns by turns, with words first and last."""
    is_percent: bool


def shown(number: float, code: str) -> str:
    value = Decimal(f"{number:.15g}")
    form = _parsed(code)
    if form is None:
        return f"{value:f}"
    before, pattern, *rest = form.pieces
    if len(rest) > 1:  # such as 000-0000
        digits = list(f"{abs(value):.0f}".zfill("".join(form.pieces[1::2]).count("0")))
        filled = list(form.pieces)
        for n in range(len(filled) - 2, 0, -2):
            count = len(digits) if n == 1 else len(filled[n])
            filled[n], digits = "".join(digits[-count:]), digits[:-count]
        return "".join(filled)
    value = value.scaleb(2 * form.is_percent).normalize()
    whole, _, decimals = pattern.partition(".")
    own = -int(value.as_tuple().exponent)
    places = max(decimals.count("0"), own if own <= _MOST_PLACES else max(len(decimals), _MOST_PLACES))
    exact = abs(value).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP) if own > places else abs(value)
    text = f"{exact:,.{places}f}" if "," in whole else f"{exact:0{whole.count('0') + places + bool(places)}.{places}f}"
    return ("-" * (value < 0) + before.lstrip() + text + rest[0]).strip()


@lru_cache(maxsize=512)
def _parsed(code: str) -> _Format | None:
    """None for General, text, fractions, powers of ten and thousands left out, which say no more than the number."""
    pieces, is_percent = [""], False
    section = _SECTION.match(code)
    for quoted, escaped, currency, digits, other in _TOKEN.findall(section[0] if section else ""):
        if (other and other in "Ee/@") or digits.endswith(","):
            return None
        is_percent = is_percent or other == "%"
        pieces[-1] += quoted + escaped + currency + other
        pieces += [digits, ""] * bool(digits)
    return _Format(tuple(pieces), is_percent) if len(pieces) > 1 else None
