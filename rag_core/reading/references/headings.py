"""Finds the blocks that might open a provision, and the one sequence of them that really does.

Contents pages, footnotes, schedules and numbered lists all look like headings. The real ones are told by rising
through the document together, each with text under it. They may start again at 1, as in a policy's riders.
"""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from rag_core.reading import Block
from rag_core.reading.blocks import CONTENTS, REFERENCES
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
"""The worth that a sequence loses for each number that it skips."""
_A_RESTART = 0.5
"""The worth that a sequence loses by starting again."""
_MOST_OPENINGS = 6000
"""A longer numbered list is data, and would take long to sort out."""


@dataclass(frozen=True)
class ProvisionStart:
    index: int
    """The index of the block that opens the provision."""
    unit: Unit | None
    """This is None where the document gives the number alone."""
    number: str
    title: str
    rest: str
    """What the block holds after the number and the title."""
    last: str = ""
    """The last number of a range that was repealed as one, such as `161 to 165A`."""
    is_marked: bool = False
    """Whether it is typeset in a way that only a provision is."""
    body: int = 0
    """The number of characters of text before the next opening."""
    is_heading: bool = False
    starts_a_part: bool = False
    """Whether the numbers start again with it."""

    @property
    def worth(self) -> float:
        """A score for how much this looks like the real start of a provision."""
        for_body = 2 * min(self.body, 120) / 120 if self.body > 12 else 0
        for_marking = 2 if self.is_marked else 0
        return 0.02 + for_body + for_marking


def best_sequence(blocks: list[Block]) -> list[ProvisionStart]:
    styles: dict[str | None, list[ProvisionStart]] = {}
    for opening in possible_openings(blocks):
        styles.setdefault(opening.unit, []).append(opening)
    styles["lettered"] = sorted(_lettered(blocks, styles.get(None, [])), key=lambda start: start.index)
    sequences = [_rising(_with_bodies(style, blocks)) for style in styles.values() if 0 < len(style) <= _MOST_OPENINGS]
    return max(
        sequences, key=lambda sequence: sum(start.worth + bool(start.unit) for start in main_part(sequence)), default=[]
    )


def main_part(sequence: list[ProvisionStart]) -> list[ProvisionStart]:
    return list(takewhile(lambda opening: not opening.starts_a_part, sequence))


def possible_openings(blocks: list[Block]) -> Iterator[ProvisionStart]:
    for index, block in enumerate(blocks):
        if block.kind not in ("heading", "paragraph", "item") or (block.kind != "heading" and block.depth > 1):
            continue
        if block.callout in (CONTENTS, REFERENCES):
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
            just_before = blocks[max(0, index - 2) : index]
            if not any(re.match(rf"{match[1]}(?!\d|\.\d)", earlier.text) for earlier in just_before):
                yield ProvisionStart(index, None, match[1], "", match[2])
        elif (match := _BARE.match(block.text)) and not match[3][:1].islower():
            yield _titled(ProvisionStart(index, None, normal(match[1]), "", match[3], normal(match[2] or "")), blocks)


def _lettered(blocks: list[Block], bare: list[ProvisionStart]) -> Iterator[ProvisionStart]:
    """Yields the openings that have numbers such as B.2.

    The number is either written so, or is a "2." under a heading "B." in a document whose numbers begin again under
    each letter.
    """
    numbered = {start.index: start for start in bare if start.number.isdigit() and len(start.number) < 3}
    letter = ""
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
    """Finds the provision's title, if it has one: in the margin, after its number, or in the next block."""
    rest = opening.rest
    before = blocks[opening.index - 1]
    following = blocks[opening.index + 1] if opening.index + 1 < len(blocks) else None
    if opening.index and before.callout == "margin":
        return replace(opening, title=before.text.rstrip("."), is_marked=True)
    if match := _REPEALED_TITLE.match(rest):
        return replace(opening, title=match[1] or match[2], rest=rest[match.end() :], is_marked=bool(match[1]))
    if (match := _RUN_IN_TITLE.match(rest)) and not rest.startswith("("):
        is_lead_in = not match[0].rstrip("—―–─- ]”").endswith(".") and not rest[match.end() :].strip()
        if not is_lead_in:
            return replace(opening, title=match[1], rest=rest[match.end() :], is_marked=True)
    is_subheading = following and following.kind == "heading" and not following.by_type
    if not rest and following and not is_subheading and is_title(following.text):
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
    """Measures the text under each opening.

    An entry in the contents has none: only the next entry or a chapter's name follows it.
    """
    measured = []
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
        body = prose + (len(opening.rest) if is_whole else 0)
        measured.append(replace(opening, body=body, is_heading=blocks[opening.index].kind == "heading"))
    return measured


def _rising(openings: list[ProvisionStart]) -> list[ProvisionStart]:
    """Returns the rising sequence with the most worth, less a little for each number that it skips.

    This is dynamic programming: each opening extends the best sequence that ends at a lower number. A sequence is
    held as its worth and the index of its last opening, which is -1 if it is empty. The main number of 302A is 302.
    """
    ends: dict[int, dict[str, tuple[float, int]]] = {}  # the best sequence ending at each number, by main number
    mains: list[int] = []  # the main numbers seen so far, in order
    tops: list[tuple[float, int]] = []  # the best sequence ending at each of `mains`
    links: list[tuple[float, int]] = []  # for each opening, its sequence's worth and the opening before it
    best = (0.0, -1)
    for n, opening in enumerate(openings):
        sort_key = key(opening.number)
        main = sort_key[0]
        # An excerpt skips hundreds of numbers, which costs little where the heading is plainly one.
        is_named = bool(opening.unit or opening.is_heading)
        max_cost = 0.7 if opening.is_marked or (opening.body > 12 and is_named) else 12
        options = [(-min(0.05 * main, max_cost, 3), -1)]  # it may start a new sequence
        is_first_of_two = opening.number == "1" and any(later.number == "2" for later in openings[n + 1 : n + 3])
        if is_first_of_two and is_named and opening.body > 12:
            options.append((best[0] - _A_RESTART, best[1]))
        at = bisect_left(mains, main)
        near = bisect_left(mains, main - 1 - max_cost / _A_SKIP)  # a skip from any before this costs `max_cost`
        if near:
            worth, last = max(tops[:near])
            options.append((worth - max_cost, last))
        options += [(tops[m][0] - min(_A_SKIP * (main - mains[m] - 1), max_cost), tops[m][1]) for m in range(near, at)]
        options += [end for number, end in ends.get(main, {}).items() if key(number) < sort_key]
        worth, previous = max(options)
        total = worth + opening.worth
        links.append((total, previous))
        if main not in ends:
            mains.insert(at, main)
            tops.insert(at, (-math.inf, -1))
        same_main = ends.setdefault(main, {})
        if total > same_main.get(opening.number, (-99, 0))[0]:
            same_main[opening.number] = (total, n)
            tops[at] = max(tops[at], (total, n))
        best = max(best, (total, n))
    sequence = []
    at = best[1]
    while at >= 0:
        sequence.append(openings[at])
        at = links[at][1]
    return _in_parts(sequence[::-1])


def _in_parts(sequence: list[ProvisionStart]) -> list[ProvisionStart]:
    """Marks where the numbers start again. If they soon jump back to where they were, another text was only quoted."""
    parts: list[list[ProvisionStart]] = [[]]
    for opening in sequence:
        main = key(opening.number)[0]
        if opening.number == "1" and parts[-1]:
            parts.append([opening])
            continue
        if len(parts) > 1 and key(parts[-1][-1].number)[0] + 1 < main == key(parts[-2][-1].number)[0] + 1:
            parts.pop()
        parts[-1].append(opening)
    if len(parts) > 1:
        parts = list(filter(_is_a_part, parts)) or parts[-1:]
    return [
        replace(opening, starts_a_part=True) if n and opening is part[0] else opening
        for n, part in enumerate(parts)
        for opening in part
    ]


def _is_a_part(run: list[ProvisionStart]) -> bool:
    """A list of contents is none, having no text, and nor is a stray number in a preamble."""
    with_text = sum(opening.body > 12 or opening.is_marked for opening in run)
    return 2 * with_text > len(run) and (len(run) > 3 or run[0].number == "1" != run[-1].number)
