"""The box for a question and its files."""

import streamlit as st

from pages.widgets import session
from pages.widgets.chat.outbox import Sent, outbox
from pages.widgets.phrases import t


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
    box = outbox()
    if not box.waiting:
        return None
    sent = box.waiting[0]
    # The list begins with a stamp, so that the names are counted against one question only.
    stamp, *names = attached if isinstance(attached, list) and attached else [None]
    if len(box.waiting) == 1 and stamp != box.counted:
        box.counted = stamp
        if len(names) > len(sent.files):
            arrived = {name for name, _ in sent.files}
            sent.lost = [str(name) for name in names if name not in arrived] or [str(names[-1])]
    return sent


def _keep() -> None:
    """Streamlit gives a question's files to the first run that reads the box, which may be a timer's, and only once."""
    waiting, typed = outbox().waiting, st.session_state["question"]
    sent = Sent(typed.text.strip(), [(file.name, file.getvalue()) for file in typed.files])
    if sent.files or not any(earlier.question == sent.question for earlier in waiting):
        waiting.append(sent)
