"""The marks of legal texts: a judgment's paragraph numbers, an act's divisions and its marks of amendment."""

import re
from dataclasses import replace

from rag_core.reading import Block

DIVISION = re.compile(
    r"[\W\d⁰¹²³⁴-⁹]{0,6}(?:(?i:chapter|part|title|section|sub-?part) ?[IVXLC\d]+[A-Z-]*\b(?![,(]| of| [a-z])"
    r"|제 ?\d+ ?[편장절관](?:의\d+)?(?: |$))"
)
_PARAGRAPH = re.compile(r"(?:\[(\d{1,3})\]|(\d{1,3})[.)])(?!\d)\s*\S")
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
