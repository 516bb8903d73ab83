"""Lays provisions over a document's outline.

The author's headings stay as they are. A provision that begins in the text gets a heading of its number and title,
under the heading that it stands beneath.
"""

import re
from dataclasses import replace
from itertools import groupby

from rag_core.reading import Block
from rag_core.reading.blocks import CONTENTS
from rag_core.reading.references.headings import ProvisionStart, is_title, possible_openings
from rag_core.reading.references.marking import DIVISION, without_marks
from rag_core.reading.references.numbers import Unit, label
from rag_core.text.normalising import letters, one_line, without_raised

_APPENDED = re.compile(
    r"[\W⁰¹²³⁴-⁹]{0,6}(?:(?:THE )?(?:[A-Z]+ )?(?:SCHEDULE|ANNEX(?:URE)?|APPENDIX|EXHIBIT)\b|(?:Schedule|Annex"
    r"|Appendix|Exhibit) \w{1,4}\b(?! [a-z])"
    r"|STATEMENT OF OBJECTS|Done at |IN WITNESS|부 ?칙(?: ?[<(]|$)|별 ?표 ?\d*\W*$)"
)
_TITLE_CASE = re.compile(r"[A-Z][a-z]+(?: (?:[a-z]{1,7} ){0,2}[A-Z][a-z]+){1,5}")
_STEP = 10
"""The author's levels are spread this far apart, to make room between them for the three below."""
_PART, _DIVISION, _PROVISION = 1, 2, 3
_TOP = -1


def with_provisions(blocks: list[Block], openings: list[ProvisionStart], title: str, unit: Unit) -> list[Block]:
    """`title` heads the whole document, unless it is empty."""
    blocks = [replace(block, depth=_STEP * (block.depth + 2)) if block.kind == "heading" else block for block in blocks]
    if 2 * sum(opening.is_marked for opening in openings) > len(openings):
        # In a statute, bold type marks illustrations and amendments as well as chapters, so it proves no heading.
        blocks = [
            replace(block, kind="label", depth=0) if block.by_type and n >= openings[0].index - 3 else block
            for n, block in enumerate(blocks)
        ]
    starts = [
        _lead_start(blocks, opening, previous.index + 1 if previous else 0)
        for previous, opening in zip([None, *openings], openings, strict=False)
    ]
    front = [block for block in blocks[: starts[0]] if block.kind != "heading" or not _is_same(block.text, title)]
    later_depths = {block.depth for block in blocks[starts[0] :] if block.kind == "heading"}
    overlay = _Overlay(unit, [Block(title, "heading", _TOP), *_with_contents_marked(front, len(openings))])
    overlay.stay_under(front, later_depths)
    for opening, following, start, stop in zip(
        openings, [*openings[1:], None], starts, [*starts[1:], len(blocks)], strict=True
    ):
        overlay.add_lead(blocks[start : opening.index], opening, blocks[opening.index])
        overlay.add_provision(opening, blocks[opening.index : stop], is_last=not following or following.starts_a_part)
    return overlay.placed


class _Overlay:
    def __init__(self, unit: Unit, front: list[Block]) -> None:
        self.placed = front
        self._unit = unit
        self._under = 0
        """The depth of the author's heading that the next provision stands beneath."""

    def stay_under(self, front: list[Block], later_depths: set[int]) -> None:
        """Leaves open those headings before the first provision that are stated, or that have later siblings."""
        for block in front:
            if block.kind == "heading" and (not block.by_type or block.depth in later_depths):
                self._under = block.depth

    def add_lead(self, lead: list[Block], opening: ProvisionStart, first: Block) -> None:
        """Adds what stands between two provisions: headings, and chapters' names in plain type."""
        self.placed += [block for block in lead if block.kind == "note"]
        names = [block for block in lead if block.kind != "note" and (block.callout != "margin" or not opening.title)]
        above = first.depth - _STEP if first.kind == "heading" else self._under
        if opening.starts_a_part and names and (names[0].kind != "heading" or names[0].by_type):
            part, *names = names
            depth = min(part.depth, above + _PART) if part.kind == "heading" else above + _PART
            self.placed.append(replace(part, kind="heading", depth=depth))
            self._under = min(self._under, depth)
        runs = [list(run) for _, run in groupby(names, key=lambda block: block.kind == "heading")]
        for run, following in zip(runs, [*runs[1:], [first]], strict=False):
            if run[0].kind == "heading":
                self.placed += run
                self._under = run[-1].depth
            else:
                above = following[0].depth - _STEP if following[0].kind == "heading" else self._under
                name = " ".join(without_raised(block.text) for block in run)
                self.placed.append(Block(one_line(name), "heading", above + _DIVISION))

    def add_provision(self, opening: ProvisionStart, blocks: list[Block], *, is_last: bool) -> None:
        first, *others = blocks
        has_title_below = bool(others) and not opening.rest and others[0].text == opening.title
        others = others[1:] if has_title_below else others
        is_heading = first.kind == "heading"
        depth = first.depth if is_heading else self._under + _PROVISION
        ends = (n for n, block in enumerate(others) if self._ends(block, opening, first, depth, is_last))
        end = next(ends, len(others))
        body, after = others[:end], others[end:]
        if opening.rest or opening.is_marked or all(block.kind == "note" for block in body):
            body = [replace(first, kind="label", depth=0) if is_heading else first, *body]
        text = first.text if is_heading and not has_title_below and not opening.rest else self._name(opening)
        self.placed.append(Block(text, "heading", depth, page=first.page))
        for block in body:
            if block.kind == "heading":
                self.placed.append(replace(block, depth=depth + block.depth))
            else:
                self.placed.append(block if block.kind == "note" else replace(block, provision=opening.number))
        if after:
            self._add_what_follows(after, depth)

    def _ends(self, block: Block, opening: ProvisionStart, first: Block, depth: int, is_last: bool) -> bool:
        """Tells whether a block that follows a provision's opening is no longer part of it."""
        if is_last and _APPENDED.match(block.text):
            return True
        if block.kind != "heading" or block.text.startswith(f"{opening.number}."):
            return False
        if opening.unit and block.by_type and not is_last:
            return False  # Between "Article 4" and "Article 5", anything that merely stands out is part of the first.
        return block.depth <= depth or (first.kind != "heading" and (not opening.unit or block.by_type))

    def _add_what_follows(self, blocks: list[Block], depth: int) -> None:
        """Adds the text between the end of a provision and whatever leads to the next."""
        is_appended = _APPENDED.match(blocks[0].text) and (blocks[0].kind != "heading" or blocks[0].by_type)
        self.placed.append(Block("", "heading", _PART if is_appended else depth))
        if is_appended:
            self._under = 0
        for block in blocks:
            if _APPENDED.match(block.text) and len(block.text) < 60 and (block.kind != "heading" or block.by_type):
                block = replace(block, kind="heading", depth=_PART)
            elif block.kind == "heading":
                self._under = block.depth
            self.placed.append(block)

    def _name(self, opening: ProvisionStart) -> str:
        name, title = label(self._unit, opening.number), without_marks(opening.title)
        if not title:
            return name
        return f"{name}({title})" if self._unit == "조" else f"{name}. {title[:150]}"


def _is_same(heading: str, title: str) -> bool:
    return letters(without_marks(heading)) == letters(title)


def _with_contents_marked(front: list[Block], provisions: int) -> list[Block]:
    """Marks the list of contents among the blocks before the first provision.

    It has every provision's title and none of its text, so it would match every search.
    """
    entries = [opening.index for opening in possible_openings(front)]
    if len(entries) < provisions / 2:
        return front
    return [
        replace(block, callout=CONTENTS) if entries[0] <= n <= entries[-1] else block for n, block in enumerate(front)
    ]


def _lead_start(blocks: list[Block], opening: ProvisionStart, floor: int) -> int:
    """Returns the index at which the chapter names and cross-headings before a provision begin.

    `floor` is the lowest index that they may have, and is 0 for the first provision.
    """
    start = opening.index
    for n in range(opening.index - 1, max(floor, opening.index - 25) - 1, -1):
        block = blocks[n]
        is_lead = (
            block.kind in ("heading", "label")
            or block.text.isupper()
            or DIVISION.match(block.text)
            or re.match(r"(?:[A-Z]\.—|Of )[A-Za-z]", block.text)
            or (opening.starts_a_part and is_title(block.text))
            or _is_cross_heading(blocks[max(0, floor - 1) : n + 1])
        )
        if block.kind != "note" and not (is_lead and len(block.text) < 200 and block.kind != "row"):
            break
        if block.kind != "note":
            start = n
        is_part_name = opening.starts_a_part and block.kind != "note" and not DIVISION.match(block.text)
        if (DIVISION.match(block.text) and not floor) or is_part_name:
            break
    if floor or any(DIVISION.match(block.text) for block in blocks[start : opening.index]):
        return start
    has_margin_title = opening.index > 0 and blocks[opening.index - 1].callout == "margin"
    return opening.index - 1 if has_margin_title else opening.index


def _is_cross_heading(blocks: list[Block]) -> bool:
    """Tells whether the last block is a cross-heading that is set in the same type as the text.

    Such a heading is a few words in title case after the end of a sentence.
    """
    *before, last = blocks
    previous = next((block.text for block in reversed(before) if block.kind != "note"), "")
    return bool(last.kind == "paragraph" and _TITLE_CASE.fullmatch(last.text) and previous.rstrip("]").endswith("."))
