"""A page of a PDF or a picture, as it looks."""

from base64 import b64encode

from pages.widgets.markup import Html, tag
from pages.widgets.phrases import t
from rag_core.schemas import PageImage


def page_html(image: PageImage, page: int) -> Html:
    boxes = (
        tag(
            "span",
            css="fn-hit",
            style=f"left:{left:.2%};top:{top:.2%};width:{right - left:.2%};height:{bottom - top:.2%}",
        )
        for left, top, right, bottom in image.boxes
    )
    picture = Html(
        f'<img alt="{t("chat_page.page")} {page}" src="data:image/jpeg;base64,{b64encode(image.jpeg).decode()}">'
    )
    return tag("div", tag("div", picture, *boxes, css="fn-page"), css="fn-scroll", tabindex="0")
