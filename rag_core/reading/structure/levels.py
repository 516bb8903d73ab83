"""Gives a level to each heading that only its type or its number shows to be one.

The headings that the author states, by a style, a bookmark or a tag, keep their levels, and the others fit round them.
"""

import re
from collections import Counter
from dataclasses import replace

from rag_core.reading.blocks import Block, may_be_heading

_RANKS = (
    re.compile(r"(?i)(?:part|title|book) [\dIVXA-Z]{1,5}\b|제 ?\d+ ?편"),
    re.compile(r"(?i)(?:chapter|appendix|annex|schedule) ?[\dIVXLA-Z]{1,6}\b|제 ?\d+ ?장|(?-i:[IVX]{1,4}|[Ⅰ-Ⅻ])\. "),
    re.compile(r"(?i)(?:section|item) \d+[A-Z]?(?![.]?\d)|제 ?\d+ ?[절관]"),
    re.compile(r"(?i)article \d|제 ?\d+ ?조"),
)
"""The usual order of numbered divisions, for headings that are set in the same type."""
_NUMBER = re.compile(r"(?:(?i:section|clause) )?((?:\d{1,2}|[A-Z](?=\.\d))(?:\.\d{1,2})*)[.)]? (?![a-z])")
_NUMBERED_TITLE = re.compile(r"\d{1,2}(?:\.\d{1,2})+\.? [A-Z가-힣][^.:;]{2,70}")
_BARE_DIVISION = re.compile(
    r"(?i)(?:chapter|part|appendix|annex) [\dIVXLA-Z]{1,6}\.?|(?-i:SECTION) \d+|제 ?\d+ ?[편장]"
)

_Type = tuple[float, int]
"""The size of a heading's type, negated, and the rank of its number. A higher heading sorts first."""


def with_levels(blocks: list[Block]) -> list[Block]:
    blocks = _with_divisions_titled(_with_plain_headings(blocks))
    headings = [block for block in blocks if block.kind == "heading"]
    levels = _levels([_type_of(block) for block in headings if block.by_type], headings)
    return [
        replace(block, depth=levels[_type_of(block)]) if block.kind == "heading" and block.by_type else block
        for block in blocks
    ]


def _with_plain_headings(blocks: list[Block]) -> list[Block]:
    """Finds headings among the paragraphs of a document that has no heading styles."""
    stated = [block for block in blocks if block.kind == "heading" and not block.by_type]
    if len(stated) > 2:
        return blocks
    sizes: Counter[float] = Counter()
    for block in blocks:
        if block.kind in ("paragraph", "item"):
            sizes[block.type_size] += len(block.text)
    usual = max(sizes, key=sizes.__getitem__, default=0)

    def is_heading(block: Block, following: Block | None) -> bool:
        if block.kind not in ("paragraph", "item") or block.callout or block.text.startswith("- "):
            return False
        if block.type_size > usual:
            return may_be_heading(block.text, is_large=block.type_size >= max(1.2 * usual, 2))
        is_over_text = following and following.kind != "heading" and not _NUMBERED_TITLE.fullmatch(following.text)
        return bool(is_over_text and _NUMBERED_TITLE.fullmatch(block.text) and may_be_heading(block.text))

    return [
        replace(block, kind="heading", by_type=True) if is_heading(block, following) else block
        for block, following in zip(blocks, [*blocks[1:], None], strict=True)
    ]


def _with_divisions_titled(blocks: list[Block]) -> list[Block]:
    """Joins a bare "Chapter 3" with the title under it, and the lines of such a title in capitals."""
    joined: list[Block] = []
    for block in blocks:
        above = joined[-1] if joined else None
        is_title = block.by_type and not _NUMBER.match(block.text) and _rank(block.text) == len(_RANKS)
        if above and above.by_type and is_title and _lacks_its_title(above, block):
            size = max(above.type_size, block.type_size)
            joined[-1] = replace(above, text=f"{above.text} {block.text}", type_size=size)
        else:
            joined.append(block)
    return joined


def _lacks_its_title(heading: Block, below: Block) -> bool:
    is_alike = heading.type_size == below.type_size and heading.text.isupper() and below.text.isupper()
    return bool(_BARE_DIVISION.fullmatch(heading.text)) or (is_alike and _rank(heading.text) < len(_RANKS))


def _rank(text: str) -> int:
    if number := _NUMBER.match(text):
        return len(_RANKS) + number[1].count(".") if not _RANKS[2].match(text) else 2
    return next((rank for rank, pattern in enumerate(_RANKS) if pattern.match(text)), len(_RANKS))


def _type_of(heading: Block) -> _Type:
    return -heading.type_size, _rank(heading.text)


def _levels(types: list[_Type], headings: list[Block]) -> dict[_Type, int]:
    """A type that is mostly used for stated headings has their level. The others come below all of those.

    Only type that is larger than theirs, and comes before them all, is a title above them.
    """
    stated = [block for block in headings if not block.by_type]
    deepest = max((block.depth for block in stated), default=0)
    before = headings[: headings.index(stated[0])] if stated else []
    largest = max((block.type_size for block in stated), default=0)
    counts = Counter(types)
    levels = {}
    for rank, kind in enumerate(sorted(counts), 1):
        alike = Counter(block.depth for block in stated if _type_of(block) == kind)
        if alike.total() > counts[kind]:
            levels[kind] = alike.most_common(1)[0][0]
        elif rank == 1 and -kind[0] > largest and sum(_type_of(block) == kind for block in before) == counts[kind]:
            levels[kind] = 0
        else:
            levels[kind] = deepest + rank
    return levels
