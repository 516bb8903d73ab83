"""Writes a number as a cell or a chart shows it, by the format codes of ECMA-376 part 1, section 18.8.31."""

import operator
import re
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from rag_core.reading.tables.cell import TypedCell
from rag_core.reading.tables.notation import CURRENCIES, usual_unit

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]|\[(?P<test>[<>=]{1,2} ?-?[\d.]+)\]'
    r"|\[[^\]]*\]|[_*].|(?P<general>(?i:general)|G/표준|@)|(?P<power>[Ee][+-]0+)|(?P<fraction>[?#]+/(?:[?#]+|\d+))"
    r"|(?P<mark>[0#?.,%;])|(?P<other>.)",
    re.S,
)
_TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "<>": operator.ne}
_DIGITS = ("0", "#", "?")
_UNIT = re.compile(r"[A-Z]?\$|[^\W\d_]+[²³]?(?:/[^\W\d_]+)?|°[CF]|[£¥฿₠-⃀%]")
_MOST_PLACES = 30


class _Piece(NamedTuple):
    kind: str
    """This is one of the marks `0#?.,%`, or `text`, `general`, `power` or `fraction`."""
    text: str


class _Section(NamedTuple):
    pieces: tuple[_Piece, ...]
    test: tuple[str, Decimal] | None
    is_grouped: bool
    shift: int
    """The power of ten by which the number is scaled: 2 for a percentage, and -3 for thousands."""

    @property
    def pattern(self) -> str:
        return "".join(piece.kind for piece in self.pieces if piece.kind in (*_DIGITS, "."))

    def has(self, *kinds: str) -> bool:
        return any(piece.kind in kinds for piece in self.pieces)


@lru_cache(maxsize=65_536)
def shown(number: float, code: str) -> TypedCell:
    """Gives the text that the cell shows, together with its own number and its unit."""
    value, sections = Decimal(f"{number:.15g}"), _sections(code)
    section, has_sign = _chosen(value, sections)
    text = _written(abs(value), section).strip()
    is_negative = value < 0 and has_sign and re.search("[1-9]", text)
    text = f"-{text}" if is_negative else text
    first = sections[0]
    whole, _, decimals = first.pattern.partition(".")
    if "00" in whole and not decimals and not first.is_grouped:  # It is a code, such as 00501 or 555-0134.
        return TypedCell(text)
    value = value.scaleb(2) if first.has("%") else value
    places = decimals.count("0") if first.shift >= 0 and not first.has("power") else 0
    if -int(value.as_tuple().exponent) < places:
        value = Decimal(f"{value:.{min(places, _MOST_PLACES)}f}")
    return TypedCell(text, value, _unit(code))


@lru_cache(maxsize=512)
def _sections(code: str) -> list[_Section]:
    """Gives the sections for numbers. A fourth is for text."""
    parts: list[list[_Piece]] = [[]]
    for match in _TOKEN.finditer(code or "General"):
        kind = match.lastgroup
        if match["mark"] == ";":
            parts.append([])
        elif kind in ("quoted", "escaped", "currency", "other"):
            parts[-1].append(_Piece("text", match[kind]))
        elif kind:
            parts[-1].append(_Piece(match["mark"] or kind, match[kind]))
    if len(parts) > 1 and _Piece("general", "@") in parts[-1]:
        parts.pop()
    return [_section(pieces) for pieces in parts[:3]]


def _section(pieces: list[_Piece]) -> _Section:
    """A comma between digits groups the thousands. One before the point, or at the end, divides by 1,000."""
    tests = [re.split(r"(?<=[<>=]) ?(?![<>=])", piece.text) for piece in pieces if piece.kind == "test"]
    marks = "".join(piece.kind for piece in pieces if piece.kind in (*_DIGITS, ".", ","))
    thousands = sum(map(len, re.findall(r",+(?=\.|$)", marks)))
    return _Section(
        pieces=tuple(piece for piece in pieces if piece.kind not in ("test", ",")),
        test=(tests[0][0], Decimal(tests[0][1])) if tests else None,
        is_grouped=bool(re.search(r"[0#?],+[0#?]", marks)),
        shift=2 * sum(piece.kind == "%" for piece in pieces) - 3 * thousands,
    )


def _chosen(value: Decimal, sections: list[_Section]) -> tuple[_Section, bool]:
    """Gives the section for a value, and whether a minus sign is to be put before it.

    A section that is only for negative numbers writes its own sign. If it writes none and only colours them, we do.
    """
    if any(section.test for section in sections):
        fitting = (one for one in sections if not one.test or _TESTS.get(one.test[0], operator.eq)(value, one.test[1]))
        section = next(fitting, _sections("")[0])
    elif value < 0 and len(sections) > 1:
        section = sections[1]
    else:
        section = sections[2] if not value and len(sections) > 2 else sections[0]
    own, usual = (
        {piece.text.strip() for piece in one.pieces if piece.kind == "text"} for one in (section, sections[0])
    )
    is_for_negatives = section is not sections[0] and not section.test and not sections[0].test
    is_marked = bool(own - usual - {""}) if is_for_negatives else bool(own & {"-", "−", "("})
    return section, not is_marked


def _written(value: Decimal, section: _Section) -> str:
    value = value.scaleb(section.shift)
    whole_pattern, _, decimal_pattern = section.pattern.partition(".")
    places = min(len(decimal_pattern), _MOST_PLACES)
    special = {"general": f"{value:f}"}
    if section.has("power"):
        power = value.adjusted() if value else 0
        value, special["power"] = value.scaleb(-power), f"E{power:+03}"
    if section.has("fraction"):
        whole_part = int(value) if whole_pattern else 0
        below = next(piece.text for piece in section.pieces if piece.kind == "fraction").partition("/")[2]
        rest = Fraction(value - whole_part).limit_denominator(int(below) if below.isdigit() else 10 ** len(below) - 1)
        value, special["fraction"] = Decimal(whole_part), str(rest) if rest or not whole_part else ""
    rounded = value.scaleb(places).to_integral_value(ROUND_HALF_UP).scaleb(-places)
    whole, _, decimals = f"{rounded:.{places}f}".partition(".")
    decimals = decimals.rstrip("0").ljust(decimal_pattern.rfind("0") + 1, "0")
    whole = whole.lstrip("0").zfill(len(whole_pattern.lstrip("#?")))
    # The whole part fills its places from the right. The first place takes all the digits that are left.
    groups = [
        f"{digit}," if section.is_grouped and n and not n % 3 else digit for n, digit in enumerate(reversed(whole))
    ]
    first_place = max(0, len(whole_pattern) - 1)
    filling = ["".join(reversed(groups[first_place:])), *reversed([*groups, *[""] * first_place][:first_place])]
    digits = iter([*filling, *decimals])
    text = ""
    for piece in section.pieces:
        if piece.kind == ".":
            text += ("" if whole_pattern else next(digits)) + ("." if decimals else "")
        else:
            text += next(digits, "") if piece.kind in _DIGITS else special.get(piece.kind, piece.text)
    return text


@lru_cache(maxsize=512)
def _unit(code: str) -> str:
    """Gives the currency or the word that every section shows. Beside a scaled number, a word is only its scale."""
    sections = [section for section in _sections(code) if section.has(*_DIGITS, "general")]
    shown_texts = (
        "".join(piece.text if piece.kind in ("text", "%") else " " for piece in one.pieces) for one in sections
    )
    words = [[usual_unit(word) for word in _UNIT.findall(text)] for text in shown_texts]
    common = [word for word in words[0] if all(word in others for others in words)] if words else []
    if any(section.shift < 0 for section in sections):
        common = [word for word in common if word in CURRENCIES]
    return " ".join(common)
