"""What holds between processes, and in a process that has just started."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest


def test_another_process_adds_and_removes_and_the_next_question_sees_it(add, assistant, process, tmp_path):
    add({"lunch.txt": "Lunch is at noon.", "wifi.txt": "The wifi password is heron42."})
    assert "heron42" in assistant.ask("What is the wifi password?").answer
    (tmp_path / "parking.txt").write_text("Visitors park in the north car park.")
    assert process("add", tmp_path / "parking.txt", "--quick").returncode == 0
    assert process("remove", "wifi.txt").returncode == 0
    assert "north car park" in assistant.ask("Where do visitors park?").answer
    answer = assistant.ask("What is the wifi password?")
    assert answer.refused
    assert "heron42" not in answer.model_dump_json()


def test_with_the_models_cached_nothing_reaches_for_the_network(samples, process, tmp_path):
    samples.warm_up()
    (tmp_path / "a.txt").write_text("Visitors park in the north car park.")
    with socket.create_server(("127.0.0.1", 0)) as silent:  # every request would go here, and hang
        proxy = f"http://127.0.0.1:{silent.getsockname()[1]}"
        proxies = {name: proxy for key in ("http_proxy", "https_proxy", "all_proxy") for name in (key, key.upper())}
        env = proxies | {
            "no_proxy": "",
            "NO_PROXY": "",
            "HF_ENDPOINT": proxy,
            "TIKTOKEN_CACHE_DIR": str(tmp_path / "none"),
        }
        added, asked = (
            process("add", tmp_path / "a.txt", **env),
            process("ask", "Where do visitors park?", "--json", **env),
        )
        silent.setblocking(False)
        with pytest.raises(BlockingIOError):
            silent.accept()
    assert (added.returncode, asked.returncode, asked.stderr) == (0, 0, "")
    answer = json.loads(asked.stdout)
    assert (answer["answer"], answer["notices"]) == ("Visitors park in the north car park. [1]", [])


@pytest.mark.parametrize(
    "args", [["--help"], ["list"], ["read", __file__.replace("test_processes.py", "../../README.md")]]
)
def test_light_commands_import_no_model_library(process, args):
    done = process(*args, PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert "click" in imported
    assert not imported & {"torch", "lancedb", "streamlit", "langgraph"}


def test_on_a_processor_neither_the_first_page_nor_an_answer_imports_torch(add):
    add({"a.txt": "Visitors park in the north car park."}, quick=True)
    program = f"""
import sys
from streamlit.testing.v1 import AppTest
from rag_core import Assistant, Library

assert AppTest.from_file({str(Path(__file__).parents[2] / "pages" / "navigation.py")!r}).run(timeout=200).chat_input
Library().fill_vectors()
answer = Assistant(Library()).ask("Where do visitors park?")
print(answer.answer, answer.notices, answer.trace.evidence["bears"] > 0, "torch" in sys.modules)
"""
    env = os.environ | {"FOOTNOTE_RUNTIME": "onnx", "PYTHONPATH": str(Path(__file__).parents[2])}
    done = subprocess.run([sys.executable, "-c", program], env=env, capture_output=True, text=True, timeout=300)
    assert done.stdout == "Visitors park in the north car park. [1] [] True False\n", done.stderr
