"""A review as a workbook, a CSV file or a Word document. Text stays text in each."""

import math
from collections.abc import Callable, Sequence
from io import BytesIO

from rag_core.errors import InputError
from rag_core.messages import Language, say
from rag_core.review.cells import Cell, cells_of
from rag_core.schemas import Review
from rag_core.text.normalising import as_csv, weight

_COLUMNS = ("document", "question", "answer", "status", "quote", "page", "checked_by", "checked_on")
_TINTS = {
    "unsure": "#FFF4D6",
    "outdated": "#FDE2E0",
    "reworded": "#FFF4D6",
    "confirmed": "#E3F4E4",
    "corrected": "#E3F4E4",
    "none": "#F1F1F1",
}
_LONGEST_CELL = 32_767
_TALLEST_ROW = 409
_GRID_WIDTH = 52
_WIDTHS = (28, 34, 24, 14, 80, 7, 14, 12)


def exporter_for(suffix: str) -> Callable[[Review, Language], bytes]:
    exporters = {".xlsx": _workbook, ".csv": _csv, ".docx": _word}
    if suffix.lower() not in exporters:
        raise InputError(say("reviews.no_such_format", suffix=suffix or "''"))
    return exporters[suffix.lower()]


def _details(review: Review, language: Language) -> list[list[str]]:
    """Returns a header, and then a row for each cell of the review."""
    rows = [[say(f"reviews.{name}", language) for name in _COLUMNS]]
    for row in review.rows:
        for question, cell in zip(review.questions, cells_of(row, language), strict=True):
            checked = [cell.decision.by, f"{cell.decision.at:%Y-%m-%d}"] if cell.decision else ["", ""]
            rows.append(
                [
                    row.source,
                    question,
                    cell.answer,
                    cell.status_in(language),
                    cell.quote,
                    str(cell.page or ""),
                    *checked,
                ]
            )
    return rows


def _footing(cell: Cell, language: Language) -> str:
    page = say("answers.page", language, page=cell.page) if cell.page else ""
    checked = [cell.decision.by, f"{cell.decision.at:%Y-%m-%d}"] if cell.decision else []
    status = "" if cell.status == "none" else cell.status_in(language)
    return " · ".join(filter(None, [status, page, *checked]))


def _csv(review: Review, language: Language) -> bytes:
    return as_csv(_details(review, language))


def _workbook(review: Review, language: Language) -> bytes:
    import xlsxwriter

    buffer = BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        wrapped = {"text_wrap": True, "valign": "top", "border": 1, "border_color": "#D0D0D0"}
        plain = book.add_format(wrapped)
        bold = book.add_format(wrapped | {"bold": True, "bg_color": "#E8ECF2"})
        tints = {status: book.add_format(wrapped | {"bg_color": tint}) for status, tint in _TINTS.items()}
        grid = book.add_worksheet(say("reviews.review", language))
        details = book.add_worksheet(say("reviews.details", language))
        for x, name in enumerate([say("reviews.document", language), *review.questions]):
            grid.write_string(0, x, name, bold)
        for y, row in enumerate(review.rows, 1):
            grid.write_string(y, 0, row.source, bold)
            cells = cells_of(row, language)
            # The dash stands for the line of the footing.
            cell_texts = [f"{cell.answer}\n{cell.quote}\n-" for cell in cells]
            grid.set_row(y, _height(cell_texts, [_GRID_WIDTH] * len(row.cells)))
            for x, cell in enumerate(cells, 1):
                text = "\n".join(
                    filter(None, [cell.answer, cell.quote and f"“{cell.quote}”", _footing(cell, language)])
                )
                grid.write_string(y, x, text[:_LONGEST_CELL], tints.get(cell.status, plain))
        rows = _details(review, language)
        for y, texts in enumerate(rows):
            details.set_row(y, _height(texts, _WIDTHS))
            for x, text in enumerate(texts):
                details.write_string(y, x, text[:_LONGEST_CELL], plain if y else bold)
        grid.set_column(0, 0, 28)
        grid.set_column(1, len(review.questions), _GRID_WIDTH)
        for x, width in enumerate(_WIDTHS):
            details.set_column(x, x, width)
        details.autofilter(0, 0, len(rows) - 1, len(_COLUMNS) - 1)
        for sheet in (grid, details):
            sheet.freeze_panes(1, 1)
            sheet.set_landscape()
            sheet.repeat_columns(0)
        grid.fit_to_pages(math.ceil(len(review.questions) / 3), 0)
        details.fit_to_pages(1, 0)
    return buffer.getvalue()


def _height(texts: list[str], widths: Sequence[int]) -> int:
    """Returns a row's height in points. Not every spreadsheet program fits a row to its wrapped text."""
    lines = (
        sum(weight(line) // width + 1 for line in text.split("\n")) for text, width in zip(texts, widths, strict=True)
    )
    return min(_TALLEST_ROW, 15 * max(lines, default=1) + 4)


def _word(review: Review, language: Language) -> bytes:
    """Writes a table for each document, since a page is too narrow to have a column for each question."""
    import docx

    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    document.add_heading(say("reviews.review", language), 0)
    for row in review.rows:
        document.add_heading(row.source, 1)
        table = document.add_table(0, 2, "Table Grid")
        table.autofit = False
        for column, inches in zip(table.columns, (1.7, 4.3), strict=True):
            column.width = docx.shared.Inches(inches)
        for question, cell in zip(review.questions, cells_of(row, language), strict=True):
            left, right = table.add_row().cells
            left.paragraphs[0].add_run(question).bold = True
            paragraph = right.paragraphs[0]
            line_break = "\n" if cell.answer and cell.quote else ""
            paragraph.add_run(cell.answer + line_break).bold = True
            paragraph.add_run(cell.quote and f"“{cell.quote}”")
            if footing := _footing(cell, language):
                right.add_paragraph().add_run(footing).italic = True
    buffer = BytesIO()
    document.save(buffer)
    return buffer.getvalue()
