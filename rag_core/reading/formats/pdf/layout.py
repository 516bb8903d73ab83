"""Turns each page's lines into the document's blocks."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from rag_core.reading.blocks import NUMBERED_OPENING, Block, table_row
from rag_core.reading.formats.pdf import footnotes, table_finding
from rag_core.reading.formats.pdf.lines import PageLine, Style
from rag_core.reading.formats.pdf.paragraphs import FINISHED, Joiner, block_of, paragraphs
from rag_core.reading.formats.pdf.reading_order import in_reading_order
from rag_core.reading.formats.pdf.running_headers import without_running_lines
from rag_core.reading.formats.pdf.stored_columns import with_rows_rejoined
from rag_core.text.sentences import sentence_spans


def blocks_from(pages: list[list[PageLine]]) -> list[Block]:
    pages = without_running_lines(pages)
    lines = [line for page in pages for line in page]
    if not lines:
        return []
    styles: Counter[Style] = Counter()
    for line in lines:
        styles[Style(line.size, line.bold)] += len(line.text)
    body = styles.most_common(1)[0][0]
    joiner = Joiner(lines)
    blocks = [block for number, page in enumerate(pages, 1) for block in _page(page, number, body, joiner)]
    return [replace(block, text=joiner.without_break_hyphens(block.text)) for block in _mended(blocks, joiner)]


def _page(page: list[PageLine], number: int, body: Style, joiner: Joiner) -> Iterator[Block]:
    margin_notes = footnotes.margin_notes(page)
    flow = _without(page, [line for note in margin_notes for line in note])
    footnote_lines = footnotes.footnotes(flow, max(body.size, footnotes.usual_size(flow)))
    flow = with_rows_rejoined(_without(flow, footnote_lines))
    flow = in_reading_order(table_finding.with_wrapped_cells(flow))
    table_at = {index: table for table in table_finding.find_tables(flow) for index in table}
    for table, indexes in groupby(range(len(flow)), key=table_at.get):
        lines = [flow[n] for n in indexes]
        if table:
            header, rows = table_finding.grid(lines)
            yield from (replace(table_row(row, header=row is header), page=number) for row in [header, *rows] if row)
            continue
        for run in paragraphs(lines):
            note_beside = next((note for note in margin_notes if abs(note[0].y - run[0].y) < run[0].size), None)
            if note_beside and re.search(r"[^\W\d]{3}", title := joiner.joined(note_beside)):
                margin_notes.remove(note_beside)
                yield Block(title, "label", page=number, callout="margin")
            yield block_of(run, joiner.joined(run), body, number)
    yield from (
        Block(joiner.joined(note), "note", page=number) for note in [*margin_notes, *_each_note(footnote_lines)]
    )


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
