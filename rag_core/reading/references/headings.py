"""Blocks that might open a provision, and the one sequence of them that really does.

Contents pages, footnotes, schedules and numbered lists all look like headings. The real ones are told by rising
through the document together, each with text under it.
"""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace

from rag_core.reading import Block
from rag_core.reading.references.numbers import Unit, key, normal

_MARKS = r"(?:[⁰¹²³⁴-⁹*\s]*(?:\d{1,2}(?=\[))?\[)*[⁰¹²³⁴-⁹*]*"
_NUMBER = r"\d{1,4}(?:[- ]?[A-Z]{1,3}(?![A-Za-z]| [a-z]))?"
_KOREAN = re.compile(
    r"제 ?(\d+ ?조(?:의 ?\d+)?)(?: ?[(\[【]([^)\]】]*(?:\([^)]*\)[^)]*)?)[)\]】]|(?=$| |①))\s*(.*)", re.S
)
_NAMED = re.compile(
    rf"{_MARKS}((?i:article|section|rule|regulation|clause)|Art\.|Sec\.|SEC\.|§) ?({_NUMBER})(?!\d|\.\d|\()([.:)]"
    rf"| ?[-–—]|$| )\s*(.*)",
    re.S,
)
_BARE = re.compile(
    rf"{_MARKS}({_NUMBER})(?:(?:,| and| to|[–-]) ?({_NUMBER}))?(?:\.(?!\d)|(?= [A-Z가-힣“]))\]?\s*(.*)", re.S
)
_LETTER = re.compile(r"(?:(?i:section|part) )?([A-Z])(?:[.:)]| [-–—]) \S")
_WITH_ITS_LETTER = re.compile(r"(?:(?i:section|clause) )?([A-Z]\.\d{1,2})[.:]? (?![a-z])(.*)", re.S)
_FIRST_SUBCLAUSE = re.compile(r"(\d{1,2})\.1\.? (.*)", re.S)
_RUN_IN_TITLE = re.compile(r"(.{3,330}?)(?:\.[\]”\s]*(?:[—―–─]|--?)|[\]\s]*(?:—|―|––))", re.S)
_REPEALED_TITLE = re.compile(r"\[(.{3,330}?)\.?\]\.?[\s—–-]*(?:Rep|Omitted)|\[?(Repealed|Omitted)")
_SHORT_TITLE = re.compile(
    r"((?:[A-Z][\w’'/-]*,? (?:(?:of|and|or|the|to|for|on|in|by|&) )*){0,5}[A-Z][\w’'/-]*)[.:] (?=\S)"
)
_UNITS: dict[str, Unit] = {
    "art": "article",
    "sec": "section",
    "§": "section",
    "rul": "rule",
    "reg": "regulation",
    "cla": "clause",
}
_A_SKIP = 0.3
_MOST_OPENINGS = 6000
"""A longer numbered list is data, and would take long to sort out."""


@dataclass(frozen=True)
class ProvisionStart:
    index: int
    """Of its block."""
    unit: Unit | None
    """None where the document gives the number alone."""
    number: str
    title: str
    rest: str
    """What the block holds after the number and the title."""
    last: str = ""
    """For a range that was repealed as one: `161 to 165A`."""
    is_marked: bool = False
    """It is set in a way that only a provision is."""
    body: int = 0
    """Characters of text before the next opening."""

    @property
    def worth(self) -> float:
        return 0.02 + 2 * min(self.body, 120) / 120 * (self.body > 12) + 2 * self.is_marked


def best_sequence(blocks: list[Block]) -> list[ProvisionStart]:
    styles: dict[str | None, list[ProvisionStart]] = {}
    for opening in possible_openings(blocks):
        styles.setdefault(opening.unit, []).append(opening)
    styles["lettered"] = sorted(_lettered(blocks, styles.get(None, [])), key=lambda start: start.index)
    sequences = [_rising(_with_bodies(style, blocks)) for style in styles.values() if 0 < len(style) <= _MOST_OPENINGS]
    return max(sequences, key=lambda found: sum(start.worth + bool(start.unit) for start in found), default=[])


def possible_openings(blocks: list[Block]) -> Iterator[ProvisionStart]:
    for index, block in enumerate(blocks):
        if block.kind not in ("heading", "paragraph", "item") or (block.kind != "heading" and block.depth > 1):
            continue
        if match := _KOREAN.match(block.text):
            if match[2] is not None or not re.match(r"(?:제\d|및|또는|내지|부터|에 |의 |[을를은는] )", match[3]):
                yield ProvisionStart(
                    index, "조", normal(match[1]), match[2] or "", match[3], is_marked="삭제" in match[3][:6]
                )
        elif match := _NAMED.match(block.text):
            if (
                not match[4]
                or match[4][0].isupper()
                or match[4][0] in '[“"'
                or (match[3] != " " and match[4][0] == "(")
            ):
                yield _titled(
                    ProvisionStart(index, _UNITS[match[1][:3].lower()], normal(match[2]), "", match[4]), blocks
                )
        elif match := _FIRST_SUBCLAUSE.match(block.text):
            if not any(re.match(rf"{match[1]}(?!\d|\.\d)", other.text) for other in blocks[max(0, index - 2) : index]):
                yield ProvisionStart(index, None, match[1], "", match[2])
        elif (match := _BARE.match(block.text)) and not match[3][:1].islower():
            yield _titled(ProvisionStart(index, None, normal(match[1]), "", match[3], normal(match[2] or "")), blocks)


def _lettered(blocks: list[Block], bare: list[ProvisionStart]) -> Iterator[ProvisionStart]:
    """B.2 is written so, or is a "2." under a heading "B." where the numbers begin again under each letter."""
    numbered, letter = {start.index: start for start in bare if start.number.isdigit() and len(start.number) < 3}, ""
    under: list[ProvisionStart] = []
    for index, block in enumerate(blocks):
        if block.kind in ("heading", "label") and (match := _LETTER.match(block.text)):
            letter = match[1]
        elif block.kind in ("heading", "paragraph", "item") and (match := _WITH_ITS_LETTER.match(block.text)):
            yield _titled(ProvisionStart(index, None, match[1], "", match[2]), blocks)
        elif letter and index in numbered and block.kind != "item":
            under.append(replace(numbered[index], number=f"{letter}.{numbered[index].number}"))
    if len({start.number for start in under if start.number.endswith(".1")}) > 1:
        yield from under


def _titled(opening: ProvisionStart, blocks: list[Block]) -> ProvisionStart:
    rest, before = opening.rest, blocks[opening.index - 1]
    following = blocks[opening.index + 1] if opening.index + 1 < len(blocks) else None
    if opening.index and before.callout == "margin":
        return replace(opening, title=before.text.rstrip("."), is_marked=True)
    if match := _REPEALED_TITLE.match(rest):
        return replace(opening, title=match[1] or match[2], rest=rest[match.end() :], is_marked=bool(match[1]))
    if (match := _RUN_IN_TITLE.match(rest)) and not rest.startswith("("):
        is_lead_in = not match[0].rstrip("—―–─- ]”").endswith(".") and not rest[match.end() :].strip()
        if not is_lead_in:
            return replace(opening, title=match[1], rest=rest[match.end() :], is_marked=True)
    if not rest and following and is_title(following.text):
        return replace(opening, title=following.text)
    has_a_sentence = re.search(r"[a-z]{4}\. [A-Z]\S*(?: \S+){3,}\.$", rest)
    if is_title(rest.removesuffix(".")) and not has_a_sentence:
        return replace(opening, title=rest.removesuffix("."), rest="")
    if match := _SHORT_TITLE.match(rest):
        return replace(opening, title=match[1], rest=rest[match.end() :])
    return opening


def is_title(text: str) -> bool:
    is_statement = re.search(r"[.;:,—]$|^[\d(]|\b(?:shall|must|will)\b", text)
    return 0 < len(text) < 160 and not is_statement and not text[0].islower()


def _with_bodies(openings: list[ProvisionStart], blocks: list[Block]) -> list[ProvisionStart]:
    """An entry in the contents has nothing after it but the next, or a chapter's name."""
    weighed = []
    for opening, following in zip(openings, [*openings[1:], None], strict=True):
        under = blocks[opening.index + 1 : min(following.index if following else len(blocks), opening.index + 6)]
        prose = sum(
            len(block.text)
            for block in under
            if block.kind != "note" and not is_title(block.text) and not block.text.isupper()
        )
        is_whole = (
            opening.unit
            or opening.title
            or len(opening.rest) > 160
            or re.search(r"\b(?:shall|must|may|will|is|are)\b|다\.", opening.rest)
        )
        weighed.append(replace(opening, body=prose + (len(opening.rest) if is_whole else 0)))
    return weighed


def _rising(openings: list[ProvisionStart]) -> list[ProvisionStart]:
    """The rising sequence of most worth, less a little for each number that it skips."""
    ends: dict[int, dict[str, tuple[float, int]]] = {}
    mains: list[int] = []
    tops: list[tuple[float, int]] = []  # the best of the ends of each of `mains`, which are in order
    links: list[tuple[float, int]] = []
    best = (0.0, -1)
    for n, opening in enumerate(openings):
        own = key(opening.number)
        # An excerpt skips hundreds of numbers, which costs little where the heading is plainly one.
        most = 0.7 if opening.is_marked or (opening.body > 12 and (opening.unit or opening.title)) else 12
        options = [(-min(0.05 * own[0], most, 3), -1)]
        at = bisect_left(mains, own[0])
        near = bisect_left(mains, own[0] - 1 - most / _A_SKIP)  # from any before these, the skip costs `most`
        if near:
            worth, last = max(tops[:near])
            options.append((worth - most, last))
        options += [(tops[m][0] - min(_A_SKIP * (own[0] - mains[m] - 1), most), tops[m][1]) for m in range(near, at)]
        options += [end for number, end in ends.get(own[0], {}).items() if key(number) < own]
        worth, previous = max(options)
        links.append((worth + opening.worth, previous))
        if own[0] not in ends:
            mains.insert(at, own[0])
            tops.insert(at, (-math.inf, -1))
        same = ends.setdefault(own[0], {})
        if links[n][0] > same.get(opening.number, (-99, 0))[0]:
            same[opening.number] = (links[n][0], n)
            tops[at] = max(tops[at], same[opening.number])
        best = max(best, (links[n][0], n))
    sequence, at = [], best[1]
    while at >= 0:
        sequence.append(openings[at])
        at = links[at][1]
    return sequence[::-1]
