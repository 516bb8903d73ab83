"""The box for a question and its files."""

import streamlit as st
from streamlit.elements.widgets.chat import ChatInputValue

from pages.widgets import session
from pages.widgets.phrases import t


def show() -> ChatInputValue | None:
    """Shows the box. Its script holds a question back until the files that were attached to it have arrived."""
    script = st.components.v2.component(
        "footnote_question_box", js=(session.ASSETS / "question_box.js").read_text("utf-8")
    )
    with st.container(key="question-script"):
        script(key="waits")
    largest = session.current().library.settings.max_file_mb
    return st.chat_input(t("chat_page.question_box"), key="question", accept_file="multiple", max_upload_size=largest)
