"""Finds a table of contents. It is marked for what it is, and the lines that it names become headings."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from rag_core.reading.blocks import CONTENTS, Block, cells_of
from rag_core.text.normalising import letters

_TITLE = re.compile(r"(?:tableof)?contents|index|목차|차례")
_PAGE_AT_END = re.compile(r"(?<=[\s.·…])(\d{1,4}|[ivx]{1,5})$")
_NUMBER_AT_START = re.compile(r"\W*(?:[\d.]+ )?")
_LONGEST_ENTRY = 200
_MOST_UNMATCHED = 4
_FEWEST_ENTRIES = 3


class _Entry(NamedTuple):
    place: int
    page: int | None
    targets: list[int]
    """The places of the later blocks that say the same."""


def with_contents(blocks: list[Block]) -> list[Block]:
    blocks = list(blocks)
    for run in _runs(_entries(blocks)):
        first, last = run[0].place, run[-1].place
        titles = [n for n in range(max(0, first - _MOST_UNMATCHED), first) if _TITLE.fullmatch(letters(blocks[n].text))]
        pages = [entry.page for entry in run if entry.page is not None]
        has_pages = len(pages) > 0.6 * (last + 1 - first) and sum(a > b for a, b in pairwise(pages)) <= len(pages) / 8
        if len(run) < _FEWEST_ENTRIES or not (titles or has_pages):
            continue
        while pages and last + 1 < len(blocks) and _is_unmatched_entry(blocks[last + 1], blocks[last]):
            last += 1
        for n in range(titles[-1] + 1 if titles else first, last + 1):
            kind = "paragraph" if blocks[n].kind == "heading" else blocks[n].kind
            blocks[n] = replace(
                blocks[n], kind="row" if kind == "header_row" else kind, callout=CONTENTS, by_type=False
            )
        for entry in run:
            if not any(blocks[n].kind == "heading" for n in entry.targets) and not blocks[entry.targets[0]].callout:
                blocks[entry.targets[0]] = replace(blocks[entry.targets[0]], kind="heading", by_type=True)
    return blocks


def _text_of(block: Block) -> str:
    return " ".join(cells_of(block.text)).strip() if block.kind.endswith("row") else block.text


def _key(text: str) -> str:
    return letters(_NUMBER_AT_START.sub("", text, count=1))


def _entries(blocks: list[Block]) -> list[_Entry]:
    short = {n: block for n, block in enumerate(blocks) if len(block.text) < _LONGEST_ENTRY and block.kind != "code"}
    places: dict[str, list[int]] = {}
    for n, block in short.items():
        if block.kind in ("heading", "paragraph", "item") and not block.text.endswith((".", ",", ";")):
            places.setdefault(_key(block.text), []).append(n)
    entries = []
    for n, block in short.items():
        text = _text_of(block)
        page = _PAGE_AT_END.search(text)
        key = _key(text[: page.start()] if page else text)
        same = places.get(key, []) if len(key) > 1 else []
        if targets := [later for later in same[:20] if later > n]:
            entries.append(_Entry(n, int(page[1]) if page and page[1].isdigit() else None, targets))
    return entries


def _runs(entries: list[_Entry]) -> list[list[_Entry]]:
    """Groups entries that stand together. A run ends where the first of the lines that it names stands."""
    runs: list[list[_Entry]] = []
    for entry in entries:
        is_near = runs and entry.place - runs[-1][-1].place <= _MOST_UNMATCHED + 1
        if is_near and entry.place < runs[-1][0].targets[0]:
            runs[-1].append(entry)
        else:
            runs.append([entry])
    return runs


def _is_unmatched_entry(block: Block, above: Block) -> bool:
    is_alike = (block.kind, block.page) == (above.kind, above.page) and len(block.text) < _LONGEST_ENTRY
    return is_alike and _PAGE_AT_END.search(_text_of(block)) is not None
