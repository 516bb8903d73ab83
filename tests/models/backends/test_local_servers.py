import pytest

from rag_core.errors import ChatError
from rag_core.models.backends.local_servers import LocalServer, look_for, pull
from tests.servers import free_port


def test_only_a_server_that_answers_is_listed(server):
    address = server.settings("ollama")["llm_url"]
    assert look_for([f"http://127.0.0.1:{free_port()}", address]) == [
        LocalServer(address, "openai", f"{address}/v1", ["scripted"])
    ]


def test_a_pull_reports_progress_and_its_failure(server):
    address = server.settings("ollama")["llm_url"]
    parts = [{"status": "pulling manifest"}, {"digest": "a", "total": 8}, {"digest": "a", "total": 8, "completed": 4}]
    server.pulls = [*parts, {"status": "success"}]
    assert list(pull(address, "tiny")) == [0, 0.5]
    for server.pulls, cause in [([{"error": "file does not exist"}], "does not exist"), (parts, "broke off")]:
        with pytest.raises(ChatError, match=cause):
            list(pull(address, "tiny"))
