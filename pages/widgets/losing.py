"""Why not this passage?"""

import streamlit as st

from pages.widgets import markup, services
from pages.widgets.clicks import part
from pages.widgets.markup import tag
from pages.widgets.panel import keep_as_case
from pages.widgets.passages import passage_text
from pages.widgets.words import language, t
from rag_core.schemas import Answer, Exchange

_STAGES = {
    "reading": ("Reading", "읽기"),
    "added_later": ("Added later", "나중에 추가됨"),
    "scope": ("Scope", "범위"),
    "routing": ("Classifying", "분류"),
    "search": ("Search", "검색"),
    "duplicate": ("Copies", "중복 제거"),
    "fusion": ("Fusion", "결합"),
    "rerank": ("Rerank", "재순위"),
    "decline": ("Declining", "거절"),
    "prompt": ("Prompt", "프롬프트"),
    "choice": ("Choice of quote", "인용 선택"),
    "cited": ("Cited", "인용됨"),
}


@st.fragment
@part
def show(exchange: Exchange, answer: Answer) -> None:
    wanted = st.text_input(
        t(
            "A phrase from the passage that you expected, or its id, such as p12",
            "기대한 구절의 일부 또는 p12 같은 구절 번호",
        ),
        key="wanted",
    )
    if not wanted.strip():
        return
    loss = services.current().assistant.why_not(answer, wanted, language=language())
    stages = (
        tag("li", t(*names), **{"aria-current": "step" * (stage == loss.stage)}) for stage, names in _STAGES.items()
    )
    st.html(tag("ol", *stages, css="fn-stages"))
    markup.show_notice(
        f"{t(*_STAGES[loss.stage])}: {loss.explanation}", "success" if loss.stage == "cited" else "warning"
    )
    if loss.passage:
        st.html(
            tag(
                "article",
                tag("div", f"{loss.passage.place} ({loss.passage.passage_id})", css="fn-name"),
                passage_text(loss.passage.text, []),
                css="fn-passage",
            )
        )
        if st.button(
            t("This is the right source: keep it as a test case", "이 구절이 정답 출처입니다(테스트 케이스로 저장)")
        ):
            keep_as_case(exchange, loss.passage)
