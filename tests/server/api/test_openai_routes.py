import json

import openai
import pytest

from tests.scripted import Say


@pytest.fixture
def client(api, add):
    add({"a.txt": "Lunch is at noon."}, collection="hr/office")
    http = openai.DefaultHttpxClient(trust_env=False)
    return openai.OpenAI(base_url=f"{api.address}/api/v1", api_key=api.tokens.issue("read", 600), http_client=http)


def said(text, role="user"):
    return {"role": role, "content": text}


def test_a_long_conversation_a_model_by_name_and_usage(client):
    assert client.models.retrieve("hr/office").id == "hr/office"
    with pytest.raises(openai.NotFoundError):
        client.models.retrieve("other")
    request = {
        "model": "footnote",
        "messages": [said("Hi"), said("Hello!", "assistant")] * 80 + [said("When is lunch?")],
    }
    whole = client.chat.completions.create(**request)
    assert "noon" in whole.choices[0].message.content
    assert whole.usage.total_tokens == whole.usage.prompt_tokens + whole.usage.completion_tokens > 160
    *_, last = client.chat.completions.create(**request, stream=True, stream_options={"include_usage": True})
    assert (last.choices, last.usage) == ([], whole.usage)


def test_housekeeping_is_not_searched(client):
    def reply(task):
        return client.chat.completions.create(model="footnote", messages=[said(task)]).choices[0].message.content

    history = f"<chat_history>\nUSER: When is lunch?\nASSISTANT: {'Noon. ' * 900}\n</chat_history>"
    assert json.loads(reply(f"### Task:\nGenerate a title.\n{history}")) == {"title": "When is lunch?"}
    assert json.loads(reply(f'### Task:\nAs {{"tags": ["a"]}}.\n{history}')) == {"tags": []}
    assert "noon" in reply("### Task:\nRespond.\n<user_query>\nWhen is lunch?\n</user_query>")


@pytest.fixture
def allowed(monkeypatch):
    monkeypatch.setenv("FOOTNOTE_CORS_ORIGINS", "https://chat.example.org/")


@pytest.mark.parametrize(("origin", "status"), [("https://chat.example.org", 200), ("https://other.example.org", 400)])
def test_a_preflight_passes_for_listed_origins_alone(allowed, api, origin, status):
    asked = {
        "Origin": origin,
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization",
    }
    reply = api.client("read").options("/api/v1/chat/completions", headers=asked | {"Authorization": ""})
    assert (reply.status_code, reply.headers.get("access-control-allow-origin") == origin) == (status, status == 200)


@pytest.fixture
def writing(server, monkeypatch):
    for name, value in (server.settings() | {"check_by": "local"}).items():
        monkeypatch.setenv(f"FOOTNOTE_{name.upper()}", value)


def test_a_stream_brings_each_checked_sentence(writing, server, client):
    server.replies = [Say(["Lunch is served at noon. [1]", " It costs 9 euros. [1]"])]
    request = {"model": "footnote", "messages": [said("When is lunch?")]}
    pieces = [chunk.choices[0].delta.content or "" for chunk in client.chat.completions.create(**request, stream=True)]
    assert pieces[0] == "Lunch is served at noon. [1]"
    assert pieces[1].startswith(" It costs 9 euros. (not confirmed")
    assert "".join(pieces) == client.chat.completions.create(**request).choices[0].message.content
