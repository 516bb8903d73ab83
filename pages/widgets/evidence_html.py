"""A quote where it stands: on the picture of its page, or in the text around it."""

from base64 import b64encode

from pages.widgets import markup, session
from pages.widgets.markup import Html, joined, tag
from pages.widgets.passage_html import passage_text
from pages.widgets.phrases import localised, t
from rag_core.errors import FootnoteError
from rag_core.schemas import PageImage, PassageInContext


def evidence_html(evidence: PassageInContext, quote: str, spans: list[tuple[int, int]], page: int) -> Html:
    return _page(evidence, quote, page) if evidence.pages else _surroundings(evidence, spans)


def _page(evidence: PassageInContext, quote: str, page: int) -> Html:
    passage = evidence.passage
    try:
        image = session.current().library.page_image(passage.passage_id, page, quote)
    except FootnoteError as error:
        return joined([markup.notice(localised(error)), _surroundings(evidence, [])])
    is_lost = not image.boxes and page == passage.page
    lost = markup.notice(t("chat_page.quote_not_placed", quote=quote)) if is_lost else ""
    as_text = tag("details", tag("summary", t("chat_page.as_text"), css="fn-quiet"), passage_text(passage.text, []))
    return joined([lost, page_html(image, page), as_text])


def _surroundings(evidence: PassageInContext, spans: list[tuple[int, int]]) -> Html:
    pieces: list[Html] = []
    heading = None
    for passage in [*evidence.before, evidence.passage, *evidence.after]:
        if passage.heading != heading:
            pieces.append(tag("div", passage.heading.rpartition(" > ")[2], css="fn-name"))
        heading = passage.heading
        if passage is evidence.passage:
            pieces.append(tag("div", passage_text(passage.text, spans or [(0, len(passage.text))])))
        else:
            pieces.append(tag("div", passage_text(passage.text, []), css="fn-around"))
    return tag("div", *pieces, css="fn-sheet")


def page_html(image: PageImage, page: int) -> Html:
    places = [("fn-figure", image.figure)] if image.figure else []
    places += [("fn-hit", box) for box in image.boxes]
    boxes = (
        tag("span", css=css, style=f"left:{left:.2%};top:{top:.2%};width:{right - left:.2%};height:{bottom - top:.2%}")
        for css, (left, top, right, bottom) in places
    )
    picture = Html(
        f'<img alt="{t("chat_page.page")} {page}" src="data:image/jpeg;base64,{b64encode(image.jpeg).decode()}">'
    )
    return tag("div", tag("div", picture, *boxes, css="fn-page"), css="fn-scroll", tabindex="0")
