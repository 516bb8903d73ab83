import os

import pytest
from pydantic import ValidationError

import rag_core
from rag_core import Settings
from rag_core.errors import SettingsError
from rag_core.settings import save


def test_the_environment_beats_dotenv_which_beats_the_default(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text("FOOTNOTE_EMBEDDER=from-file\nFOOTNOTE_RERANKER=from-file\nOTHER=1\n")
    monkeypatch.setenv("FOOTNOTE_RERANKER", "from-environment")
    assert (Settings().embedder, Settings().reranker) == ("from-file", "from-environment")


def test_a_bad_value_is_named(monkeypatch):
    monkeypatch.setenv("FOOTNOTE_MAX_FILE_MB", "lots")
    with pytest.raises(SettingsError, match="FOOTNOTE_MAX_FILE_MB is not valid"):
        Settings()


def test_settings_are_frozen():
    with pytest.raises(ValidationError):
        Settings().embedder = "other"


def test_every_public_name_loads():
    assert [getattr(rag_core, name).__name__ for name in rag_core.__all__] == rag_core.__all__
    assert not hasattr(rag_core, "Nothing")


def test_what_was_saved_beats_only_the_defaults(data_folder, monkeypatch):
    save(data_folder, {"llm": "openai:a", "llm_url": "http://127.0.0.1:1/v1", "llm_key": "sk-saved", "strict": True})
    assert (Settings().llm, Settings().key, Settings().strict) == ("openai:a", "sk-saved", True)
    assert "sk-saved" not in repr(Settings()) + Settings().model_dump_json()
    assert os.name == "nt" or (data_folder / "settings.json").stat().st_mode & 0o077 == 0
    monkeypatch.setenv("FOOTNOTE_LLM_URL", "http://127.0.0.1:2/v1")
    assert Settings().key is None
    monkeypatch.setenv("FOOTNOTE_LLM", "none")
    assert Settings().llm is None


def test_a_key_alone_turns_no_model_on(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-own")
    assert (Settings().llm, Settings().text_leaves_machine) == (None, False)
    assert (Settings(llm="openai:a").key, Settings(llm="openai:a").text_leaves_machine) == ("sk-own", True)
    assert (Settings(llm="ollama:a").key, Settings(llm="ollama:a").text_leaves_machine) == (None, False)


@pytest.mark.parametrize(
    "values", [{"llm": "gpt-4o"}, {"llm_url": "localhost:1"}, {"llm_url": "http://a:b@127.0.0.1"}, {"llm_key": "키"}]
)
def test_a_bad_model_setting_is_refused_and_not_saved(values, data_folder):
    with pytest.raises(SettingsError, match="FOOTNOTE_LLM"):
        save(data_folder, values)
    assert not (data_folder / "settings.json").exists()
