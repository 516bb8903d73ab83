"""Gives each block the provision or the numbered paragraph that it belongs to."""

import re
from dataclasses import replace

from rag_core.reading import Block
from rag_core.reading.references.headings import ProvisionStart, possible_openings
from rag_core.reading.references.numbers import Unit, label
from rag_core.text.normalising import without_raised

DIVISION = re.compile(
    r"[\W\d⁰¹²³⁴-⁹]{0,6}(?:(?i:chapter|part|title|section|sub-?part) ?[IVXLC\d]+[A-Z-]*\b(?![,(]| of| [a-z])"
    r"|제 ?\d+ ?[편장절관](?:의\d+)?(?: |$))"
)
_APPENDED = re.compile(
    r"[\W⁰¹²³⁴-⁹]{0,6}(?:(?:THE )?(?:[A-Z]+ )?(?:SCHEDULE|ANNEX(?:URE)?|APPENDIX|EXHIBIT)\b|(?:Schedule|Annex"
    r"|Appendix|Exhibit) \w{1,4}\b(?! [a-z])"
    r"|STATEMENT OF OBJECTS|Done at |IN WITNESS|부 ?칙(?: ?[<(]|$)|별 ?표 ?\d*\W*$)"
)
_PARAGRAPH = re.compile(r"(?:\[(\d{1,3})\]|(\d{1,3})[.)])(?!\d)\s*\S")
_TITLE_CASE = re.compile(r"[A-Z][a-z]+(?: (?:[a-z]{1,7} ){0,2}[A-Z][a-z]+){1,5}")
_AMENDMENT_MARKS = re.compile(r"[⁰¹²³⁴-⁹]+|[\[\]*]")


def without_marks(text: str) -> str:
    return " ".join(_AMENDMENT_MARKS.sub("", text).split())


def with_paragraphs(blocks: list[Block]) -> list[Block]:
    """Gives each block of a judgment the number of its paragraph.

    A number counts only if it follows the last one, since a judgment quotes other texts with their own numbers.
    """
    numbered = []
    current = 0
    count = 0
    for block in blocks:
        match = _PARAGRAPH.match(block.text) if block.kind != "note" else None
        if match and current < int(match[1] or match[2]) <= current + 2:
            current = int(match[1] or match[2])
            count += 1
        is_caption = block.kind == "heading" and block.page == 1 and not current  # the parties' names head no section
        if is_caption or (block.kind == "paragraph" and block.text.isupper() and len(block.text) < 150):
            block = replace(block, kind="label", depth=0)
        numbered.append(replace(block, paragraph=str(current)) if current and block.kind != "note" else block)
    return numbered if count >= 3 else blocks


def with_provisions(blocks: list[Block], openings: list[ProvisionStart], title: str, unit: Unit) -> list[Block]:
    """Puts each provision under three headings: the act's title, the chapter's, and its own number and title."""
    starts = [
        _lead_start(blocks, opening, previous.index + 1 if previous else 0)
        for previous, opening in zip([None, *openings], openings, strict=False)
    ]
    end = next((n for n in range(openings[-1].index + 1, len(blocks)) if _APPENDED.match(blocks[n].text)), len(blocks))
    front = [
        block
        for block in blocks[: starts[0]]
        if block.kind != "heading" or without_marks(block.text).lower() != title.lower()
    ]
    placed = [Block(title, "heading", 1), *map(_below_title, _with_contents_marked(front, len(openings)))]
    for opening, start, stop in zip(openings, starts, [*starts[1:], end], strict=True):
        lead = [block for block in blocks[start : opening.index] if block.callout != "margin" or not opening.title]
        placed += [block for block in lead if block.kind == "note"]
        if division := " ".join(without_raised(block.text) for block in lead if block.kind != "note"):
            placed.append(Block(" ".join(division.split()), "heading", 2))
        placed += _provision(opening, blocks[opening.index : stop], unit)
    appended = [
        replace(block, kind="heading", depth=2)
        if _APPENDED.match(block.text) and len(block.text) < 60
        else _below_title(block)
        for block in blocks[end:]
    ]
    return placed + ([Block(title, "heading", 1), *appended] if appended else [])


def _with_contents_marked(front: list[Block], provisions: int) -> list[Block]:
    """Marks the list of contents among the blocks before the first provision.

    It has every provision's title and none of its text, so it would match every search.
    """
    entries = [opening.index for opening in possible_openings(front)]
    if len(entries) < provisions / 2:
        return front
    return [
        replace(block, callout="contents") if entries[0] <= n <= entries[-1] else block for n, block in enumerate(front)
    ]


def _below_title(block: Block) -> Block:
    return replace(block, depth=block.depth + 2) if block.kind == "heading" else block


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
            or _is_cross_heading(blocks[max(0, floor - 1) : n + 1])
        )
        if block.kind != "note" and not (is_lead and len(block.text) < 200 and block.kind != "row"):
            break
        if block.kind != "note":
            start = n
        if DIVISION.match(block.text) and not floor:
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


def _provision(opening: ProvisionStart, blocks: list[Block], unit: Unit) -> list[Block]:
    first, *others = blocks
    name = label(unit, opening.number)
    title = without_marks(opening.title)
    if not title:
        heading = name
    elif unit == "조":
        heading = f"{name}({title})"
    else:
        heading = f"{name}. {title[:150]}"
    if others and not opening.rest and others[0].text == opening.title:
        others = others[1:]
    has_body = any(block.kind != "note" for block in others)
    body = others if has_body and not opening.rest and not opening.is_marked else [first, *others]
    body = [replace(block, kind="label", depth=0) if block.kind == "heading" else block for block in body]
    return [
        Block(heading, "heading", 3),
        *(block if block.kind == "note" else replace(block, provision=opening.number) for block in body),
    ]
