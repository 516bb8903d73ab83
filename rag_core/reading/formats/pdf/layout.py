"""Turns each page's lines into the document's blocks."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from rag_core.reading.blocks import NUMBERED_OPENING, Block, table_row
from rag_core.reading.formats.pdf import footnotes, table_finding
from rag_core.reading.formats.pdf.lines import PageLine, Style
from rag_core.reading.formats.pdf.paragraphs import FINISHED, Joiner, block_of, paragraphs
from rag_core.reading.formats.pdf.reading_order import in_reading_order
from rag_core.reading.formats.pdf.ruled_rows import blocks_of_table
from rag_core.reading.formats.pdf.ruled_tables import RuledTable
from rag_core.reading.formats.pdf.running_headers import without_running_lines
from rag_core.reading.formats.pdf.stated_headings import Stated, with_stated
from rag_core.reading.formats.pdf.stored_columns import with_rows_rejoined
from rag_core.reading.looks import type_size
from rag_core.text.sentences import sentence_spans


class Flow(NamedTuple):
    """The text that runs in one direction on a page."""

    lines: list[PageLine]
    tables: Sequence[RuledTable] = ()

    @property
    def every_line(self) -> list[PageLine]:
        return [*self.lines, *(line for table in self.tables for line in table.lines)]


def blocks_from(pages: list[list[Flow]], stated: list[list[Stated]]) -> list[Block]:
    upright = _without_running_parts([page[0] if page else Flow([]) for page in pages])
    pages = [[flow, *page[1:]] for flow, page in zip(upright, pages, strict=True)]
    lines = [line for page in pages for flow in page for line in flow.every_line]
    if not lines:
        return []
    styles: Counter[Style] = Counter()
    for line in lines:
        styles[Style(line.size, line.bold)] += len(line.text)
    body = styles.most_common(1)[0][0]
    joiner = Joiner(lines)
    blocks = [
        replace(block, page=number)
        for number, (page, headings) in enumerate(zip(pages, stated, strict=True), 1)
        for flow in page
        for block in _blocks(flow, headings, body, joiner)
    ]
    return [replace(block, text=joiner.without_break_hyphens(block.text)) for block in _mended(blocks, joiner)]


def _without_running_parts(flows: list[Flow]) -> list[Flow]:
    """Drops running headers and footers. One that is a ruled box, as in a controlled document, is kept once."""

    def shape(table: RuledTable) -> tuple[int, str]:
        return round(table.rect.top), re.sub(r"\d+(?= ?(?:of|/) ?\d)", "", " ".join(line.text for line in table.lines))

    seen = Counter(shape(table) for flow in flows for table in flow.tables)
    running = {box for box, count in seen.items() if count > max(2, len(flows) / 2)}
    lines = without_running_lines([flow.lines for flow in flows], [bool(flow.tables) for flow in flows])
    return [
        Flow(lines[n], [table for table in flow.tables if not n or shape(table) not in running])
        for n, flow in enumerate(flows)
    ]


def _blocks(flow: Flow, headings: list[Stated], body: Style, joiner: Joiner) -> Iterator[Block]:
    margin_notes = footnotes.margin_notes(flow.lines)
    lines = _without(flow.lines, [line for note in margin_notes for line in note])
    footnote_lines = footnotes.footnotes(lines, max(body.size, footnotes.usual_size(flow.every_line)))
    lines = with_rows_rejoined(_without(lines, footnote_lines))
    lines = with_stated(in_reading_order(table_finding.with_wrapped_cells(lines)), headings)
    for is_text, parts in groupby(_with_tables(lines, flow.tables), key=_is_text):
        if is_text:
            yield from _text([part for part in parts if isinstance(part, PageLine)], margin_notes, body, joiner)
            continue
        for part in parts:
            if isinstance(part, PageLine):
                yield Block(part.text, "heading", part.level, type_size=type_size(part.size, part.bold))
            else:
                yield from blocks_of_table(part, joiner)
    yield from (Block(joiner.joined(note), "note") for note in [*margin_notes, *_each_note(footnote_lines)])


def _is_text(part: PageLine | RuledTable) -> bool:
    return isinstance(part, PageLine) and not part.level


def _with_tables(lines: list[PageLine], tables: Sequence[RuledTable]) -> list[PageLine | RuledTable]:
    """Puts each table after the last line that stands above it."""
    parts: list[PageLine | RuledTable] = list(lines)
    for table in sorted(tables, key=lambda table: (table.rect.top, -table.rect.left)):
        rect = table.rect
        higher = [line for line in lines if line.y > rect.top and line.left < rect.right]
        # A short line at the left margin is in the column of a centred table, unless another column lies between.
        has_column_beside = any(line.right < rect.left and rect.bottom < line.y < rect.top for line in lines)
        above = [line for line in higher if line.right > rect.left or not has_column_beside]
        parts.insert(parts.index(above[-1]) + 1 if above else 0, table)
    return parts


def _text(flow: list[PageLine], margin_notes: list[list[PageLine]], body: Style, joiner: Joiner) -> Iterator[Block]:
    """Yields paragraphs and aligned tables. A margin note that is a paragraph's title is taken from `margin_notes`."""
    table_at = {index: table for table in table_finding.find_tables(flow) for index in table}
    for table, indexes in groupby(range(len(flow)), key=table_at.get):
        lines = [flow[n] for n in indexes]
        if table:
            header, rows = table_finding.grid(lines)
            yield from (table_row(row, header=row is header) for row in [header, *rows] if row)
            continue
        for run in paragraphs(lines):
            note_beside = next((note for note in margin_notes if abs(note[0].y - run[0].y) < run[0].size), None)
            if note_beside and re.search(r"[^\W\d]{3}", title := joiner.joined(note_beside)):
                margin_notes.remove(note_beside)
                yield Block(title, "label", callout="margin")
            yield block_of(run, joiner.joined(run), body)


def _without(page: list[PageLine], unwanted: list[PageLine]) -> list[PageLine]:
    return [line for line in page if line not in unwanted] if unwanted else page


def _each_note(lines: list[PageLine]) -> list[list[PageLine]]:
    notes: list[list[PageLine]] = []
    for line in lines:
        if notes and not (footnotes.NOTE_MARK.match(line.text) and line.left < notes[-1][0].left + 4):
            notes[-1].append(line)
        else:
            notes.append([line])
    return notes


def _mended(blocks: list[Block], joiner: Joiner) -> list[Block]:
    """Mends what a page break cut.

    A sentence that runs over a page's end is kept whole, on the page where it starts. A table that runs over gets its
    header again.
    """
    mended: list[Block] = []
    last: int | None = None  # the index in `mended` of the last block that is not a note
    header: Block | None = None
    for block in blocks:
        above = None if last is None else mended[last]
        if above and last is not None and above.page != block.page and _runs_over(above, block):
            end = sentence_spans(block.text)[0][1]
            mended[last] = replace(above, text=above.text + joiner.gap(above.text, block.text, True) + block.text[:end])
            block = replace(block, text=block.text[end:].strip())
        if above and header and above.page != block.page and block.kind == "row" and _is_as_wide(header, block):
            mended.append(replace(header, page=block.page))
        if block.kind not in ("row", "note"):
            header = block if block.kind == "header_row" else None
        if block.text:
            mended.append(block)
        if block.kind != "note":
            last = len(mended) - 1 if block.text else None
    return mended


def _is_as_wide(header: Block, row: Block) -> bool:
    return header.text.count(" | ") == row.text.count(" | ")


def _runs_over(above: Block, block: Block) -> bool:
    if above.kind not in ("paragraph", "item") or block.kind != "paragraph" or FINISHED.search(above.text[-12:]):
        return False
    if NUMBERED_OPENING.match(block.text) or block.text.isupper():
        return False
    return block.text[0].islower() or bool(re.search(r"[a-z,가-힣\ufffe\x02]$", above.text) and len(above.text) > 60)
