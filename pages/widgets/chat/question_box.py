"""The box for a question and its files."""

from typing import NamedTuple

import streamlit as st

from pages.widgets import session
from pages.widgets.phrases import t


class Sent(NamedTuple):
    question: str
    files: list[tuple[str, bytes]]
    lost: list[str]
    """The files that the browser had attached, but that did not arrive."""


def show() -> Sent | None:
    """Shows the box. Its script holds a question back until its files have arrived, and says which there were."""
    script = st.components.v2.component(
        "footnote_question_box", js=(session.ASSETS / "question_box.js").read_text("utf-8")
    )
    with st.container(key="question-script"):
        attached = script(key="waits", on_attached_change=lambda: None).get("attached")
    largest = session.current().library.settings.max_file_mb
    hint = t("chat_page.question_box")
    st.chat_input(hint, key="question", accept_file="multiple", max_upload_size=largest, on_submit=_keep)
    sent: Sent | None = st.session_state.pop("sent", None)
    if sent is None:
        return None
    # The list begins with a stamp, so that the names are counted against one question only.
    stamp, *names = attached if isinstance(attached, list) and attached else [None]
    if stamp != st.session_state.get("attached_stamp") and len(names) > len(sent.files):
        arrived = {name for name, _ in sent.files}
        sent = sent._replace(lost=[str(name) for name in names if name not in arrived] or [str(names[-1])])
    st.session_state["attached_stamp"] = stamp
    return sent if sent.question or sent.files or sent.lost else None


def _keep() -> None:
    """Streamlit gives a question's files to the first run that reads the box, which may be a timer's, and only once."""
    typed = st.session_state["question"]
    earlier: Sent | None = st.session_state.get("sent")
    files = [*(earlier.files if earlier else []), *((file.name, file.getvalue()) for file in typed.files)]
    st.session_state["sent"] = Sent(typed.text.strip(), files, [])
