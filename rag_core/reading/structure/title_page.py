"""A document's title, authors and date, as its opening gives them. What is not plainly there is left out."""

import re
from contextlib import suppress
from datetime import date

from rag_core.reading.blocks import Block, Reading
from rag_core.schemas import TitlePage
from rag_core.text.normalising import letters, without_raised

_OPENING = 14
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)\b"
_DATES = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"\b{_DAY} {_MONTH},? {_YEAR}",
        rf"\b{_MONTH} {_DAY},? {_YEAR}",
        r"\b(?P<year>(?:19|20)\d\d) ?[-./년] ?(?P<month>\d{1,2}) ?[-./월] ?(?P<day>\d{1,2})(?!\d)",
        rf"\b{_MONTH},? {_YEAR}",
        r"\b(?P<year>(?:19|20)\d\d)년 ?(?P<month>\d{1,2})월",
    )
]
_BYLINE = re.compile(r"(?i:(?:written |prepared )?by:? |authors?: |from: )|(?:저자|작성자?|글쓴이) ?: ?")
_NAME = re.compile(r"(?:[^\W\da-z_](?:[^\W\d]|['’-])*+\.? ?){2,5}|[가-힣]{2,4}")
_BETWEEN_NAMES = re.compile(r"\s*(?:[,;·|&]|\band\b|\([^()]*\)|\[[^\]]*\]|[⁰¹²³⁴-⁹\d*∗†‡§]+)\s*")
_NO_PERSON = re.compile(
    r"(?i)universit|institut|department|school|college|research|\blab|\binc\b|cent(?:er|re)|대학|연구"
)
_ABSTRACT = re.compile(r"(?i)abstract\b|초 ?록|요 ?약")
_LONGEST_LINE = 120
_NOT_LINES = ("row", "header_row", "code")


def title_page(reading: Reading, known_title: str = "") -> TitlePage:
    blocks = reading.blocks
    opening = [block for block in blocks[:_OPENING] if (block.page or 1) <= (blocks[0].page or 1)]
    title = _title(opening, reading.claims.get("title", ""))
    after_title = next((n + 1 for n, block in enumerate(opening) if block.text == title), 0)
    authors = _authors(opening[after_title:], reading.claims.get("author", ""), blocks[: 3 * _OPENING])
    lines = [block.text for block in opening if len(block.text) < _LONGEST_LINE and block.kind not in _NOT_LINES]
    stated = reading.details
    return TitlePage(
        title=str(stated.get("title") or known_title or title) or None,
        authors=[str(stated["author"])] if "author" in stated else authors,
        date=_date([reading.claims.get("date", ""), *(line for line in lines if not _is_sentence(line))]),
    )


def _title(opening: list[Block], claimed: str) -> str:
    if len(letters(claimed)) > 5 and letters(claimed) in letters("".join(block.text for block in opening)):
        return " ".join(claimed.split())
    first_text = next((n for n, block in enumerate(opening) if _is_sentence(block.text)), len(opening))
    headings = [block for block in opening[:first_text] if block.kind == "heading"]
    highest = min(headings, key=lambda block: block.depth, default=None)
    return highest.text if highest and not re.match(r"\d{1,2}[. ]|제 ?\d", highest.text) else ""


def _authors(lines: list[Block], claimed: str, front: list[Block]) -> list[str]:
    """Returns the names after a byline or, in a paper, those between its title and its abstract."""
    for block in lines:
        if (byline := _BYLINE.match(block.text)) and (names := _names(re.sub("<.*>", "", block.text[byline.end() :]))):
            return names
    abstract = next((n for n, block in enumerate(front) if _ABSTRACT.match(block.text)), 0)
    before_abstract = [block for block in lines if block in front[:abstract]]
    if names := [name for block in before_abstract for name in _names(block.text)]:
        return names
    shown = letters("".join(block.text for block in front))
    return [name for name in _names(claimed) if letters(name) in shown]


def _names(text: str) -> list[str]:
    """Returns the names in a line, or nothing if it begins with anything else."""
    pieces = [without_raised(piece).strip() for piece in _BETWEEN_NAMES.split(text.strip()) if piece]
    names = [piece for piece in pieces if _is_name(piece)]
    return names if names[:1] == pieces[:1] else []


def _is_name(words: str) -> bool:
    has_acronym = re.search(r"\b[A-Z]{2,}\b", words) and not words.isupper()
    is_one_word = " " not in words and words.isascii()
    return bool(_NAME.fullmatch(words)) and not (has_acronym or is_one_word or _NO_PERSON.search(words))


def _is_sentence(text: str) -> bool:
    return bool(re.search(r"(?:[^\d.]{20}|\w+ \w+ \w+ \w+ \w+ \w+)\.$", text[-60:])) or len(text) > 200


def _date(lines: list[str]) -> str | None:
    for found in (found for line in lines for pattern in _DATES if (found := pattern.search(line))):
        month = found["month"].lower()
        day = found.groupdict().get("day")
        with suppress(ValueError):
            whole = date(
                int(found["year"]), _MONTHS.index(month) + 1 if month in _MONTHS else int(month), int(day or 1)
            )
            return whole.isoformat() if day else whole.isoformat()[:7]
    return None
