"""Settings: the optional language model."""

from typing import Any

import streamlit as st

from pages.widgets import markup, model_finder, session, status
from pages.widgets.fields import Fields
from pages.widgets.phrases import localised, t
from rag_core.agent.small_tasks import try_connection
from rag_core.errors import FootnoteError, SettingsError
from rag_core.evaluation.trial import try_model
from rag_core.settings import PROVIDER_URLS, Settings, load_saved, overridden, save


def fields_of(current: Settings) -> Fields:
    shown: dict[str, Any] = {
        "provider": current.provider or "none",
        "system_prompt": current.system_prompt or "",
        "key": "",
    }
    for provider in PROVIDER_URLS:
        is_chosen = provider == current.provider
        shown[f"{provider}-model"] = current.model_name if is_chosen else ""
        shown[f"{provider}-url"] = (current.llm_url or "") if is_chosen else ""
    return Fields("settings", shown | current.model_dump(include={"strict", "general_answers", "prompt_template"}))


def choose_model(fields: Fields, saved: dict[str, Any]) -> dict[str, Any]:
    def text(label: str, field: str, **options: Any) -> str:
        return str(st.text_input(label, fields[field], key=fields.key(field), **options)).strip()

    names = {"none": t("settings_page.no_model"), "ollama": "Ollama", "openai": t("settings_page.openai")}
    label = t("settings_page.language_model")
    index = list(names).index(fields["provider"])
    provider = st.radio(label, list(names), index, names.__getitem__, key=fields.key("provider"))
    if provider == "none":
        return {"llm": None, "llm_url": None, "llm_key": None}
    model = text(t("settings_page.model"), f"{provider}-model")
    address = text(t("settings_page.address"), f"{provider}-url", placeholder=PROVIDER_URLS[provider]).rstrip("/")
    # A saved key never goes back to the browser, nor on to another server.
    is_same_server = str(saved.get("llm")).startswith(provider) and address == saved.get("llm_url", "")
    saved_key = saved.get("llm_key") if is_same_server else None
    hint = t("settings_page.key_is_saved") if saved_key else t("settings_page.key_hint")
    key = st.text_input(t("settings_page.key"), type="password", placeholder=hint, key=fields.key("key"))
    return {"llm": f"{provider}:{model}", "llm_url": address or None, "llm_key": key or saved_key}


def choose_behaviour(fields: Fields) -> dict[str, Any]:
    values: dict[str, Any] = {
        name: st.toggle(t(f"settings_page.{name}"), fields[name], key=fields.key(name))
        for name in ("strict", "general_answers")
    }
    with st.expander(t("settings_page.prompt")):
        names = {name: t(f"settings_page.template_{name}") for name in ("inline", "sectioned")}
        label = t("settings_page.template")
        index = list(names).index(fields["prompt_template"])
        template = st.selectbox(label, list(names), index, names.__getitem__, key=fields.key("prompt_template"))
        label, hint = t("settings_page.system_prompt"), t("settings_page.prompt_hint")
        prompt = st.text_area(label, fields["system_prompt"], placeholder=hint, key=fields.key("system_prompt"))
    return values | {"prompt_template": template, "system_prompt": str(prompt).strip() or None}


def as_proposed(values: dict[str, Any], current: Settings) -> Settings:
    """The environment's key is tried only on the environment's own server."""
    proposed = Settings(**values)
    if values["llm_key"] is None and "llm_key" in overridden() and proposed.address == current.address:
        return proposed.model_copy(update={"llm_key": current.llm_key})
    return proposed


def show_trial(proposed: Settings) -> None:
    bar = st.progress(0.0, t("settings_page.asking_the_model"))
    try:
        trial = try_model(proposed, lambda share: bar.progress(share, t("settings_page.asking_the_model")))
    except FootnoteError as error:
        markup.show_notice(localised(error), "error")
    else:
        markup.show_notice(
            localised(trial.in_words()), "success" if trial.right >= trial.right_by_quoting else "warning"
        )
    bar.empty()


def main() -> None:
    if not session.visitor().is_admin:
        return
    current = Settings()
    st.title(t("every_page.settings"), anchor=False)
    st.caption(t("settings_page.introduction"))
    fields = fields_of(current)
    model_finder.show(fields, current)
    values = choose_model(fields, load_saved(current.data))
    if values["llm"]:
        values |= choose_behaviour(fields)
    if fixed := [f"FOOTNOTE_{name.upper()}" for name in values if name in overridden()]:
        markup.show_notice(t("settings_page.overridden", names=", ".join(fixed)))
    if str(values["llm"]).endswith(":"):
        st.info(t("settings_page.model_needed"))
        return
    try:
        proposed = as_proposed(values, current)
    except SettingsError as error:
        markup.show_notice(localised(error), "error")
        return
    markup.show_notice(status.in_full(proposed), "warning" if status.recipient(proposed) else "success")
    with st.container(horizontal=True):
        is_saving = st.button(t("every_page.save"), type="primary")
        is_testing = st.button(t("settings_page.test_the_connection"), disabled=not proposed.llm)
        is_trying = st.button(t("settings_page.try_it"), disabled=not proposed.llm, help=t("settings_page.try_it_help"))
    if is_testing:
        with st.spinner(t("settings_page.asking_the_model")):
            works, message = try_connection(proposed)
        markup.show_notice(localised(message), "success" if works else "error")
    if is_trying:
        show_trial(proposed)
    if is_saving:
        save(current.data, values)
        fields.settle()
        st.session_state["settings_saved"] = True
        st.rerun()
    if st.session_state.pop("settings_saved", False):
        markup.show_notice(t("settings_page.saved"), "success")


with st.container(width=720):
    main()
