"""Chat: the conversation on the left, and the passages behind the selected answer on the right."""

import time

import streamlit as st

from pages.widgets import conversation, markup, privacy, sample, scope, services, status
from pages.widgets.answers import answer_html
from pages.widgets.conversation import Conversation
from pages.widgets.passages import passages_html
from pages.widgets.services import Services
from rag_core.errors import FootnoteError

STEPS = {
    "classify": "Reading the question…",
    "search": "Searching…",
    "rephrase": "Trying other words…",
    "read_through": "Reading the document…",
    "go_through": "Going through each document…",
    "summarise": "Summarising…",
    "quote": "Choosing the quotes…",
    "write": "Writing. Not checked yet…",
    "guard": "Checking each sentence…",
}
YOU, FOOTNOTE = ":material/person:", str(services.ASSETS / "icon.svg")


def welcome(shared: Services) -> None:
    st.title("Ask your documents, and see where the answer came from")
    st.write(
        "Footnote answers in English or Korean from your PDF, Word, Markdown and text files. "
        "Every sentence cites its passage, and when the documents don't say, neither does Footnote."
    )
    with st.container(horizontal=True):
        sample.offer(shared)
        if st.button("Add your own documents", icon=":material/upload_file:"):
            st.switch_page("documents.py")


def show_exchanges(chat: Conversation) -> None:
    for index, (question, answer) in enumerate(chat.exchanges):
        with st.chat_message("user", avatar=YOU):
            markup.show_text(question)
        with st.chat_message("assistant", avatar=FOOTNOTE):
            st.html(answer_html(answer, linked=index == chat.selected))
            if index != chat.selected and answer.passages:
                st.button(
                    "Show its passages", key=f"show-{index}", type="tertiary", on_click=chat.select, args=(index,)
                )


def suggest(chat: Conversation, has_samples: bool) -> None:
    st.subheader("What would you like to know?", anchor=False)
    st.caption("Ask a question in English or Korean, or ask for a summary of a document.")
    for question in sample.QUESTIONS if has_samples else ():
        st.button(question, on_click=chat.ask, args=(question,))


def answer_pending(
    chat: Conversation, question: str, shared: Services, within: tuple[str | None, list[str] | None]
) -> None:
    with st.chat_message("user", avatar=YOU):
        markup.show_text(question)
    with st.chat_message("assistant", avatar=FOOTNOTE):
        working, draft, text = st.empty(), st.empty(), ""
        while (
            (progress := shared.background.progress)
            and progress.stage == "downloading"
            and progress.done < progress.total
        ):
            with working:
                status.show_progress(progress)
            time.sleep(0.5)
        working.caption("Loading the models…")
        try:
            shared.assistant.warm_up()
            for event in shared.assistant.stream(question, chat.history(), collection=within[0], documents=within[1]):
                if event.answer:
                    chat.record(question, event.answer)
                elif event.text or event.step in STEPS:
                    text = text + (event.text or "") if event.step in (None, "guard") else ""
                    working.caption(STEPS[event.step or "write"])
                    draft.html(markup.tag("div", text, css="fn-text fn-unchecked"))
        except FootnoteError as error:
            chat.pending = None
            working.html(markup.notice(str(error), "error"))
            return
    st.rerun()


def show_passages(chat: Conversation) -> None:
    answer = chat.exchanges[chat.selected][1] if chat.exchanges else None
    st.subheader("Closest passages" if answer and answer.refused and answer.passages else "Passages", anchor=False)
    if answer and answer.passages:
        st.html(passages_html(answer))
    else:
        st.caption("The passages behind an answer appear here, with the quoted text highlighted.")


def main() -> None:
    shared, chat = services.current(), conversation.current()
    documents = shared.library.documents()
    if not documents and not chat.exchanges:
        welcome(shared)
        return
    with st.sidebar:
        st.button("New conversation", icon=":material/add:", width="stretch", on_click=conversation.start_anew)
        within = scope.choose(documents)
        markup.show_text(privacy.in_brief(shared.library.settings), "fn-quiet")
    left, right = st.columns([11, 9], gap="large")
    with right, st.container(height=640, border=False, key="passages"):
        show_passages(chat)
    thread = left.container(height=560, border=False, key="conversation", autoscroll=True)
    if question := left.chat_input("Ask about your documents", submit_mode="disable"):
        chat.ask(question)
    with thread:
        show_exchanges(chat)
        if chat.pending is not None:
            answer_pending(chat, chat.pending, shared, within)
        elif not chat.exchanges:
            suggest(chat, any(document.collection == sample.COLLECTION for document in documents))


main()
