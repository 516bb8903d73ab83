"""Settings: the optional language model."""

from typing import Any

import streamlit as st

from pages.widgets import markup, privacy
from rag_core.answering.writing.connection import try_connection
from rag_core.errors import SettingsError
from rag_core.settings import PROVIDER_URLS, Settings, load_saved, overridden, save

PROVIDERS = {"none": "None: answer by quoting", "ollama": "Ollama", "openai": "OpenAI, or a compatible server"}


def choose_model(now: Settings, saved: dict[str, Any]) -> dict[str, Any]:
    provider = st.radio(
        "Language model", list(PROVIDERS), list(PROVIDERS).index(now.provider or "none"), PROVIDERS.__getitem__
    )
    if provider == "none":
        return {"llm": None, "llm_url": None, "llm_key": None}
    is_same = provider == now.provider
    model = st.text_input("Model", now.model_name if is_same else "", key=f"model-{provider}").strip()
    address = st.text_input(
        "Address", (now.llm_url or "") if is_same else "", placeholder=PROVIDER_URLS[provider], key=f"url-{provider}"
    )
    address = address.strip().rstrip("/")
    # A saved key never goes back to the browser, nor on to another server.
    is_same_server = str(saved.get("llm")).startswith(provider) and address == saved.get("llm_url", "")
    kept = saved.get("llm_key") if is_same_server else None
    key = st.text_input(
        "Key", type="password", placeholder="Saved. Leave empty to keep it." if kept else "If the server needs one"
    )
    return {"llm": f"{provider}:{model}", "llm_url": address or None, "llm_key": key or kept}


def choose_behaviour(now: Settings) -> dict[str, Any]:
    strict = st.toggle("Drop unsupported sentences instead of marking them", now.strict)
    general = st.toggle(
        "When the documents have no answer, add a short general one, labelled as such", now.general_answers
    )
    with st.expander("Prompt"):
        templates = ["inline", "sectioned"]
        template = st.selectbox("Template", templates, templates.index(now.prompt_template))
        prompt = st.text_area("System prompt", now.system_prompt or "", placeholder="Leave empty for Footnote's own")
    return {
        "strict": strict,
        "general_answers": general,
        "prompt_template": template,
        "system_prompt": prompt.strip() or None,
    }


def as_proposed(values: dict[str, Any], now: Settings) -> Settings:
    """The environment's key is tried only on the environment's own server."""
    proposed = Settings(**values)
    if values["llm_key"] is None and "llm_key" in overridden() and proposed.address == now.address:
        return proposed.model_copy(update={"llm_key": now.llm_key})
    return proposed


def main() -> None:
    now = Settings()
    st.title("Settings", anchor=False)
    st.caption("Footnote needs no language model. With one, answers are written out, and each sentence is checked.")
    values = choose_model(now, load_saved(now.data))
    values |= choose_behaviour(now) if values["llm"] else {}
    if fixed := [f"FOOTNOTE_{name.upper()}" for name in values if name in overridden()]:
        markup.show_notice(f"The environment or .env sets {', '.join(fixed)}, which wins over what is saved here.")
    if str(values["llm"]).endswith(":"):
        st.info("Type the model's name to go on.")
        return
    try:
        proposed = as_proposed(values, now)
    except SettingsError as error:
        markup.show_notice(str(error), "error")
        return
    markup.show_notice(privacy.in_full(proposed), "warning" if proposed.text_leaves_machine else "success")
    with st.container(horizontal=True):
        is_saving, is_testing = (
            st.button("Save", type="primary"),
            st.button("Test the connection", disabled=not proposed.llm),
        )
    if is_testing:
        with st.spinner("Asking the model…"):
            works, message = try_connection(proposed)
        markup.show_notice(message, "success" if works else "error")
    if is_saving:
        save(now.data, values)
        markup.show_notice("Saved. The next question uses these settings.", "success")


with st.container(width=720):
    main()
