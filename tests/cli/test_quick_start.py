import gc
import subprocess
import sys
from importlib import import_module

import pytest

from rag_core.cli import quick_start


@pytest.fixture
def package(tmp_path, monkeypatch):
    folder = tmp_path / "heavy"
    folder.mkdir()
    (folder / "__init__.py").write_text("from heavy.calls import CALL\n")
    (folder / "calls.py").write_text("CALL = 'call'\n")
    (folder / "kinds.py").write_text("KIND = 'kind'\n")
    monkeypatch.syspath_prepend(tmp_path)
    yield "heavy"
    for name in ("heavy", "heavy.calls", "heavy.kinds"):
        sys.modules.pop(name, None)


def test_a_deferred_package_runs_only_once_a_name_in_it_is_used(package):
    quick_start.defer_package(package)
    assert import_module("heavy.kinds").KIND == "kind"
    assert "heavy.calls" not in sys.modules
    assert import_module("heavy").CALL == "call"
    assert not hasattr(import_module("heavy"), "missing")


def test_a_package_that_is_absent_or_already_imported_is_left_alone(package):
    imported = import_module(package)
    for name in (package, "no_such_package"):
        quick_start.defer_package(name)
    assert sys.modules[package] is imported and "no_such_package" not in sys.modules


def test_garbage_is_collected_again_after_a_start_that_fails():
    with pytest.raises(KeyError), quick_start.loading():
        raise KeyError
    gc.unfreeze()
    assert gc.isenabled()


@pytest.mark.slow
def test_the_index_and_the_workflow_are_imported_without_their_remote_clients():
    code = """import sys
from rag_core.cli import quick_start
quick_start.prepare()
import rag_core.answering.workflow, rag_core.storage.index
print(*sys.modules)"""
    imported = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "lancedb" in imported
    assert not {"lance_namespace_urllib3_client.api", "langgraph_sdk.client"} & set(imported)
