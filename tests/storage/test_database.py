import pytest

from rag_core import Library, Settings
from rag_core.errors import StorageError


def test_a_data_folder_that_cannot_be_used_is_named(tmp_path):
    (tmp_path / "catalog.sqlite3").write_text("not a database, but long enough to be taken for one" * 9)
    with pytest.raises(StorageError, match="not a database"):
        Library(Settings(data=tmp_path))
    with pytest.raises(StorageError, match="cannot be used"):
        Library(Settings(data=tmp_path / "catalog.sqlite3"))
