import subprocess
import sys
from importlib import import_module

import pytest

from rag_core.storage.deferring import defer


def test_a_deferred_package_runs_once_a_name_is_asked_of_it(tmp_path, monkeypatch, capsys):
    (package := tmp_path / "slow_to_start").mkdir()
    (package / "__init__.py").write_text("print('started')\nfrom slow_to_start.part import NUMBER")
    (package / "part.py").write_text("NUMBER = 7")
    monkeypatch.syspath_prepend(tmp_path)
    defer("slow_to_start")
    assert import_module("slow_to_start.part").NUMBER == 7
    assert capsys.readouterr().out == ""
    assert import_module("slow_to_start").NUMBER == 7
    with pytest.raises(AttributeError):
        _ = import_module("slow_to_start").OTHER
    assert capsys.readouterr().out == "started\n"


@pytest.mark.slow
def test_the_index_leaves_out_lancedbs_rest_client_and_a_program_can_still_have_it():
    program = """
import sys, rag_core.storage.index
print("lance_namespace_urllib3_client.api" in sys.modules)
from lance_namespace_urllib3_client import TableApi
print(TableApi.__name__)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["False", "TableApi"]
