"""The passages beside an answer, with the quoted text highlighted."""

from pages.widgets.answers import marker
from pages.widgets.markup import Html, joined, tag
from rag_core.schemas import Answer, Citation, Passage


def passages_html(answer: Answer) -> Html:
    """In the order that search ranked them."""
    return joined(
        _card(passage, [citation for citation in answer.citations if citation.passage_id == passage.passage_id])
        for passage in answer.passages
    )


def _card(passage: Passage, citations: list[Citation]) -> Html:
    name = tag("span", *map(marker, citations), passage.source, css="fn-name")
    facts = [
        f"p. {passage.page}" if passage.page else "",
        "" if passage.score is None else f"score {passage.score:.2f}",
    ]
    return tag(
        "article",
        tag("header", name, tag("span", " · ".join(filter(None, facts)), css="fn-quiet")),
        tag("div", passage.heading, css="fn-quiet"),
        tag("div", _highlighted(passage.text, [citation.span for citation in citations]), css="fn-text"),
        css="fn-passage fn-cited" if citations else "fn-passage",
        id=f"passage-{passage.passage_id}",
    )


def _highlighted(text: str, spans: list[tuple[int, int]]) -> Html:
    pieces: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if end > done:
            pieces += [text[done:start], tag("mark", text[max(start, done) : end])]
            done = end
    return joined([*pieces, text[done:]])
