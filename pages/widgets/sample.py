"""The sample library, offered on a first visit."""

import streamlit as st

from pages.widgets.services import ASSETS, current
from pages.widgets.words import t

COLLECTION = "sample"
QUESTIONS = ("How many days of leave do I get?", "What does error E-204 mean?", "보증금은 언제 돌려받나요?")


def offer() -> None:
    if current().rights.may_write(COLLECTION) and st.button(
        t("Load the sample library", "예제 문서 불러오기"), type="primary", icon=":material/auto_stories:"
    ):
        with st.spinner(t("Reading the samples…", "예제를 읽는 중…")):
            files = [(path.name, path.read_bytes()) for path in sorted((ASSETS / "sample").iterdir())]
            current().library.add_uploads(files, collection=COLLECTION, quick=True)
        current().wake()
        st.rerun()
