"""Adding a web page or a site, and fetching a page again."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from pages.widgets import session, status
from pages.widgets.phrases import t
from rag_core.library.web.pages import MOST_PAGES, USUAL_PAGES
from rag_core.schemas import AddResult, Document, Progress
from rag_core.server import erasures


def show_form(destination: dict[str, Any]) -> None:
    with st.form("web", border=False):
        address = st.text_input(t("web.address_hint"), placeholder="https://", key="address").strip()
        with st.container(horizontal=True, vertical_alignment="center"):
            is_sent = st.form_submit_button(t("web.fetch"), type="primary")
            site = st.checkbox(t("web.whole_site"))
            limit = st.number_input(t("web.most_pages"), 1, MOST_PAGES, USUAL_PAGES, width=160)
    if is_sent and address:
        erasures.finish(session.visitor().name)
        whole = address if "://" in address else f"https://{address}"
        _fetch(partial(session.current().library.add_address, whole, site=site, limit=limit, **destination))


def offer_to_fetch_again(document: Document) -> None:
    if document.address and st.button(t("web.fetch_again"), icon=":material/download:"):
        _fetch(partial(session.current().library.fetch_again, document.document_id))
        st.query_params.clear()
        st.rerun()


def _fetch(add: Callable[..., list[AddResult]]) -> None:
    line = st.empty()

    def show(progress: Progress) -> None:
        with line:
            status.show_progress(progress)

    results = add(quick=True, on_progress=show)
    line.empty()
    session.current().wake()
    counts: Counter[str] = Counter(result.status for result in results)
    done = {name: counts[name] for name in ("added", "replaced", "unchanged")}
    outcomes = [(t("web.outcome", **done), "success")] if any(done.values()) else []
    for result in (result for result in results if result.cause):
        key, tone = ("library.not_added", "error") if result.status == "failed" else ("commands.skipped", "warning")
        outcomes.append((t(key, source=result.source, cause=result.cause), tone))
    st.session_state["outcomes"] = outcomes
