"""The panel beside the conversation. It also takes the page's clicks, so that most rerun only this."""

from typing import NamedTuple

import streamlit as st

from pages.widgets import clicks, evidence, history, services
from pages.widgets.clicks import Click, part
from pages.widgets.passages import passages_html
from pages.widgets.words import t
from rag_core.schemas import Citation, Conversation, Exchange, Passage
from rag_core.serving import replies

PAGE_OF_EXCHANGES = 12


class LookingAt(NamedTuple):
    exchange: int
    opened: str = ""
    """A citation's number, or a passage's id."""
    page: int | None = None


@st.fragment
@part
def show(conversation: Conversation | None, latest: int | None) -> None:
    if click := clicks.listen():
        _act(click, conversation)
    looking: LookingAt = st.session_state.get("looking_at") or LookingAt(latest or 0)
    exchange = services.conversations().exchange(looking.exchange)
    answer = exchange.answer if exchange else None
    places: dict[str, Citation | Passage] = {}
    if answer:
        places = {each.passage_id: each for each in answer.passages} | {str(each.n): each for each in answer.citations}
    if looking.opened in places:
        evidence.show(looking.exchange, places[looking.opened], looking.page)
    elif answer and answer.passages:
        st.subheader(
            t("Closest passages", "가장 가까운 구절") if answer.refused else t("Passages", "구절"), anchor=False
        )
        st.html(passages_html(answer, looking.exchange))
    else:
        st.subheader(t("Passages", "구절"), anchor=False)
        st.caption(
            t(
                "The passages behind an answer appear here. Click a citation to see it on its page.",
                "답변의 근거 구절이 여기에 나타납니다. 인용 번호를 누르면 원문 위치가 열립니다.",
            )
        )


def _act(click: Click, conversation: Conversation | None) -> None:
    if click.action == "cite":
        st.session_state["looking_at"] = LookingAt(click.on, click.detail)
    elif click.action == "page" and "looking_at" in st.session_state and click.detail.isdecimal():
        st.session_state["looking_at"] = st.session_state["looking_at"]._replace(page=int(click.detail))
    elif click.action == "inspect":
        st.switch_page("inspector.py", query_params={"e": str(click.on)})
    elif click.action == "open":
        history.go_to(click.detail)
        st.rerun()
    elif click.action == "earlier":
        st.session_state["shown"] = st.session_state.get("shown", PAGE_OF_EXCHANGES) + 2 * PAGE_OF_EXCHANGES
        st.rerun()
    elif conversation and (exchange := services.conversations().exchange(click.on)):
        if click.action == "again" and not exchange.answer:
            replies.start(services.current(), services.visitor().name, conversation, exchange.question, again=click.on)
            st.rerun()
        elif click.action == "approve" and any(case.id == str(click.on) for case in services.cases().all()):
            services.cases().delete(str(click.on))
            st.toast(t("It is no longer a test case.", "테스트 케이스에서 뺐습니다."))
        elif click.action in ("approve", "correct") and exchange.answer:
            found = services.current().library.evidence(click.detail)
            keep_as_case(exchange, found.passage if found else None)


def keep_as_case(exchange: Exchange, right_source: Passage | None) -> None:
    from rag_core.evaluation import case_from  # it brings the whole workflow with it

    saved = services.conversations()
    if conversation := saved.get(exchange.conversation_id):
        earlier = saved.history(exchange.conversation_id, exchange.exchange_id)
        services.cases().put(case_from(exchange, earlier, conversation.scope, right_source))
        st.toast(
            t(
                "Kept as a test case. Run the cases in the Inspector.",
                "테스트 케이스로 저장했습니다. 분석 페이지에서 실행할 수 있습니다.",
            )
        )
