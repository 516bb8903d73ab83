"""An answer as a Word document, with its citations as footnotes. A person's own text gets comments instead."""

from collections.abc import Sequence
from io import BytesIO

import docx
from docx.shared import Inches, Pt
from docx.text.paragraph import Paragraph
from docx.text.run import Run

from rag_core.messages import known, say
from rag_core.quoting.verdicts import remark_on, tally
from rag_core.quoting.word_footnotes import Footnotes
from rag_core.reading.blocks import cells_of
from rag_core.schemas import Answer, Sentence, blocks_of
from rag_core.text.markdown import StyledText, runs_of, styled
from rag_core.text.marks import STRUCK

_LONGEST_QUOTE = 400
_Block = list[tuple[Sentence, list[int]]]


def as_word(answer: Answer) -> bytes:
    return _WordWriter(answer).written()


class _WordWriter:
    def __init__(self, answer: Answer) -> None:
        self._answer = answer
        self._language = known(answer.trace.language)
        self._citations = {citation.n: citation for citation in answer.citations}
        self._document = docx.Document()
        self._document.core_properties.author = self._document.core_properties.comments = ""
        self._footnotes = Footnotes(self._document)

    def written(self) -> bytes:
        for block in blocks_of(self._answer.sentences):
            if block[0][0].layout.endswith("row"):
                self._add_table(block)
            else:
                self._add_paragraph(block)
        notes = [say("answers.note", self._language, message=notice.message) for notice in self._answer.notices]
        if self._answer.is_verification:
            self._comment([self._document.add_paragraph().add_run()], [tally(self._answer, self._language), *notes])
        else:
            for note in notes:
                self._document.add_paragraph().add_run(note).italic = True
        buffer = BytesIO()
        self._document.save(buffer)
        return buffer.getvalue()

    def _add_paragraph(self, block: _Block) -> None:
        first, _ = block[0]
        paragraph = self._document.add_paragraph(style="Heading 2" if first.layout == "heading" else None)
        if first.layout == "item":
            _make_item(paragraph, first.prefix)
        for sentence, numbers in block:
            if sentence is not first:
                paragraph.add_run("\n" if sentence.layout == "line" else " ")
            runs = [StyledText(sentence.text, "code")] if sentence.layout == "code" else runs_of(sentence)
            self._account_for(sentence, numbers, paragraph, _add_runs(paragraph, runs))

    def _add_table(self, block: _Block) -> None:
        rows = [cells_of(f"|{sentence.text.removeprefix('|').removesuffix('|')}|") for sentence, _ in block]
        table = self._document.add_table(0, max(map(len, rows)), "Table Grid")
        for (sentence, numbers), texts in zip(block, rows, strict=True):
            paragraphs = [cell.paragraphs[0] for cell in table.add_row().cells]
            for paragraph, text in zip(paragraphs, texts, strict=False):
                runs = [StyledText(text)] if sentence.support == "quoted" else styled(text)
                for run in _add_runs(paragraph, runs):
                    run.bold = run.bold or sentence.layout == "header_row"
            last = paragraphs[len(texts) - 1]
            self._account_for(sentence, numbers, last, last.runs)
        self._document.add_paragraph()

    def _account_for(self, sentence: Sentence, numbers: list[int], paragraph: Paragraph, runs: list[Run]) -> None:
        if self._answer.is_verification:
            if remark := remark_on(sentence, self._answer, self._language):
                self._comment(runs or [paragraph.add_run()], remark)
            return
        if sentence.support == "unsupported":
            paragraph.add_run(f" {say('answers.unsupported', self._language)}").italic = True
        if numbers:
            self._footnotes.add(paragraph, [self._source(n) for n in numbers])

    def _comment(self, runs: Sequence[Run], lines: list[str]) -> None:
        self._document.add_comment(runs, "\n".join(lines), author="Footnote", initials="F")

    def _source(self, n: int) -> str:
        citation = self._citations[n]
        quote = " ".join(citation.quote.split())
        if len(quote) > _LONGEST_QUOTE:
            quote = f"{quote[:_LONGEST_QUOTE]}…"
        query = f" ({' '.join(citation.sql.split())})" if citation.sql else ""
        return f"{citation.place_in(self._language)}{query}: “{quote}”"


def _make_item(paragraph: Paragraph, prefix: str) -> None:
    """A number is typed out, since the text may refer to it and Word would count by itself."""
    is_nested, mark = prefix.startswith(" "), prefix.strip()
    if mark in ("-", "*", "•"):
        paragraph.style = "List Bullet 2" if is_nested else "List Bullet"
        return
    paragraph.paragraph_format.left_indent = Inches(0.6 if is_nested else 0.3)
    paragraph.paragraph_format.first_line_indent = Inches(-0.3)
    paragraph.paragraph_format.space_after = Pt(3)
    paragraph.add_run(f"{mark}\t")


def _add_runs(paragraph: Paragraph, runs: list[StyledText]) -> list[Run]:
    added = []
    for text, style in runs:
        for n, piece in enumerate([text] if style == "code" else STRUCK.split(text)):
            run = paragraph.add_run(piece)
            run.bold, run.italic = style == "bold" or None, style == "italic" or None
            run.font.strike = n % 2 == 1 or None
            run.font.name = "Consolas" if style == "code" else None
            added.append(run)
    return added
