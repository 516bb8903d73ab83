"""Settings: the optional language model."""

from typing import Any

import streamlit as st

from pages.widgets import markup, privacy, services
from pages.widgets.words import t
from rag_core.answering.writing.connection import try_connection
from rag_core.errors import SettingsError
from rag_core.settings import PROVIDER_URLS, Settings, load_saved, overridden, save


def choose_model(now: Settings, saved: dict[str, Any]) -> dict[str, Any]:
    names = {
        "none": t("None: answer by quoting", "없음: 인용으로 답변"),
        "ollama": "Ollama",
        "openai": t("OpenAI, or a compatible server", "OpenAI 또는 호환 서버"),
    }
    provider = st.radio(
        t("Language model", "언어 모델"), list(names), list(names).index(now.provider or "none"), names.__getitem__
    )
    if provider == "none":
        return {"llm": None, "llm_url": None, "llm_key": None}
    is_same = provider == now.provider
    model = st.text_input(t("Model", "모델"), now.model_name if is_same else "", key=f"model-{provider}").strip()
    address = st.text_input(
        t("Address", "주소"),
        (now.llm_url or "") if is_same else "",
        placeholder=PROVIDER_URLS[provider],
        key=f"url-{provider}",
    )
    address = address.strip().rstrip("/")
    # A saved key never goes back to the browser, nor on to another server.
    is_same_server = str(saved.get("llm")).startswith(provider) and address == saved.get("llm_url", "")
    kept = saved.get("llm_key") if is_same_server else None
    key = st.text_input(
        t("Key", "키"),
        type="password",
        placeholder=t("Saved. Leave empty to keep it.", "저장되어 있습니다. 유지하려면 비워 두세요.")
        if kept
        else t("If the server needs one", "서버가 요구하는 경우"),
    )
    return {"llm": f"{provider}:{model}", "llm_url": address or None, "llm_key": key or kept}


def choose_behaviour(now: Settings) -> dict[str, Any]:
    strict = st.toggle(
        t("Drop unsupported sentences instead of marking them", "근거 없는 문장을 표시하지 않고 빼기"), now.strict
    )
    general = st.toggle(
        t(
            "When the documents have no answer, add a short general one, labelled as such",
            "문서에 답이 없으면 그 사실을 밝히고 짧은 일반 답변 덧붙이기",
        ),
        now.general_answers,
    )
    with st.expander(t("Prompt", "프롬프트")):
        templates = ["inline", "sectioned"]
        template = st.selectbox(t("Template", "형식"), templates, templates.index(now.prompt_template))
        prompt = st.text_area(
            t("System prompt", "시스템 프롬프트"),
            now.system_prompt or "",
            placeholder=t("Leave empty for Footnote's own", "비워 두면 기본값을 씁니다"),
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
    if not services.visitor().is_admin:
        return
    now = Settings()
    st.title(t("Settings", "설정"), anchor=False)
    st.caption(
        t(
            "Footnote needs no language model. With one, answers are written out, and each sentence is checked.",
            "언어 모델은 없어도 됩니다. 모델을 쓰면 답변을 문장으로 작성하고 문장마다 검증합니다.",
        )
    )
    values = choose_model(now, load_saved(now.data))
    values |= choose_behaviour(now) if values["llm"] else {}
    if fixed := [f"FOOTNOTE_{name.upper()}" for name in values if name in overridden()]:
        markup.show_notice(
            t(
                f"The environment or .env sets {', '.join(fixed)}, which wins over what is saved here.",
                f"환경 변수나 .env의 {', '.join(fixed)} 값이 여기에 저장한 값보다 우선합니다.",
            )
        )
    if str(values["llm"]).endswith(":"):
        st.info(t("Type the model's name to go on.", "모델 이름을 입력해 주세요."))
        return
    try:
        proposed = as_proposed(values, now)
    except SettingsError as error:
        markup.show_notice(str(error), "error")
        return
    markup.show_notice(privacy.in_full(proposed), "warning" if privacy.recipient(proposed) else "success")
    with st.container(horizontal=True):
        is_saving, is_testing = (
            st.button(t("Save", "저장"), type="primary"),
            st.button(t("Test the connection", "연결 확인"), disabled=not proposed.llm),
        )
    if is_testing:
        with st.spinner(t("Asking the model…", "모델에 묻는 중…")):
            works, message = try_connection(proposed)
        markup.show_notice(message, "success" if works else "error")
    if is_saving:
        save(now.data, values)
        markup.show_notice(
            t("Saved. The next question uses these settings.", "저장했습니다. 다음 질문부터 적용됩니다."), "success"
        )


with st.container(width=720):
    main()
