"""The panel beside the conversation. It also takes the page's clicks, so that most rerun only this."""

from typing import NamedTuple

import streamlit as st

from pages.widgets import markup, session
from pages.widgets.chat import computation, conversation_list, opened_passage, source_list
from pages.widgets.chat.asking import ask
from pages.widgets.chat.outbox import Sent
from pages.widgets.clicks import Click, button, part
from pages.widgets.markup import joined, tag
from pages.widgets.passage_html import choices_html, passages_html
from pages.widgets.phrases import t
from pages.widgets.review import setup
from rag_core.schemas import Answer, Citation, Conversation, Exchange, Passage, Scope
from rag_core.server import replies

PAGE_OF_EXCHANGES = 12


class LookingAt(NamedTuple):
    exchange: int
    opened: str = ""
    """A citation's number, or a passage's id."""
    page: int | None = None
    is_picking: bool = False
    """Whether the answer was marked wrong, and the right passage is being chosen."""


@st.fragment
@part
def show(conversation: Conversation | None, latest: int | None) -> None:
    if click := source_list.listen(conversation):
        _act(click, conversation)
    source_list.show(conversation)
    with st.container(height=640, border=False, key="passages"):
        _show_evidence(conversation, latest)


def _show_evidence(conversation: Conversation | None, latest: int | None) -> None:
    looking: LookingAt = st.session_state.get("looking_at") or LookingAt(latest or 0)
    exchange = session.conversations().exchange(looking.exchange)
    answer = exchange.answer if exchange else None
    places: dict[str, Citation | Passage] = {}
    if answer:
        places |= {passage.passage_id: passage for passage in answer.passages}
        places |= {str(citation.n): citation for citation in answer.citations}
    if answer and looking.opened in places:
        opened_passage.show(looking.exchange, answer, places[looking.opened], looking.page)
    elif answer and looking.is_picking:
        _show_picker(looking.exchange, answer, conversation_list.scope_of(conversation))
    elif exchange and answer and answer.passages:
        if answer.computation:
            computation.show(exchange, answer.computation)
        st.subheader(t("answers.closest_passages") if answer.refused else t("every_page.passages"), anchor=False)
        st.html(passages_html(answer, looking.exchange))
    else:
        st.subheader(t("every_page.passages"), anchor=False)
        st.caption(t("chat_page.panel_hint"))


def _show_picker(exchange_id: int, answer: Answer, scope: Scope) -> None:
    markup.show_notice(t("chat_page.pick_the_right_one"))
    hint = t("chat_page.find_a_passage")
    words = st.text_input(hint, placeholder=hint, icon=":material/search:", label_visibility="collapsed", key="pick")
    passages = session.current().assistant.search(words, **scope.within()) if words.strip() else answer.passages
    none_is_right = button("unanswerable", exchange_id, t("chat_page.none_is_right"), css="fn-button")
    choices = tag(
        "div",
        "" if answer.refused else none_is_right,
        button("cite", exchange_id, t("chat_page.cancel")),
        css="fn-row fn-choices",
    )
    st.html(joined([choices, choices_html(passages, exchange_id)]))


def _act(click: Click, conversation: Conversation | None) -> None:
    if click.action == "cite":
        st.session_state["looking_at"] = LookingAt(click.on, click.detail)
    elif click.action == "wrong":
        st.session_state["looking_at"] = LookingAt(click.on, is_picking=True)
    elif click.action == "edit":
        st.session_state["editing"] = click.on
        st.rerun()
    elif click.action == "ask" and click.detail.strip():
        ask(conversation, conversation_list.scope_of(conversation), Sent(click.detail))
        st.rerun()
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
        _act_on(exchange, click, conversation.model_copy(update={"scope": conversation_list.scope_of(conversation)}))


def _act_on(exchange: Exchange, click: Click, conversation: Conversation) -> None:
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
    elif click.action == "approve" and any(
        case.id == str(click.on) and not case.is_correction for case in session.cases().all()
    ):
        session.cases().delete(str(click.on))
        st.toast(t("chat_page.case_dropped"))
    elif click.action in ("approve", "correct", "unanswerable") and exchange.answer:
        evidence = session.current().library.evidence(click.detail)
        if evidence or click.action != "correct":
            keep_as_case(exchange, evidence.passage if evidence else None, is_wrong=click.action != "approve")
            if click.action != "approve":
                st.session_state["looking_at"] = LookingAt(click.on, click.detail)
            st.rerun()


def keep_as_case(exchange: Exchange, right_source: Passage | None, *, is_wrong: bool = True) -> None:
    from rag_core.evaluation import case_from  # it brings the whole workflow with it

    saved = session.conversations()
    if conversation := saved.get(exchange.conversation_id):
        earlier = saved.history(exchange.conversation_id, exchange.exchange_id)
        session.cases().put(case_from(exchange, earlier, conversation.scope, right_source, is_wrong=is_wrong))
        st.toast(t("chat_page.case_kept"))
