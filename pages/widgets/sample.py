"""The sample library, offered on a first visit."""

import streamlit as st

from pages.widgets.phrases import t
from pages.widgets.session import ASSETS, current

COLLECTION = "sample"
QUESTIONS = ("chat_page.sample_1", "chat_page.sample_2", "chat_page.sample_3")


def offer() -> None:
    if not current().library.access.may_add_to(COLLECTION):
        return
    if st.button(t("every_page.load_samples"), type="primary", icon=":material/auto_stories:"):
        with st.spinner(t("every_page.reading_the_samples")):
            files = [(path.name, path.read_bytes()) for path in sorted((ASSETS / "sample").iterdir())]
            current().library.add_uploads(files, collection=COLLECTION, quick=True)
        current().wake()
        st.rerun()
