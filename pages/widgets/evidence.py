"""One passage opened beside the answer: its page with the quote highlighted, or the text around it."""

from base64 import b64encode

import streamlit as st

from pages.widgets import markup, services
from pages.widgets.clicks import button, download
from pages.widgets.markup import Html, joined, tag
from pages.widgets.passages import passage_text
from pages.widgets.words import t
from rag_core.errors import FootnoteError
from rag_core.schemas import Citation, Evidence, Passage


def show(exchange_id: int, opened: Citation | Passage, page: int | None) -> None:
    library, quote = services.current().library, opened.quote if isinstance(opened, Citation) else opened.text
    evidence = library.evidence(opened.passage_id)
    page = page or opened.page or 1
    with st.container(key="evidence-head", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.html(button("cite", exchange_id, "← ", t("All passages", "모든 구절")))
            if evidence:
                st.html(download("passage", opened.passage_id, t("Original", "원본")), width="content")
        st.html(
            joined([_title(opened), _pager(exchange_id, page, evidence.pages) if evidence and evidence.pages else ""])
        )
    if evidence is None:
        gone = t(
            "This document was removed, or replaced. Only the answer's own copy is left.",
            "문서가 삭제되었거나 바뀌어 답변에 남은 내용만 보여 드립니다.",
        )
        st.html(joined([markup.notice(gone), tag("div", tag("mark", quote), css="fn-text fn-evidence")]))
        return
    replaced = t(
        "This is the version that was cited. The document has been replaced since.",
        "인용 당시의 내용입니다. 그 뒤에 문서가 바뀌었습니다.",
    )
    picture = _page(evidence, quote, page) if evidence.pages else ""
    body = picture or _surroundings(evidence, [opened.span] if isinstance(opened, Citation) else [])
    wrong = button(
        "correct",
        exchange_id,
        t("This is the right source: keep it as a test case", "이 구절이 정답 출처입니다(테스트 케이스로 저장)"),
        detail=opened.passage_id,
    )
    view = {"data-of": f"{opened.passage_id} {page} {hash(quote)}"}
    st.html(tag("div", markup.notice(replaced) if evidence.is_replaced else "", body, wrong, css="fn-evidence", **view))


def _title(opened: Citation | Passage) -> Html:
    number = tag("span", opened.n, css="fn-marker") if isinstance(opened, Citation) else ""
    place = opened.place.removeprefix(opened.source).removeprefix(", ")
    return joined([tag("div", number, opened.source, css="fn-name fn-of"), tag("div", place, css="fn-quiet")])


def _pager(exchange_id: int, page: int, pages: int) -> Html:
    def to(other: int, label: str) -> Html:
        return button("page", exchange_id, label, detail=other, disabled="" if 1 <= other <= pages else "disabled")

    where = tag("span", t(f"Page {page} of {pages}", f"{pages}쪽 중 {page}쪽"), css="fn-quiet")
    return tag(
        "div",
        to(page - 1, t("‹ Previous page", "‹ 이전 쪽")),
        where,
        to(page + 1, t("Next page ›", "다음 쪽 ›")),
        css="fn-row fn-pager",
    )


def _page(evidence: Evidence, quote: str, page: int) -> Html:
    passage = evidence.passage
    try:
        image = services.current().library.page_image(passage.passage_id, page, quote)
    except FootnoteError as error:
        return joined([markup.notice(str(error)), _surroundings(evidence, [])])
    boxes = (
        tag(
            "span",
            css="fn-hit",
            style=f"left:{left:.2%};top:{top:.2%};width:{right - left:.2%};height:{bottom - top:.2%}",
        )
        for left, top, right, bottom in image.boxes
    )
    picture = Html(
        f'<img alt="{t("Page", "쪽")} {page}" src="data:image/jpeg;base64,{b64encode(image.jpeg).decode()}">'
    )
    is_lost = not image.boxes and page == passage.page
    lost = (
        markup.notice(
            t(f"The quote could not be placed on the page: {quote}", f"쪽에서 인용 위치를 찾지 못했습니다: {quote}")
        )
        if is_lost
        else ""
    )
    as_text = tag(
        "details", tag("summary", t("As text", "텍스트로 보기"), css="fn-quiet"), passage_text(passage.text, [])
    )
    return joined([lost, tag("div", tag("div", picture, *boxes, css="fn-page"), css="fn-scroll"), as_text])


def _surroundings(evidence: Evidence, spans: list[tuple[int, int]]) -> Html:
    pieces: list[Html] = []
    heading = None
    for passage in [*evidence.before, evidence.passage, *evidence.after]:
        if passage.heading != heading:
            pieces.append(tag("div", passage.heading.rpartition(" > ")[2], css="fn-name"))
        is_it, heading = passage is evidence.passage, passage.heading
        pieces.append(
            tag(
                "div",
                passage_text(passage.text, (spans or [(0, len(passage.text))]) * is_it),
                css="" if is_it else "fn-around",
            )
        )
    return tag("div", *pieces, css="fn-sheet")
