"""On the Settings page: finds a model server on this machine, and fills the fields in from it."""

from functools import partial

import streamlit as st

from pages.widgets import markup
from pages.widgets.fields import Fields
from pages.widgets.phrases import localised, t
from rag_core.errors import ChatError
from rag_core.models.backends.local_servers import LocalServer, look_for, pull
from rag_core.settings import Settings

_SERVERS_KEY = "local_servers"


def show(fields: Fields, settings: Settings) -> None:
    """Shows the finder. It stands above the fields, so that a model which has just arrived can be put in them."""
    look = partial(look_for, settings.local_servers.replace(",", " ").split())
    if st.button(t("settings_page.look"), icon=":material/search:"):
        st.session_state[_SERVERS_KEY] = look()
    if st.session_state.get(_SERVERS_KEY) == []:
        markup.show_notice(t("settings_page.none_found"))
    for n, server in enumerate(st.session_state.get(_SERVERS_KEY, [])):
        with st.container(border=True):
            st.text(server.name if server.models else t("settings_page.no_models", name=server.name))
            if server.models:
                with st.container(horizontal=True, vertical_alignment="bottom"):
                    model = st.selectbox(t("settings_page.its_models"), server.models, key=f"found-{n}")
                    if st.button(t("settings_page.use_this"), key=f"use-{n}"):
                        _fill_in(fields, server, model)
            if server.provider == "ollama" and (pulled := _offer_pull(server, n)):
                st.session_state[_SERVERS_KEY] = look()
                _fill_in(fields, server, pulled)


def _offer_pull(server: LocalServer, n: int) -> str | None:
    """Shows the form that downloads a model into Ollama. Returns the model's name once it has arrived."""
    with st.form(f"pull-{n}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(t("settings_page.model_to_pull"), placeholder="gemma3:4b").strip()
        if not (st.form_submit_button(t("settings_page.pull")) and name):
            return None
    bar = st.progress(0.0, t("settings_page.pulling"))
    try:
        for share in pull(server.address, name):
            bar.progress(min(1.0, share), t("settings_page.pulling"))
    except ChatError as error:
        bar.empty()
        markup.show_notice(localised(error), "error")
        return None
    return name


def _fill_in(fields: Fields, server: LocalServer, model: str) -> None:
    chosen = {"provider": server.provider, f"{server.provider}-model": model, f"{server.provider}-url": server.address}
    fields.propose(chosen)
    st.rerun()
