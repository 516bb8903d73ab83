"""The entry script: it runs before every page."""

import streamlit as st

from pages.widgets import markup, services, status
from rag_core.errors import FootnoteError

st.set_page_config(page_title="Footnote", page_icon=str(services.ASSETS / "icon.svg"), layout="wide")
st.logo(str(services.ASSETS / "logo.svg"), icon_image=str(services.ASSETS / "icon.svg"), size="large")
st.html(services.ASSETS / "styles.css")

page = st.navigation(
    [
        st.Page("chat.py", title="Chat", icon=":material/forum:", default=True),
        st.Page("documents.py", title="Documents", icon=":material/description:"),
        st.Page("inspector.py", title="Inspector", icon=":material/troubleshoot:"),
        st.Page("settings.py", title="Settings", icon=":material/settings:"),
    ]
)
try:
    with st.sidebar:
        status.show(services.current())
    page.run()
except FootnoteError as error:
    markup.show_notice(str(error), "error")
