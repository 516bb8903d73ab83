"""Settings: the optional language model."""

from typing import Any

import streamlit as st

from pages.widgets import markup, privacy, session
from pages.widgets.phrases import t, told
from rag_core.answering.writing.connection import try_connection
from rag_core.errors import SettingsError
from rag_core.settings import PROVIDER_URLS, Settings, load_saved, overridden, save


def choose_model(now: Settings, saved: dict[str, Any]) -> dict[str, Any]:
    names = {
        "none": t("settings_page.no_model"),
        "ollama": "Ollama",
        "openai": t("settings_page.openai"),
    }
    provider = st.radio(
        t("settings_page.language_model"), list(names), list(names).index(now.provider or "none"), names.__getitem__
    )
    if provider == "none":
        return {"llm": None, "llm_url": None, "llm_key": None}
    is_same = provider == now.provider
    model = st.text_input(t("settings_page.model"), now.model_name if is_same else "", key=f"model-{provider}").strip()
    address = st.text_input(
        t("settings_page.address"),
        (now.llm_url or "") if is_same else "",
        placeholder=PROVIDER_URLS[provider],
        key=f"url-{provider}",
    )
    address = address.strip().rstrip("/")
    # A saved key never goes back to the browser, nor on to another server.
    is_same_server = str(saved.get("llm")).startswith(provider) and address == saved.get("llm_url", "")
    kept = saved.get("llm_key") if is_same_server else None
    key = st.text_input(
        t("settings_page.key"),
        type="password",
        placeholder=t("settings_page.key_is_saved") if kept else t("settings_page.key_hint"),
    )
    return {"llm": f"{provider}:{model}", "llm_url": address or None, "llm_key": key or kept}


def choose_behaviour(now: Settings) -> dict[str, Any]:
    strict = st.toggle(t("settings_page.strict"), now.strict)
    general = st.toggle(
        t("settings_page.general_answers"),
        now.general_answers,
    )
    with st.expander(t("settings_page.prompt")):
        names = {name: t(f"settings_page.template_{name}") for name in ("inline", "sectioned")}
        templates = list(names)
        template = st.selectbox(
            t("settings_page.template"), templates, templates.index(now.prompt_template), names.__getitem__
        )
        prompt = st.text_area(
            t("settings_page.system_prompt"),
            now.system_prompt or "",
            placeholder=t("settings_page.prompt_hint"),
        )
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
    if not session.visitor().is_admin:
        return
    now = Settings()
    st.title(t("every_page.settings"), anchor=False)
    st.caption(t("settings_page.introduction"))
    values = choose_model(now, load_saved(now.data))
    values |= choose_behaviour(now) if values["llm"] else {}
    if fixed := [f"FOOTNOTE_{name.upper()}" for name in values if name in overridden()]:
        markup.show_notice(t("settings_page.overridden", names=", ".join(fixed)))
    if str(values["llm"]).endswith(":"):
        st.info(t("settings_page.model_needed"))
        return
    try:
        proposed = as_proposed(values, now)
    except SettingsError as error:
        markup.show_notice(told(error), "error")
        return
    markup.show_notice(privacy.in_full(proposed), "warning" if privacy.recipient(proposed) else "success")
    with st.container(horizontal=True):
        is_saving, is_testing = (
            st.button(t("every_page.save"), type="primary"),
            st.button(t("settings_page.test_the_connection"), disabled=not proposed.llm),
        )
    if is_testing:
        with st.spinner(t("settings_page.asking_the_model")):
            works, message = try_connection(proposed)
        markup.show_notice(told(message), "success" if works else "error")
    if is_saving:
        save(now.data, values)
        markup.show_notice(t("settings_page.saved"), "success")


with st.container(width=720):
    main()
