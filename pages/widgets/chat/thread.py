"""A conversation's questions and answers, and the answer that is being made."""

import streamlit as st

from pages.widgets import markup, session, status
from pages.widgets.answer_html import answer_html
from pages.widgets.clicks import button, download, part
from pages.widgets.markup import Html, joined, tag
from pages.widgets.phrases import localised, t
from rag_core.quoting.exports import with_sources
from rag_core.quoting.verdicts import text_to_check
from rag_core.schemas import Answer, Exchange
from rag_core.server import replies
from rag_core.server.replies import Reply
from rag_core.text.markdown import as_plain_text


def show(conversation_id: str, last: int, is_scoped: bool) -> list[Exchange]:
    """Shows the conversation's `last` exchanges, and returns them."""
    unsaved = replies.of(conversation_id)
    at_work = {exchange for exchange, reply in unsaved.items() if not reply.is_done.is_set()}
    exchanges = session.conversations().exchanges(conversation_id, last)
    approved = {case.id for case in session.cases().all()}
    for exchange in exchanges:
        reply = unsaved.get(exchange.exchange_id)
        question = _question(exchange)
        with st.container(key=f"exchange-{exchange.exchange_id}", gap=None):
            if reply and exchange.exchange_id in at_work and not exchange.answer:
                st.html(question)
                _show_progress(exchange, reply)
            else:
                outcome = _outcome(exchange, reply, str(exchange.exchange_id) in approved)
                offer = _offer_to_search_everything(exchange) if is_scoped and exchange is exchanges[-1] else ""
                st.html(joined([question, outcome, offer]))
                st.empty()  # takes the place of the progress, which would otherwise linger, faded
    return exchanges


def _question(exchange: Exchange) -> Html:
    """A text to check comes back whole in the answer, so here it is folded away."""
    if text := text_to_check(exchange.question):
        return tag("details", tag("summary", t("verifying.title")), tag("div", text, css="fn-text"), css="fn-question")
    return tag("div", exchange.question, css="fn-question fn-text")


def _offer_to_search_everything(exchange: Exchange) -> Html:
    if exchange.answer and exchange.answer.certainty in ("sure", None):
        return Html()
    return tag("div", button("everywhere", exchange.exchange_id, t("chat_page.search_everything"), css="fn-button"))


def _outcome(exchange: Exchange, reply: Reply | None, is_approved: bool) -> Html:
    if exchange.answer:
        return joined(
            [
                answer_html(exchange.answer, exchange.exchange_id),
                _actions(exchange.exchange_id, exchange.answer, is_approved),
            ]
        )
    if reply and reply.unsaved:
        return joined(
            [
                answer_html(reply.unsaved, None),
                markup.notice(t("chat_page.not_saved")),
            ]
        )
    is_fault = exchange.reply not in ("", replies.STOPPED)
    why = localised(exchange.reply) if is_fault else t("chat_page.stopped")
    return joined(
        [
            markup.notice(why, "error" if is_fault else "warning"),
            button("again", exchange.exchange_id, t("chat_page.ask_again")),
        ]
    )


def _actions(exchange_id: int, answer: Answer, is_approved: bool) -> Html:
    buttons = [button("copy", exchange_id, t("chat_page.copy"), detail=with_sources(answer, with_quotes=True))]
    if answer.checked_by and not answer.is_verification:
        buttons.append(button("copy", exchange_id, t("chat_page.copy_text"), detail=as_plain_text(answer.sentences)))
    if answer.citations or answer.checked_by:
        buttons.append(download("answer", str(exchange_id), "Word"))
    if answer.passages and not answer.is_verification:
        thumb = tag("span", css="fn-thumb")
        attributes = {"title": t("chat_page.keep_as_case"), "aria-pressed": str(is_approved).lower()}
        buttons.append(button("approve", exchange_id, thumb, t("chat_page.right"), **attributes))
        buttons.append(button("cite", exchange_id, t("every_page.passages")))
    buttons.append(button("inspect", exchange_id, t("chat_page.inspect")))
    return tag("div", *buttons, css="fn-row")


@st.fragment(run_every=0.3)
@part
def _show_progress(exchange: Exchange, reply: Reply) -> None:
    if reply.is_done.is_set() or reply.is_stopped.is_set():
        st.rerun()
    steps = [localised(step) for step in reply.steps]
    st.html(
        joined(
            [
                tag("ol", *(tag("li", step) for step in steps), css="fn-steps", role="status"),
                tag("div", reply.text, css="fn-text fn-unchecked"),
            ]
        )
    )
    if (progress := session.current().progress) and progress.stage in ("downloading", "reading"):
        status.show_progress(progress)
    if st.button(
        t("chat_page.stop"), icon=":material/stop_circle:", type="tertiary", key=f"stop-{exchange.exchange_id}"
    ):
        replies.stop(session.current(), session.visitor().name, exchange.conversation_id, exchange.exchange_id)
        st.rerun()
