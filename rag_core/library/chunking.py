"""Packs a document's blocks into passages.

A passage never crosses a heading, provision or page, and breaks a sentence only when it must.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from rag_core.reading import Block
from rag_core.reading.blocks import CONTENTS
from rag_core.storage.records import Chunk, Part
from rag_core.text.marks import STRUCK
from rag_core.text.normalising import weight
from rag_core.text.sentences import Span, sentence_spans

# Raise this when passages or their search terms change: `add` then reads stored files again.
CHUNKER_VERSION = 2

# Sizes are measured by `weight`. Longer passages make the reranker slower and less accurate.
TARGET = 700
LONGEST_PROSE = 900
LONGEST_CODE = 1600


def chunk(blocks: list[Block]) -> list[Chunk]:
    return [_render(group) for _, section in groupby(blocks, key=_place) for group in _pack(list(section))]


def _place(block: Block) -> tuple[object, ...]:
    return block.heading, block.page, block.provision, block.kind == "note", block.callout == CONTENTS


def _pack(section: list[Block]) -> Iterator[list[Block]]:
    """Groups a section's blocks into passages. A table that runs on into another passage repeats its header there."""
    group: list[Block] = []
    size = 0
    header: list[Block] = []
    for piece in (piece for block in section for piece in _pieces(block)):
        if group and size + weight(piece.text) > _room(group, size, piece, header):
            carried = _carried(group, piece, header)
            yield group[: len(group) - len(carried)]
            group = carried or (list(header) if piece.kind == "row" else [])
            size = sum(weight(block.text) for block in group)
        if piece.kind == "header_row":
            header = [group[-1], piece] if group and _is_caption(group[-1]) else [piece]
        elif not piece.kind.endswith("row"):
            header = []
        group.append(piece)
        size += weight(piece.text)
    if group:
        yield group


def _carried(group: list[Block], piece: Block, header: list[Block]) -> list[Block]:
    """Returns the blocks at the end of a passage that belong with the next piece, such as a header or a label."""
    if header and group[-1] is header[-1]:
        return header if len(group) > len(header) else []
    return group[-1:] if len(group) > 1 and _introduces(group[-1], piece) else []


def _is_caption(block: Block) -> bool:
    return block.kind in ("paragraph", "label") and weight(block.text) < TARGET / 3 and not block.is_overflow


def _room(group: list[Block], size: int, piece: Block, header: list[Block]) -> float:
    """Returns the largest size that the passage may have once `piece` is added to it."""
    if group == header or (len(group) == 1 and _introduces(group[0], piece)):
        return math.inf if piece.kind == "row" else TARGET + LONGEST_CODE
    if piece.kind == "row":  # Even a wide header must leave room for more than one row.
        return max(LONGEST_PROSE, TARGET / 2 + sum(weight(block.text) for block in header))
    return LONGEST_PROSE if size < TARGET / 4 or weight(piece.text) < TARGET / 7 else TARGET


def _introduces(block: Block, following: Block) -> bool:
    if block.kind in ("label", "header_row") or (following.kind == "header_row" and _is_caption(block)):
        return True
    return block.text.endswith(":") and following.kind != "paragraph" and weight(block.text) < TARGET / 2


def _pieces(block: Block) -> list[Block]:
    """Splits a block that is too long into pieces of about equal size. Any other block is returned whole."""
    size = weight(block.text)
    is_code = block.kind == "code"
    longest = LONGEST_CODE if block.kind in ("code", "row") else LONGEST_PROSE
    if size <= longest or block.kind == "header_row":
        return [block]
    if is_code:
        units = [line.span() for line in re.finditer(r"[^\n]*\S[^\n]*", block.text)]
    else:
        units = sentence_spans(block.text)
    piece_count = math.ceil(size / (longest if is_code else TARGET))
    even_size = size / piece_count
    spans: list[Span] = []
    for start, end in (cut for unit in units for cut in _cut(block.text, unit, longest)):
        # A unit goes where most of it belongs, which keeps the last piece from being a scrap.
        joined_size = weight(block.text[spans[-1][0] : end]) if spans else math.inf
        if joined_size <= longest and joined_size - weight(block.text[start:end]) / 2 <= even_size:
            spans[-1] = (spans[-1][0], end)
        else:
            spans.append((start, end))
    later_kind = "paragraph" if block.kind == "item" else block.kind
    return [
        replace(block, text=block.text[start:end], kind=later_kind if n else block.kind, is_overflow=n > 0)
        for n, (start, end) in enumerate(spans)
    ]


def _cut(text: str, span: Span, longest: int) -> Iterator[Span]:
    """Splits a sentence or line that is too long: after a clause if possible, else after a word, else anywhere."""
    start, end = span
    while weight(window := text[start : min(end, start + longest + 1)]) > longest:
        window = window[: longest * len(window) // weight(window) * 3 // 4]
        # Struck-out text is masked, so that no break is found inside it.
        window = STRUCK.sub(lambda struck: "~" * len(struck[0]), text[start : start + 2 * longest])[: len(window)]
        breaks = (window.rfind(mark, len(window) // 3) for mark in ("; ", ": ", ", ", " "))
        stop = start + next((place + 1 for place in breaks if place > 0), len(window))
        yield start, stop
        start = stop + 1 if text[stop] == " " else stop
    if start < end:
        yield start, end


def _render(group: list[Block]) -> Chunk:
    """Joins a passage's blocks into one Markdown text, and records where each block lies in it."""
    text = ""
    parts = []
    for previous, block in zip([None, *group], group, strict=False):
        if previous:
            is_run = block.kind == "row" or block.kind == previous.kind == "item"
            text += "\n" if is_run else "\n\n"
        if block.kind == "code":
            opening, closing = _fences(block)
        else:
            indent = block.depth - 1 if block.kind == "item" else block.depth
            opening = "  " * indent if text else ""
            closing = ""
        text += opening
        parts.append(
            Part(
                block.kind,
                len(text),
                len(text) + len(block.text),
                block.depth,
                block.callout,
                block.paragraph,
                block.is_overflow,
                block.time,
            )
        )
        text += block.text + closing
    return Chunk(text, " > ".join(group[0].heading), group[0].page, tuple(parts), group[0].provision, group[0].by_ocr)


def _fences(code: Block) -> tuple[str, str]:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", code.text))])
    return f"{fence}{code.language}\n", f"\n{fence}"
