"""The sample library, offered on a first visit."""

import streamlit as st

from pages.widgets.services import ASSETS, Services

COLLECTION = "sample"
QUESTIONS = ("How many days of leave do I get?", "What does error E-204 mean?", "보증금은 언제 돌려받나요?")


def offer(services: Services) -> None:
    if st.button("Load the sample library", type="primary", icon=":material/auto_stories:"):
        with st.spinner("Reading the samples…"):
            files = [(path.name, path.read_bytes()) for path in sorted((ASSETS / "sample").iterdir())]
            services.library.add_uploads(files, collection=COLLECTION, quick=True)
        services.background.wake()
        st.rerun()
