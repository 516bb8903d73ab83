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

_CLOSE = 0.3
_MOST_CLOSE = 3
_TABLE = re.compile(r"(?m)^\| .*\|$(?:\n\| .*\|$)+")


def passages_html(answer: Answer, exchange_id: int) -> Html:
    """Renders the cited passages, then a few that came close, and folds the rest away."""
    citations: dict[str, list[Citation]] = {}
    for citation in answer.citations:
        citations.setdefault(citation.passage_id, []).append(citation)
    by_id = {passage.passage_id: passage for passage in answer.passages}
    cited = [by_id[passage_id] for passage_id in citations if passage_id in by_id]
    others = [passage for passage in answer.passages if passage.passage_id not in citations]
    close = [passage for passage in others if not cited or (passage.score or 0) >= _CLOSE][:_MOST_CLOSE]
    weak = [_card(passage, [], exchange_id) for passage in others if passage not in close]
    folded = tag(
        "details", tag("summary", t("chat_page.weaker_passages", count=len(weak)), css="fn-quiet"), *weak, css="fn-weak"
    )
    cards = (_card(passage, citations.get(passage.passage_id, []), exchange_id) for passage in [*cited, *close])
    return joined([*cards, folded if weak else ""])


def choices_html(passages: Sequence[Passage], exchange_id: int) -> Html:
    """Renders passages for a person to pick the right one from."""
    label = t("every_page.right_source")
    return joined(
        _card(
            passage, [], exchange_id, button("correct", exchange_id, label, detail=passage.passage_id, css="fn-button")
        )
        for passage in passages
        if not passage.is_result
    )


def _card(passage: Passage, citations: list[Citation], exchange_id: int, foot: str = "") -> Html:
    name = button("cite", exchange_id, passage.source, detail=passage.passage_id, css="fn-link fn-name")
    facts = [
        t("answers.page", page=passage.page) if passage.page else "",
        "OCR" if passage.by_ocr else "",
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
        foot,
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
