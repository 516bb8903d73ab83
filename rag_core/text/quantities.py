"""The values that a text states, however it writes them: 25, twenty-five, 2.5 million, 5천만, March."""

import re
from decimal import Decimal
from typing import NamedTuple

from rag_core.text.normalising import fold, without_raised

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
MONTHS = "january february march april may june july august september october november december".split()
_WORDS = {word: n for n, word in enumerate(_SMALL.split())} | {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_SCALES = {"hundred": 1e2, "thousand": 1e3, "lakh": 1e5, "million": 1e6, "crore": 1e7, "billion": 1e9, "trillion": 1e12}
_KOREAN_SCALES = {"십": 10, "백": 1e2, "천": 1e3, "만": 1e4, "억": 1e8}
_KOREAN_COUNTS = {word: n for n, word in enumerate("한 두 세 네 다섯 여섯 일곱 여덟 아홉 열".split(), 1)}
_DIGITS = r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)*"
_QUANTITY = re.compile(
    rf"(?P<korean>(?:(?:{_DIGITS})[십백천만억]+ ?)+(?:\d+(?= ?원))?)"
    rf"|(?:(?P<digits>{_DIGITS})|\b(?P<words>(?:{_TENS.replace(' ', '|')})[- ](?:{'|'.join(_SMALL.split()[1:10])})"
    rf"|{'|'.join(_WORDS)})\b)"
    rf"(?P<scales>(?: (?:{'|'.join(_SCALES)})\b)*)"
    rf"|(?<![가-힣])(?P<count>{'|'.join(_KOREAN_COUNTS)}) ?(?=[개명번달살배]|마리|시간|가지|차례)"
)
_NAME_WITH_DIGITS = re.compile(r"\b[A-Z][A-Za-z]*\d\w*")
"""The digits of a name such as H1N1 are checked with the name."""
_CURRENCY_SIGNS = frozenset("$€£₩¥₹")
_UNIT = re.compile(r"(?: ?\(\d+\)|\))?[- ]?(?:(?:business|working|calendar) )?(%|[a-z]{3}|개월|시간|[가-힣])")
_ALSO_MEANS = (
    {word: n for n, word in enumerate(_ORDINALS.split(), 1)}
    | {name: n for n, month in enumerate(MONTHS, 1) for name in (month, month[:3])}
    | {"a": 1, "an": 1, "once": 1, "single": 1, "twice": 2, "both": 2, "double": 2, "pair": 2, "dozen": 12, "half": 50}
)


def quantities(text: str) -> set[str]:
    """Returns the values that the text plainly states. A bare "one" is left out, since it is more often a pronoun."""
    return {quantity.value for quantity in stated_quantities(text)}


class StatedQuantity(NamedTuple):
    value: str
    unit: str
    """The currency sign before it, or else the start of the word after it."""
    is_in_digits: bool


def stated_quantities(text: str) -> list[StatedQuantity]:
    """Returns the same values as `quantities`, in order, each with what it counts."""
    plain = fold(_NAME_WITH_DIGITS.sub(" ", without_raised(text)))
    stated = []
    for match in _QUANTITY.finditer(plain):
        if match[0] != "one" and match["count"] != "한":
            sign, word = plain[match.start() - 1 : match.start()], _UNIT.match(plain, match.end())
            unit = sign if sign in _CURRENCY_SIGNS else word[1] if word else ""
            stated.append(StatedQuantity(_value(match), unit, match[0][0].isdigit()))
    return stated


def possible_quantities(text: str) -> set[str]:
    """Returns the values that the text states or may be taken to state, such as 3 for "March" and 2 for "twice"."""
    folded = fold(without_raised(text))
    values = {_value(match) for match in _QUANTITY.finditer(folded)}
    values |= {str(_ALSO_MEANS[word]) for word in re.findall("[a-z]+", folded) if word in _ALSO_MEANS}
    dates = re.findall(r"\b\d{1,4}\.\d{1,2}\.\d{1,4}\b", folded)
    return values | {str(int(part)) for date in dates for part in date.split(".")}


def quantity_at(text: str, at: int) -> tuple[Decimal, int] | None:
    """Returns the quantity that begins at this offset and the offset at which it ends, or None if there is none."""
    match = _QUANTITY.match(text.lower(), at)
    if not match or match[0].count(".") > 1 or len(match[0]) > 24:
        return None
    return Decimal(_value(match)), at + len(match[0].rstrip())


def _value(match: re.Match[str]) -> str:
    if match["count"]:
        return str(_KOREAN_COUNTS[match["count"]])
    if match[0].count(".") > 1 or (len(match[0]) > 14 and match[0].isdigit()):  # a version or a serial number
        return match[0]
    if match["korean"]:
        return f"{_korean_value(match['korean']):.15g}"
    if match["digits"]:
        value = float(match["digits"].replace(",", ""))
    else:
        value = sum(_WORDS[word] for word in re.split("[- ]", match["words"]))
    for scale in match["scales"].split():
        value *= _SCALES[scale]
    return f"{value:.15g}"


def _korean_value(text: str) -> float:
    """Works out a number such as 1억 5천만. The scales 십, 백 and 천 build up a group, which 만 or 억 multiplies."""
    total = group = number = 0.0
    for token in re.findall(r"[\d.]+|\w", text.replace(",", "")):
        if token not in _KOREAN_SCALES:
            number = float(token)
        elif token in "만억":
            multiple = (group + number) or 1
            total += multiple * _KOREAN_SCALES[token]
            group = number = 0
        else:
            multiple = number or 1
            group += multiple * _KOREAN_SCALES[token]
            number = 0
    return total + group + number
