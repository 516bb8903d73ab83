"""Turns a file's bytes into all that the catalog keeps of it."""

from itertools import pairwise

from rag_core.library.chunking import chunk
from rag_core.library.sections import sections_in
from rag_core.library.typed_tables import stored_tables
from rag_core.reading import read_flat
from rag_core.reading.blocks import cells_of, under_headings
from rag_core.reading.checking import with_outline_checked
from rag_core.reading.references.cited_acts import cited_in, defined_aliases
from rag_core.reading.references.outline import Outline, outline
from rag_core.reading.structure.title_page import title_page
from rag_core.schemas import TitlePage
from rag_core.storage.records import Chunk, Parsed, Sheet


def parse(name: str, data: bytes, by_ocr: tuple[int, ...] = ()) -> Parsed:
    reading = read_flat(name, data, by_ocr=by_ocr)
    title = str(reading.details.get("title", ""))
    if reading.is_data:
        structure, blocks = Outline(), reading.blocks
    else:
        structure, blocks = outline(reading.blocks, name, title)
    placed = under_headings(blocks)
    chunks = chunk(placed)
    # Only an act's provisions are searched for citations: its footnotes and contents cite amending acts and itself.
    texts = ["" if structure.unit and not piece.provision else piece.text for piece in chunks]
    aliases = defined_aliases(texts)
    # A rider's "Article 3" is its own, not that of the main terms.
    main_part_ends = _end_of_main_part(chunks)
    cited = [
        citation
        for citation in cited_in(texts, aliases, structure.unit)
        if citation.acts != ("this",)
        or (citation.number != chunks[citation.passage].provision and citation.passage < main_part_ends)
    ]
    sheets = _sheets(chunks) if reading.is_data else []
    has_no_outline = reading.is_data or structure.kind == "case"
    return Parsed(
        chunks,
        reading.pages,
        reading.notices,
        reading.wants_ocr,
        structure,
        aliases,
        cited,
        sheets,
        reading.report if has_no_outline else with_outline_checked(reading.report, placed),
        reading.details,
        stored_tables(sheets, chunks, blocks),
        [] if has_no_outline else sections_in(chunks),
        TitlePage() if reading.is_data else title_page(reading, structure.title),
        main_part_ends,
    )


def _end_of_main_part(chunks: list[Chunk]) -> int:
    """Returns the position at which the numbers of the provisions start again, or else the number of passages."""
    numbered = [(position, piece.provision) for position, piece in enumerate(chunks) if piece.provision]
    restarts = (position for (_, before), (position, number) in pairwise(numbered) if number == "1" != before)
    return next(restarts, len(chunks))


def _sheets(chunks: list[Chunk]) -> list[Sheet]:
    """Finds the passages of each table in a spreadsheet. Each table has its own heading, so no passage holds two."""
    sheets: list[Sheet] = []
    for position, piece in enumerate(chunks):
        header = next((part for part in piece.parts if part.kind == "header_row"), None)
        if header and sheets and (sheets[-1].name, sheets[-1].stop) == (piece.heading, position):
            sheets[-1] = sheets[-1]._replace(stop=position + 1)
        elif header:
            sheets.append(Sheet(piece.heading, cells_of(piece.text[header.start : header.end]), position, position + 1))
    return sheets
