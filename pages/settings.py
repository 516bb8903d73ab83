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


def fields_of(now: Settings) -> Fields:
    shown: dict[str, Any] = {"provider": now.provider or "none", "system_prompt": now.system_prompt or "", "key": ""}
    for provider in PROVIDER_URLS:
        is_chosen = provider == now.provider
        shown |= {f"{provider}-model": now.model_name * is_chosen, f"{provider}-url": (now.llm_url or "") * is_chosen}
    return Fields("settings", shown | now.model_dump(include={"strict", "general_answers", "prompt_template"}))


def choose_model(fields: Fields, saved: dict[str, Any]) -> dict[str, Any]:
    def text(label: str, field: str, **options: Any) -> str:
        return str(st.text_input(label, fields[field], key=fields.key(field), **options)).strip()

    names = {"none": t("settings_page.no_model"), "ollama": "Ollama", "openai": t("settings_page.openai")}
    label, index = t("settings_page.language_model"), list(names).index(fields["provider"])
    provider = st.radio(label, list(names), index, names.__getitem__, key=fields.key("provider"))
    if provider == "none":
        return {"llm": None, "llm_url": None, "llm_key": None}
    model = text(t("settings_page.model"), f"{provider}-model")
    address = text(t("settings_page.address"), f"{provider}-url", placeholder=PROVIDER_URLS[provider]).rstrip("/")
    # A saved key never goes back to the browser, nor on to another server.
    is_same_server = str(saved.get("llm")).startswith(provider) and address == saved.get("llm_url", "")
    kept = saved.get("llm_key") if is_same_server else None
    hint = t("settings_page.key_is_saved") if kept else t("settings_page.key_hint")
    key = st.text_input(t("settings_page.key"), type="password", placeholder=hint, key=fields.key("key"))
    return {"llm": f"{provider}:{model}", "llm_url": address or None, "llm_key": key or kept}


def choose_behaviour(fields: Fields) -> dict[str, Any]:
    values: dict[str, Any] = {
        name: st.toggle(t(f"settings_page.{name}"), fields[name], key=fields.key(name))
        for name in ("strict", "general_answers")
    }
    with st.expander(t("settings_page.prompt")):
        names = {name: t(f"settings_page.template_{name}") for name in ("inline", "sectioned")}
        label, index = t("settings_page.template"), list(names).index(fields["prompt_template"])
        template = st.selectbox(label, list(names), index, names.__getitem__, key=fields.key("prompt_template"))
        label, hint = t("settings_page.system_prompt"), t("settings_page.prompt_hint")
        prompt = st.text_area(label, fields["system_prompt"], placeholder=hint, key=fields.key("system_prompt"))
    return values | {"prompt_template": template, "system_prompt": str(prompt).strip() or None}


def as_proposed(values: dict[str, Any], now: Settings) -> Settings:
    """The environment's key is tried only on the environment's own server."""
    proposed = Settings(**values)
    if values["llm_key"] is None and "llm_key" in overridden() and proposed.address == now.address:
        return proposed.model_copy(update={"llm_key": now.llm_key})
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
    now = Settings()
    st.title(t("every_page.settings"), anchor=False)
    st.caption(t("settings_page.introduction"))
    fields = fields_of(now)
    model_finder.show(fields, now)
    values = choose_model(fields, load_saved(now.data))
    values |= choose_behaviour(fields) if values["llm"] else {}
    if fixed := [f"FOOTNOTE_{name.upper()}" for name in values if name in overridden()]:
        markup.show_notice(t("settings_page.overridden", names=", ".join(fixed)))
    if str(values["llm"]).endswith(":"):
        st.info(t("settings_page.model_needed"))
        return
    try:
        proposed = as_proposed(values, now)
    except SettingsError as error:
        markup.show_notice(localised(error), "error")
        return
    markup.show_notice(status.in_full(proposed), "warning" if status.recipient(proposed) else "success")
    with st.container(horizontal=True):
        is_saving, is_testing, is_trying = (
            st.button(t("every_page.save"), type="primary"),
            st.button(t("settings_page.test_the_connection"), disabled=not proposed.llm),
            st.button(t("settings_page.try_it"), disabled=not proposed.llm, help=t("settings_page.try_it_help")),
        )
    if is_testing:
        with st.spinner(t("settings_page.asking_the_model")):
            works, message = try_connection(proposed)
        markup.show_notice(localised(message), "success" if works else "error")
    if is_trying:
        show_trial(proposed)
    if is_saving:
        save(now.data, values)
        fields.settle()
        st.session_state["settings_saved"] = True
        st.rerun()
    if st.session_state.pop("settings_saved", False):
        markup.show_notice(t("settings_page.saved"), "success")


with st.container(width=720):
    main()
