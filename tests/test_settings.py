import pytest
from pydantic import ValidationError

import rag_core
from rag_core import Settings
from rag_core.errors import SettingsError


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
