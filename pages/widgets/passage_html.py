"""The passages beside an answer, with the quoted text highlighted."""

import re
from collections.abc import Sequence

from pages.widgets.answer_html import markers
from pages.widgets.clicks import button
from pages.widgets.markup import Html, as_written, joined, tag
from pages.widgets.phrases import t
from rag_core.reading.blocks import cells_of
from rag_core.schemas import Answer, Citation, Passage

Span = tuple[int, int]

_TABLE = re.compile(r"(?m)^\| .*\|$(?:\n\| .*\|$)+")


def passages_html(answer: Answer, exchange_id: int) -> Html:
    """Renders the answer's passages in the order that search ranked them."""
    return joined(
        _card(
            passage,
            [citation for citation in answer.citations if citation.passage_id == passage.passage_id],
            exchange_id,
        )
        for passage in answer.passages
    )


def _card(passage: Passage, citations: list[Citation], exchange_id: int) -> Html:
    name = button("cite", exchange_id, passage.source, detail=passage.passage_id, css="fn-link fn-name")
    facts = [
        t("answers.page", page=passage.page) if passage.page else "",
        "OCR" if passage.by_ocr else "",
        "" if passage.score is None else f"{t('every_page.score')} {passage.score:.2f}",
    ]
    return tag(
        "article",
        tag(
            "header",
            tag("span", markers(citations, exchange_id), name),
            tag("span", " · ".join(filter(None, facts)), css="fn-quiet"),
        ),
        tag("div", passage.heading, css="fn-quiet"),
        query_html(passage),
        passage_text(passage.text, [citation.span for citation in citations]),
        css="fn-passage fn-cited" if citations else "fn-passage",
        **{"data-passage": passage.passage_id},
    )


def query_html(passage: Passage) -> Html:
    return tag("pre", passage.sql, css="fn-sql") if passage.sql else Html()


def passage_text(text: str, spans: Sequence[Span]) -> Html:
    """Renders the text as typed, with `spans` highlighted, except that rows are set out as a table."""
    pieces: list[Html] = []
    done = 0
    for table in _TABLE.finditer(text):
        rows = []
        for row in re.compile(".+").finditer(text, *table.span()):
            is_quoted = any(start < row.end() and end > row.start() for start, end in spans)
            cells = map(as_written, cells_of(row[0]))
            rows.append(tag("tr", *(tag("td", tag("mark", cell) if is_quoted and cell else cell) for cell in cells)))
        pieces += [
            _highlighted(text, done, table.start(), spans),
            tag("div", tag("table", *rows, css="fn-table"), css="fn-scroll", tabindex="0"),
        ]
        done = table.end()
    return tag("div", *pieces, _highlighted(text, done, len(text), spans), css="fn-text")


def _highlighted(text: str, done: int, stop: int, spans: Sequence[Span]) -> Html:
    """Renders `text[done:stop]`, highlighting the parts of `spans` that lie within it."""
    pieces: list[str] = []
    for span_start, span_end in sorted(spans):
        start, end = max(span_start, done), min(span_end, stop)
        if end > start:
            pieces += [as_written(text[done:start]), tag("mark", as_written(text[start:end]))]
            done = end
    return joined([*pieces, as_written(text[done:stop])])
