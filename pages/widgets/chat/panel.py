"""The panel beside the conversation. It also takes the page's clicks, so that most rerun only this."""

from typing import NamedTuple

import streamlit as st

from pages.widgets import clicks, session
from pages.widgets.chat import computation, conversation_list, opened_passage
from pages.widgets.clicks import Click, part
from pages.widgets.passage_html import passages_html
from pages.widgets.phrases import t
from pages.widgets.review import setup
from rag_core.schemas import Citation, Conversation, Exchange, Passage, Scope
from rag_core.server import replies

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
    exchange = session.conversations().exchange(looking.exchange)
    answer = exchange.answer if exchange else None
    places: dict[str, Citation | Passage] = {}
    if answer:
        places |= {passage.passage_id: passage for passage in answer.passages}
        places |= {str(citation.n): citation for citation in answer.citations}
    if answer and looking.opened in places:
        opened_passage.show(looking.exchange, answer, places[looking.opened], looking.page)
    elif exchange and answer and answer.passages:
        if answer.computation:
            computation.show(exchange, answer.computation)
        st.subheader(t("answers.closest_passages") if answer.refused else t("every_page.passages"), anchor=False)
        st.html(passages_html(answer, looking.exchange))
    else:
        st.subheader(t("every_page.passages"), anchor=False)
        st.caption(t("chat_page.panel_hint"))


def _act(click: Click, conversation: Conversation | None) -> None:
    if click.action == "cite":
        st.session_state["looking_at"] = LookingAt(click.on, click.detail)
    elif click.action == "page" and "looking_at" in st.session_state and click.detail.isdecimal():
        st.session_state["looking_at"] = st.session_state["looking_at"]._replace(page=int(click.detail))
    elif click.action == "inspect":
        st.switch_page("inspector.py", query_params={"e": str(click.on)})
    elif click.action == "open":
        conversation_list.go_to(click.detail)
        st.rerun()
    elif click.action == "earlier":
        st.session_state["shown"] = st.session_state.get("shown", PAGE_OF_EXCHANGES) + 2 * PAGE_OF_EXCHANGES
        st.rerun()
    elif conversation and (exchange := session.conversations().exchange(click.on)):
        if click.action == "again" and not exchange.answer:
            replies.start(session.current(), session.visitor().name, conversation, exchange.question, again=click.on)
            st.rerun()
        elif click.action == "choose" and exchange.answer and click.detail in exchange.answer.choices:
            replies.start(session.current(), session.visitor().name, conversation, click.detail)
            st.session_state.pop("looking_at", None)
            st.rerun()
        elif click.action == "review" and exchange.answer and (surveyed := exchange.answer.surveyed):
            review_id = setup.start([surveyed.question], surveyed.documents, exchange.question)
            st.switch_page("review.py", query_params={"r": review_id})
        elif click.action == "everywhere":
            session.conversations().set_scope(conversation.conversation_id, Scope())
            unscoped = conversation.model_copy(update={"scope": Scope()})
            replies.start(session.current(), session.visitor().name, unscoped, exchange.question)
            st.session_state.pop("looking_at", None)
            st.rerun()
        elif click.action == "approve" and any(case.id == str(click.on) for case in session.cases().all()):
            session.cases().delete(str(click.on))
            st.toast(t("chat_page.case_dropped"))
        elif click.action in ("approve", "correct") and exchange.answer:
            evidence = session.current().library.evidence(click.detail)
            keep_as_case(exchange, evidence.passage if evidence else None)


def keep_as_case(exchange: Exchange, right_source: Passage | None) -> None:
    from rag_core.evaluation import case_from  # it brings the whole workflow with it

    saved = session.conversations()
    if conversation := saved.get(exchange.conversation_id):
        earlier = saved.history(exchange.conversation_id, exchange.exchange_id)
        session.cases().put(case_from(exchange, earlier, conversation.scope, right_source))
        st.toast(t("chat_page.case_kept"))
