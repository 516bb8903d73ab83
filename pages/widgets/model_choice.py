"""On the Settings page: the provider, its key, and one of its models."""

from typing import Any

import streamlit as st

from pages.widgets import markup
from pages.widgets.fields import Fields
from pages.widgets.phrases import localised, t
from rag_core.errors import FootnoteError
from rag_core.models.backends.model_lists import model_names
from rag_core.settings import KEY_VARIABLES, PROVIDER_URLS, Settings, load_saved, overridden

_NAMES = {
    "anthropic": "Anthropic",
    "gemini": "Gemini",
    "azure": "Azure OpenAI",
    "openrouter": "OpenRouter",
    "ollama": "Ollama",
}
_AZURE_EXAMPLE = "https://NAME.openai.azure.com"
_LISTED = "listed_models"


def show(fields: Fields, current: Settings) -> dict[str, Any]:
    """Shows the fields, and returns the settings that they stand for."""
    names = {"none": t("settings_page.no_model"), "openai": t("settings_page.openai")} | _NAMES
    label, index = t("settings_page.language_model"), list(names).index(fields["provider"])
    provider = st.radio(label, list(names), index, names.__getitem__, key=fields.key("provider"))
    if provider == "none":
        for variable in (name for owner, name in KEY_VARIABLES.items() if current.key_in_environment(owner)):
            markup.show_text(t("settings_page.key_found", name=variable), "fn-quiet")
        return {"llm": None, "llm_url": None, "llm_key": None, "llm_window": None}
    usual = PROVIDER_URLS[provider] or current.azure_openai_endpoint or _AZURE_EXAMPLE
    address = _text(fields, t("settings_page.address"), f"{provider}-url", placeholder=usual).rstrip("/")
    typed_key, saved_key = _ask_for_key(fields, current, provider, address)
    server = {"llm": f"{provider}:any", "llm_url": address or None, "llm_key": typed_key or saved_key}
    _offer_models(fields, current, provider, server, is_asked_for=bool(typed_key))
    model = _text(
        fields, t("settings_page.deployment" if provider == "azure" else "settings_page.model"), f"{provider}-model"
    )
    window = st.number_input(
        t("settings_page.window"),
        min_value=512,
        value=fields[f"{provider}-window"],
        step=1024,
        placeholder=t("settings_page.window_hint"),
        key=fields.key(f"{provider}-window"),
    )
    return server | {"llm": f"{provider}:{model}", "llm_window": window}


def as_proposed(values: dict[str, Any], current: Settings) -> Settings:
    """The environment's key is tried only on the environment's own server."""
    proposed = Settings(**values)
    if values["llm_key"] is None and "llm_key" in overridden() and proposed.address == current.address:
        return proposed.model_copy(update={"llm_key": current.llm_key})
    return proposed


def _text(fields: Fields, label: str, field: str, **options: Any) -> str:
    return str(st.text_input(label, fields[field], key=fields.key(field), **options)).strip()


def _ask_for_key(fields: Fields, current: Settings, provider: str, address: str) -> tuple[str, str | None]:
    """Returns the key that was typed, and the saved one. That never goes back to the browser, nor to another server."""
    saved = load_saved(current.data)
    is_same_server = str(saved.get("llm")).partition(":")[0] == provider and address == saved.get("llm_url", "")
    saved_key = saved.get("llm_key") if is_same_server else None
    if saved_key:
        hint = t("settings_page.key_is_saved")
    elif current.key_in_environment(provider) and not address:
        hint = t("settings_page.key_from_environment", name=KEY_VARIABLES[provider])
    else:
        hint = t("settings_page.key_hint")
    key = fields.key(f"{provider}-key")
    return st.text_input(t("settings_page.key"), type="password", placeholder=hint, key=key), saved_key


def _offer_models(
    fields: Fields, current: Settings, provider: str, server: dict[str, Any], *, is_asked_for: bool
) -> None:
    """Lists the server's models, once a key has been typed or the button pressed."""
    listed_for, listed = st.session_state.get(_LISTED, (None, []))
    is_new_key = is_asked_for and (listed_for is None or listed_for["llm_key"] != server["llm_key"])
    # OpenAI's place on the page is also that of every compatible server, whose address may be yet to come.
    is_address_known = provider != "openai" or server["llm_url"] or str(server["llm_key"]).startswith("sk-proj-")
    is_earlier_address = server["llm_url"] is not None and server["llm_url"] == current.llm_url
    is_automatic = is_new_key and is_address_known and not is_earlier_address
    if st.button(t("settings_page.list_models"), icon=":material/list:") or is_automatic:
        try:
            listed = model_names(as_proposed(server, current))
        except FootnoteError as error:
            listed = []
            markup.show_notice(localised(error), "error")
        st.session_state[_LISTED] = server, listed
    elif listed_for != server:
        return
    if listed:
        st.selectbox(
            t("settings_page.its_models"),
            listed,
            index=None,
            placeholder=t("settings_page.choose_one"),
            key="chosen_model",
            on_change=lambda: fields.propose({f"{provider}-model": st.session_state["chosen_model"] or ""}),
        )
