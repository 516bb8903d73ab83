import asyncio
import json
import logging
import os
import subprocess
import sys
import time

import openai
import pytest
from mcp import ClientSession, StdioServerParameters, stdio_client

from rag_core import Answer, Assistant
from rag_core.answering.toolbox import all_tools
from rag_core.logs import JsonFormatter
from tests.reading.references.laws import FORESTS
from tests.scripted import Fail
from tests.site import hosted, page


@pytest.fixture
def lunch(add):
    add({"a.txt": "Lunch is at noon."}, collection="office")
    add({"b.txt": "Lunch on the secret ship is at two.", "forests.txt": FORESTS}, collection="ship")


def test_upload_status_list_search_and_remove(api, data_folder):
    client = api.client("write")
    sent = client.post("/api/documents", files={"file": ("../../evil.txt", b"Tea is free.")}, data={"collection": "hr"})
    assert sent.status_code == 202
    while not (job := client.get(f"/api/uploads/{sent.json()[0]['job_id']}").json())["document_id"]:
        assert job["cause"] is None
        time.sleep(0.1)
    assert not list(data_folder.parent.parent.glob("**/evil.txt"))
    assert [each["collection"] for each in client.get("/api/documents").json()] == ["hr"]
    assert client.get("/api/search", params={"query": "tea", "k": 1}).json()[0]["text"] == "Tea is free."
    assert client.delete(f"/api/documents/{job['document_id']}").status_code == 200
    assert client.get(f"/api/documents/{job['document_id']}").status_code == 404


def test_an_address_is_fetched_only_with_a_token_that_may_write(api):
    with hosted({"/fees": page("Tea is free.")}) as site:
        wanted = {"address": f"{site.address}/fees"}
        assert api.client("read").post("/api/documents/fetch", json=wanted).status_code == 403 and not site.asked
        [result] = api.client("write").post("/api/documents/fetch", json=wanted).json()
    assert api.client("read").get(f"/api/documents/{result['document_id']}").json()["address"] == wanted["address"]


def test_an_upload_replaces_its_namesake_only_when_told_to(api, library, lunch):
    def upload(content, **options):
        files = [("file", ("a.txt", content)), ("file", ("new.txt", b"Tea is free."))]
        reply = api.client("write").post("/api/documents", files=files, data={"collection": "Office", **options})
        while not all(job.is_finished for job in library.uploads.jobs()):
            time.sleep(0.1)
        return reply

    refused = upload(b"Lunch is at one.")
    assert refused.status_code == 409 and "a.txt" in refused.json()["detail"] and len(library.documents()) == 3
    assert upload(b"Lunch is at noon.").status_code == 202
    assert upload(b"Lunch is at one.", replace=True).status_code == 202
    assert library.original("a.txt") == b"Lunch is at one."


def test_chat_whole_and_as_events(api, lunch):
    client, request = api.client("read"), {"question": "When is lunch?", "collection": "office", "history": []}
    assert Answer(**client.post("/api/chat", json=request).json()).answer == "Lunch is at noon. [1]"
    streamed = client.post("/api/chat", json=request | {"stream": True})
    events = [json.loads(line[6:]) for line in streamed.text.splitlines() if line.startswith("data: ")]
    assert streamed.headers["content-type"].startswith("text/event-stream")
    assert events[0] == {"type": "step", "step": "classify"}
    assert Answer(**events[-1]["answer"]).citations[0].source == "a.txt"


def test_a_token_for_one_collection_learns_nothing_of_another(api, lunch):
    client = api.client("write", ["office", "empty"])
    replies = [
        client.post("/api/chat", json={"question": "When is lunch on the ship?"}),
        client.post("/api/chat", json={"question": "What is section 302 of the NFPA?"}),
        client.post("/api/search", json={"query": "lunch"}),
        client.get("/api/documents"),
        client.get("/api/v1/models"),
        client.post("/api/chat", json={"question": "lunch", "collection": "empty"}),
        client.post("/api/chat", json={"question": "lunch", "collection": "ship", "stream": True}),
        client.post("/api/documents", files={"file": ("b.txt", b"x")}, data={"collection": "ship"}),
        client.get("/api/metrics"),
        client.delete("/api/documents/d2"),
        client.post(
            "/api/v1/chat/completions", json={"model": "ship", "messages": [{"role": "user", "content": "lunch"}]}
        ),
    ]
    assert [reply.status_code for reply in replies] == [200] * 5 + [422, 403, 403, 403, 404, 404]
    assert not [
        word for reply in replies for word in ("secret", "b.txt", "Forest", '"ship"', ", ship") if word in reply.text
    ]


def test_limits(api, monkeypatch):
    client = api.client("write")
    assert client.post("/api/chat", json={"question": "x" * 5000}).status_code == 422
    assert (
        client.post(
            "/api/chat", json={"question": "x", "history": [{"role": "user", "content": "x"}] * 101}
        ).status_code
        == 422
    )
    assert client.post("/api/chat", content=b" " * (2**20 + 1)).status_code == 413
    assert client.post("/api/chat", content=iter([b" " * 2**19] * 3)).status_code == 413
    monkeypatch.setenv("FOOTNOTE_MAX_FILE_MB", "1")
    assert client.post("/api/documents", files={"file": ("a.txt", bytes(2**20 + 9))}).status_code == 413
    monkeypatch.setenv("FOOTNOTE_REQUESTS_A_MINUTE", "5")
    assert [client.get("/api/documents").status_code for _ in range(5)] == [200] * 5
    refused = client.get("/api/documents")
    assert refused.status_code == 429 and 0 < int(refused.headers["retry-after"]) <= 60
    assert api.client("read").get("/api/documents").status_code == 200


def test_an_error_and_the_log_show_no_internals_text_or_secrets(api, lunch, monkeypatch):
    lines, handler = [], logging.Handler()
    handler.emit = lambda record: lines.append(JsonFormatter().format(record))
    monkeypatch.setattr(logging.getLogger("rag_core"), "handlers", [handler])
    client = api.client("read")
    answered = client.post("/api/chat", json={"question": "When is lunch?"})
    client.get("/api/search?query=lunch")
    monkeypatch.setattr(Assistant, "ask", lambda *args, **within: {}["lunch at noon"])
    failed = client.post("/api/chat", json={"question": "When is lunch?"})
    assert failed.status_code == 500 and "noon" not in failed.text
    entries = [json.loads(line) for line in lines]
    assert [entry["event"] for entry in entries if entry["request_id"] == answered.headers["x-request-id"]] == [
        "answer",
        "request",
    ]
    assert "KeyError" in [entry.get("error") for entry in entries if entry["request_id"] == failed.json()["request_id"]]
    assert not [word for word in ("lunch", "noon", client.headers["authorization"][-20:]) if word in "".join(lines)]


def test_metrics(api, lunch):
    client = api.client("read")

    def declines():
        lines = client.get("/api/metrics").text.splitlines()
        return sum(
            float(line.split()[-1]) for line in lines if line.startswith('footnote_answers_total{outcome="declined"')
        )

    before = declines()
    client.post("/api/chat", json={"question": "What is the capital of Peru?"})
    assert declines() == before + 1
    text = client.get("/api/metrics").text
    for name in (
        'step_seconds_count{step="search"}',
        "unsupported_sentences_total",
        'tokens_total{kind="prompt"}',
        'ingest_queue{stage="reading"} 0',
    ):
        assert f"footnote_{name}" in text


def test_the_real_openai_client(api, lunch):
    client = openai.OpenAI(
        base_url=f"{api.address}/api/v1",
        api_key=api.tokens.issue("read", 600),
        http_client=openai.DefaultHttpxClient(trust_env=False),
    )
    assert [model.id for model in client.models.list()] == ["footnote", "office", "ship"]
    request = {
        "model": "office",
        "messages": [{"role": "system", "content": "Be kind."}, {"role": "user", "content": "When is lunch?"}],
    }
    whole = client.chat.completions.create(**request, temperature=1)
    assert whole.choices[0].message.content.replace("**", "") == "Lunch is at noon. [1]\n\n---\n- [1] a.txt"
    assert whole.certainty == "sure"
    assert whole.citations[0]["quote"] == "Lunch is at noon."
    assert (
        "".join(
            chunk.choices[0].delta.content or "" for chunk in client.chat.completions.create(**request, stream=True)
        )
        == whole.choices[0].message.content
    )
    with pytest.raises(openai.AuthenticationError, match="not valid"):
        client.with_options(api_key="wrong").models.list()


def test_verify_keeps_to_its_collection(api, lunch):
    def verify(**more):
        return api.client("read").post("/api/verify", json={"text": "Lunch on the secret ship is at two."} | more)

    assert verify().json()["sentences"][0]["support"] == "quoted"
    assert verify(collection="office").json()["sentences"][0]["support"] == "unsupported"
    assert verify(text="").status_code == 422


def test_the_real_mcp_client(lunch):
    async def talk():
        server = StdioServerParameters(
            command=sys.executable, args=["-m", "rag_core", "mcp", "--collection", "office"], env=dict(os.environ)
        )
        async with stdio_client(server, sys.__stderr__) as streams, ClientSession(*streams) as session:
            await session.initialize()
            calls = [
                ("ask", {"question": "When is lunch?"}),
                ("search", {"query": "lunch"}),
                ("ask", {"question": "x", "collection": "ship"}),
                ("read", {"document": "a.txt"}),
                ("read", {"document": "b.txt"}),
                ("query", {"sql": "SELECT 6 * 7"}),
                ("verify", {"text": "Lunch is at noon."}),
            ]
            return (await session.list_tools()).tools, *[await session.call_tool(*call) for call in calls]

    tools, asked, found, wrong, read, closed, worked_out, verified = asyncio.run(talk())
    assert {tool.name for tool in all_tools()} <= {tool.name for tool in tools}
    assert "Lunch is at noon." in read.content[0].text and closed.is_error and "| 42 |" in worked_out.content[0].text
    assert verified.structured_content["result"][0]["verdict"] == "confirmed"
    assert asked.structured_content["citations"][0]["quote"] == "Lunch is at noon."
    assert asked.structured_content["certainty"] == "sure"
    assert [each["source"] for each in found.structured_content["result"]] == ["a.txt"]
    assert wrong.is_error and "no collection named" in wrong.content[0].text


def test_mcp_ignores_the_env_file_of_the_folder_that_starts_it(lunch, server, tmp_path):
    async def ask(*options):
        program = StdioServerParameters(
            command=sys.executable, args=["-m", "rag_core", "mcp", *options], env=dict(os.environ), cwd=tmp_path
        )
        async with stdio_client(program, sys.__stderr__) as streams, ClientSession(*streams) as session:
            await session.initialize()
            return await session.call_tool("ask", {"question": "When is lunch?"})

    server.replies = [Fail(400)]
    (tmp_path / ".env").write_text("".join(f"FOOTNOTE_{k.upper()}={v}\n" for k, v in server.settings().items()))
    assert not asyncio.run(ask()).is_error and server.requests == []
    assert not asyncio.run(ask("--env-file", ".env")).is_error and server.requests


@pytest.mark.usefixtures("only_in_ci")
def test_schemathesis_finds_no_server_error(api, lunch, monkeypatch, tmp_path):
    monkeypatch.setenv("FOOTNOTE_REQUESTS_A_MINUTE", "100000")
    options = [
        "--checks",
        "not_a_server_error",
        "--max-examples",
        "12",
        "--seed",
        "1",
        "--phases",
        "coverage,fuzzing",
        "--exclude-path-regex",
        "/documents/fetch",  # It would fetch whatever address was made up.
        "--request-timeout",
        "120",
    ]
    command = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        "run",
        f"{api.address}/api/openapi.json",
        *options,
        "-H",
        f"Authorization: Bearer {api.tokens.issue('write', 900)}",
    ]
    done = subprocess.run(
        command, capture_output=True, text=True, cwd=tmp_path, env=os.environ | {"NO_PROXY": "127.0.0.1"}
    )
    assert done.returncode == 0 and "Tested: 16" in done.stdout, done.stdout[-4000:] + done.stderr[-1000:]
