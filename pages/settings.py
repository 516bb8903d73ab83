"""Settings: the optional language model."""

from typing import Any

import streamlit as st

from pages.widgets import markup, model_choice, model_finder, session, status
from pages.widgets.fields import Fields
from pages.widgets.phrases import localised, t
from rag_core.agent.small_tasks import try_connection
from rag_core.errors import FootnoteError, SettingsError
from rag_core.evaluation.trial import try_model
from rag_core.guardrails import judge_trial
from rag_core.models.chat_model import ChatModel
from rag_core.settings import PROVIDER_URLS, Settings, overridden, save


def fields_of(current: Settings) -> Fields:
    shown: dict[str, Any] = {
        "provider": current.provider or "none",
        "system_prompt": current.system_prompt or "",
    }
    for provider in PROVIDER_URLS:
        is_chosen = provider == current.provider
        shown[f"{provider}-model"] = current.model_name if is_chosen else ""
        shown[f"{provider}-url"] = (current.llm_url or "") if is_chosen else ""
        shown[f"{provider}-key"] = ""
        shown[f"{provider}-window"] = current.llm_window if is_chosen else None
    behaviour = current.model_dump(include={"strict", "general_answers", "prompt_template", "check_by"})
    return Fields("settings", shown | behaviour)


def choose_behaviour(fields: Fields) -> dict[str, Any]:
    values: dict[str, Any] = {
        name: st.toggle(t(f"settings_page.{name}"), fields[name], key=fields.key(name))
        for name in ("strict", "general_answers")
    }
    checks = {name: t(f"settings_page.check_by_{name}") for name in ("auto", "model", "local")}
    label, index = t("settings_page.check_by"), list(checks).index(fields["check_by"])
    values["check_by"] = st.selectbox(label, list(checks), index, checks.__getitem__, key=fields.key("check_by"))
    with st.expander(t("settings_page.prompt")):
        names = {name: t(f"settings_page.template_{name}") for name in ("inline", "sectioned")}
        label = t("settings_page.template")
        index = list(names).index(fields["prompt_template"])
        template = st.selectbox(label, list(names), index, names.__getitem__, key=fields.key("prompt_template"))
        label, hint = t("settings_page.system_prompt"), t("settings_page.prompt_hint")
        prompt = st.text_area(label, fields["system_prompt"], placeholder=hint, key=fields.key("system_prompt"))
    return values | {"prompt_template": template, "system_prompt": str(prompt).strip() or None}


def would_send_the_key_elsewhere(values: dict[str, Any], proposed: Settings, current: Settings) -> bool:
    """A key in FOOTNOTE_LLM_KEY wins over a saved one, so it would go to whichever server is saved."""
    is_another_server = proposed.llm and proposed.address != current.address
    return bool(is_another_server and "llm_key" in overridden() and (current.llm or values["llm_key"]))


def test_connection(proposed: Settings) -> None:
    """A model that replies then takes the judge's trial, even if it has taken it before."""
    with st.spinner(t("settings_page.asking_the_model")):
        works, message = try_connection(proposed)
        markup.show_notice(localised(message), "success" if works else "error")
        if works and proposed.check_by != "local":
            judge_trial.take_trial(ChatModel(proposed), proposed)


def show_judge(proposed: Settings) -> None:
    if not proposed.llm or proposed.check_by == "local":
        return
    if result := judge_trial.saved_result(proposed):
        is_forced = proposed.check_by == "model" and not result.is_passed
        forced = t("settings_page.judges_though_failed", **result._asdict())
        markup.show_notice(
            forced if is_forced else localised(result.in_words()), "success" if result.is_passed else "warning"
        )
    elif proposed.check_by == "auto":
        st.caption(t("settings_page.trial_to_come"))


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
    values = model_choice.show(fields, current)
    if values["llm"]:
        values |= choose_behaviour(fields)
    if fixed := [f"FOOTNOTE_{name.upper()}" for name in values if name in overridden()]:
        markup.show_notice(t("settings_page.overridden", names=", ".join(fixed)))
    if str(values["llm"]).endswith(":"):
        st.info(t("settings_page.model_needed"))
        return
    try:
        proposed = model_choice.as_proposed(values, current)
    except SettingsError as error:
        markup.show_notice(localised(error), "error")
        return
    markup.show_notice(status.in_full(proposed), "warning" if status.recipient(proposed) else "success")
    with st.container(horizontal=True):
        is_saving = st.button(t("every_page.save"), type="primary")
        is_testing = st.button(t("settings_page.test_the_connection"), disabled=not proposed.llm)
        is_trying = st.button(t("settings_page.try_it"), disabled=not proposed.llm, help=t("settings_page.try_it_help"))
    if is_testing:
        test_connection(proposed)
    if is_trying:
        show_trial(proposed)
    show_judge(proposed)
    if is_saving and would_send_the_key_elsewhere(values, proposed, current):
        markup.show_notice(t("settings_page.key_is_fixed"), "error")
    elif is_saving:
        save(current.data, values)
        fields.settle()
        st.session_state["settings_saved"] = True
        st.rerun()
    if st.session_state.pop("settings_saved", False):
        markup.show_notice(t("settings_page.saved"), "success")


with st.container(width=720):
    main()
