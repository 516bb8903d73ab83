"""Keeps the visitor on the page that they were sent to.

After `st.switch_page`, a fragment's timer may fire before the browser has heard of the new page. Its request names the
old page, and Streamlit then clears the screen and runs only that fragment, which would leave the page blank.
"""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx


def note(page: "st.Page") -> None:
    """Records the page that a whole run shows."""
    st.session_state["place"] = _page_of_this_run(), page, st.query_params.to_dict()


def restore() -> None:
    """Shows the recorded page again, if this run of a fragment was asked for by another."""
    shown, page, query = st.session_state["place"]
    if _page_of_this_run() != shown:
        st.switch_page(page, query_params=query)


def _page_of_this_run() -> str:
    run = get_script_run_ctx()
    return run.page_script_hash if run else ""
