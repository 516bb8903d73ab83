"""Marks lists of references, acknowledgements and figures' captions.

A heading alone proves nothing: a staff handbook's "References" are letters from an employer.
"""

import re
from dataclasses import replace

from rag_core.reading.blocks import CAPTION, FIGURE, REFERENCES, THANKS, Block

_HEADING = re.compile(
    r"(?i)(?:[\dIVX]{1,4}\.? )?(?:(?P<references>references?|bibliography|(?:works|literature) cited"
    r"|참고 ?(?:문헌|자료))|acknowledge?ments?|감사의 ?[글말]|사사):?"
)
_YEAR = re.compile(r"\b(?:19|20)\d\d[a-z]?\b")
_THANKS = re.compile(
    r"(?i)\b(?:thank|grateful|gratitude|indebted|(?:supported|funded) (?:in part )?by)|감사|지원을? ?받"
)
_MOST_CHARACTERS_A_YEAR = 400


def with_back_matter(blocks: list[Block]) -> list[Block]:
    blocks = [replace(block, callout=FIGURE) if _is_figure_caption(block) else block for block in blocks]
    for start, block in enumerate(blocks):
        if block.kind not in ("heading", "paragraph") or not (name := _HEADING.fullmatch(block.text)):
            continue
        stop = next((n for n in range(start + 1, len(blocks)) if blocks[n].kind == "heading"), len(blocks))
        text = " ".join(under.text for under in blocks[start + 1 : stop])
        if name["references"]:
            is_borne_out = len(_YEAR.findall(text)) >= max(2, len(text) / _MOST_CHARACTERS_A_YEAR)
        else:
            is_borne_out = block.kind == "heading" and _THANKS.search(text) is not None
        if is_borne_out:
            callout = REFERENCES if name["references"] else THANKS
            blocks[start + 1 : stop] = [replace(under, callout=callout) for under in blocks[start + 1 : stop]]
            if block.kind != "heading":
                blocks[start] = replace(block, kind="heading", by_type=True, type_size=_size_of_last(blocks[:start]))
    return blocks


def _is_figure_caption(block: Block) -> bool:
    caption = CAPTION.match(block.text) if block.page and block.kind in ("paragraph", "note") else None
    return bool(caption and caption["figure"])


def _size_of_last(blocks: list[Block]) -> float:
    return next((block.type_size for block in reversed(blocks) if block.kind == "heading"), 0)
