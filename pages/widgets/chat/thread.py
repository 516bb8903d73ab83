"""A conversation's questions and answers, and the answer that is being made."""

import streamlit as st

from pages.widgets import markup, session, status
from pages.widgets.answer_html import answer_html
from pages.widgets.chat import opening, source_list
from pages.widgets.chat.asking import ask
from pages.widgets.chat.outbox import Sent
from pages.widgets.clicks import button, download, part
from pages.widgets.markup import Html, joined, tag
from pages.widgets.phrases import localised, t
from rag_core.messages import say
from rag_core.quoting.exports import with_sources
from rag_core.quoting.verdicts import text_to_check
from rag_core.schemas import Answer, Case, Conversation, Exchange, Job, Scope
from rag_core.server import replies
from rag_core.server.replies import Reply
from rag_core.text.markdown import as_plain_text

_SUMMARISE = (say("chat_page.summarise_this_document", "en"), say("chat_page.summarise_this_document", "ko"))


def show(conversation: Conversation, scope: Scope, last: int) -> list[Exchange]:
    """Shows the conversation's `last` exchanges, and returns them."""
    conversation_id = conversation.conversation_id
    unsaved = replies.of(conversation_id)
    at_work = {exchange for exchange, reply in unsaved.items() if not reply.is_done.is_set()}
    exchanges = session.conversations().exchanges(conversation_id, last)
    cases = {case.id: case for case in session.cases().all()}
    uploads = session.conversations().uploads(conversation_id)
    for exchange in exchanges:
        reply = unsaved.get(exchange.exchange_id)
        jobs = (
            session.current().library.uploads.jobs(uploads[exchange.exchange_id])
            if exchange.exchange_id in uploads
            else []
        )
        question = _question(exchange, jobs)
        with st.container(key=f"exchange-{exchange.exchange_id}", gap=None):
            if st.session_state.get("editing") == exchange.exchange_id:
                _show_editor(conversation, scope, exchange)
                question = Html()
            if reply and exchange.exchange_id in at_work and not exchange.answer:
                st.html(question or tag("div"))
                _show_progress(exchange, reply)
                continue
            outcome = _outcome(exchange, reply, cases.get(str(exchange.exchange_id)))
            is_last = exchange is exchanges[-1]
            offer = _offer_to_search_everything(exchange) if scope != Scope() and is_last else ""
            st.html(joined([question, outcome, offer]))
            if is_last and jobs and exchange.question in _SUMMARISE:
                added = [
                    document
                    for document in source_list.ticked_in(scope)
                    if document.document_id in {job.document_id for job in jobs}
                ]
                opening.show(scope, added)
            st.empty()  # takes the place of the progress, which would otherwise linger, faded
    return exchanges


def _question(exchange: Exchange, jobs: list[Job]) -> Html:
    """A text to check comes back whole in the answer, so here it is folded away."""
    if text := text_to_check(exchange.question):
        return tag("details", tag("summary", t("verifying.title")), tag("div", text, css="fn-text"), css="fn-question")
    files = tag("div", *(tag("span", job.source, css="fn-file") for job in jobs), css="fn-row") if jobs else ""
    bubble = tag("div", files, tag("div", exchange.question, css="fn-text"), css="fn-question")
    return tag("div", button("edit", exchange.exchange_id, t("chat_page.edit")), bubble, css="fn-asked")


def _show_editor(conversation: Conversation, scope: Scope, exchange: Exchange) -> None:
    with st.form(f"editor-{exchange.exchange_id}"):
        edited = st.text_area(t("chat_page.your_question"), exchange.question, height="content").strip()
        with st.container(horizontal=True):
            is_sent = st.form_submit_button(t("chat_page.ask_again"), type="primary")
            is_cancelled = st.form_submit_button(t("chat_page.cancel"))
    if is_sent and edited:
        ask(conversation, scope, Sent(edited), in_place_of=exchange.exchange_id)
    if is_sent or is_cancelled:
        st.session_state.pop("editing", None)
        st.rerun()


def _offer_to_search_everything(exchange: Exchange) -> Html:
    if exchange.answer and exchange.answer.certainty in ("sure", None):
        return Html()
    return tag("div", button("everywhere", exchange.exchange_id, t("chat_page.search_everything"), css="fn-button"))


def _outcome(exchange: Exchange, reply: Reply | None, case: Case | None) -> Html:
    if exchange.answer:
        return joined(
            [
                answer_html(exchange.answer, exchange.exchange_id),
                _correction(case),
                _actions(exchange.exchange_id, exchange.answer, case),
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


def _correction(case: Case | None) -> Html:
    if not (case and case.is_correction):
        return Html()
    if not case.evidence:
        return markup.notice(t("chat_page.marked_unanswerable"), "error")
    right = case.evidence[0]
    place = f"{right.source}, {t('answers.page', page=right.page)}" if right.page else right.source
    return markup.notice(t("chat_page.marked_wrong", place=place), "error")


def _actions(exchange_id: int, answer: Answer, case: Case | None) -> Html:
    is_approved = bool(case and not case.is_correction)
    buttons = [button("copy", exchange_id, t("chat_page.copy"), detail=with_sources(answer, with_quotes=True))]
    if answer.checked_by and not answer.is_verification:
        buttons.append(button("copy", exchange_id, t("chat_page.copy_text"), detail=as_plain_text(answer.sentences)))
    if answer.citations or answer.checked_by:
        buttons.append(download("answer", str(exchange_id), "Word"))
    if answer.passages and not answer.is_verification:
        thumb = tag("span", css="fn-thumb")
        attributes = {"title": t("chat_page.keep_as_case"), "aria-pressed": str(is_approved).lower()}
        buttons.append(button("approve", exchange_id, thumb, t("chat_page.right"), **attributes))
        buttons.append(button("wrong", exchange_id, tag("span", css="fn-thumb fn-down"), t("chat_page.wrong")))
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
