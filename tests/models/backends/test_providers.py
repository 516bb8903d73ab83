"""What each provider's API does differently, as its docs describe it."""

import pytest

from rag_core import Settings
from rag_core.errors import ChatError, SettingsError
from rag_core.models.backends.model_lists import model_names
from rag_core.models.chat_model import ChatModel
from tests.scripted import Fail, Say

HELLO = [{"role": "user", "content": "Hello"}]
KEY = "secret-0123456789"


@pytest.mark.parametrize(
    ("provider", "listing", "window"),
    [
        ("anthropic", {"id": "scripted", "max_input_tokens": 1_000_000}, 1_000_000),
        ("anthropic", {"id": "scripted"}, 200_000),
        ("gemini", {"id": "models/scripted"}, 1_000_000),
        ("azure", {"id": "scripted"}, 128_000),
        ("openrouter", {"id": "scripted", "context_length": 64_000}, 64_000),
        ("openai", {"id": "scripted", "owned_by": "organization_owner", "loaded_context_length": 32_768}, 32_768),
    ],
)
def test_models_are_listed_and_the_window_is_known(server, provider, listing, window):
    server.listing, settings = [listing, {"id": "text-embedding-3"}], Settings(**server.settings(provider), llm_key=KEY)
    assert model_names(settings) == ["scripted"]
    assert (ChatModel(settings).window, ChatModel(settings.changed(llm_window=9000)).window) == (window, 9000)
    _, headers = server.lookups[0]
    assert KEY in headers[{"anthropic": "x-api-key", "azure": "api-key"}.get(provider, "Authorization")]


def test_azures_deployment_address_works_and_is_recognised_under_another_provider(server):
    address = f"http://127.0.0.1:{server.server_port}/openai/deployments/mine/chat/completions?api-version=2024-10-21"
    server.replies = ["Hi"]
    assert ChatModel(Settings(llm="azure:mine", llm_url=address)).complete(HELLO, 50).text == "Hi"
    assert (server.requests[0]["path"], server.requests[0]["model"]) == ("/openai/v1/chat/completions", "mine")
    with pytest.raises(SettingsError, match="azure:"):
        Settings(llm="openai:mine", llm_url=address)


def test_a_key_in_the_environment_turns_nothing_on_and_goes_only_to_its_provider(server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    assert (Settings().llm, Settings(llm="anthropic:a").key, Settings(llm="gemini:a").key) == (None, KEY, None)
    assert Settings(**server.settings("anthropic")).key is None


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Fail(400, [{"error": {"message": "API key not valid. Please pass a valid API key."}}]), "refused the key"),
        (Say(["The rent is"], finish="content_filter: RECITATION"), "withheld"),
    ],
)
def test_geminis_failures(server, reply, cause):
    server.replies = [reply]
    with pytest.raises(ChatError, match=cause):
        ChatModel(Settings(**server.settings("gemini"))).complete(HELLO, 50)
    assert server.requests[0]["max_tokens"] > 4000


def test_thought_signatures_go_back_with_the_results_of_tools(scripted, server):
    signature = {"google": {"thought_signature": "abc"}}
    calls = [  # Gemini gives its calls no index, and says "stop" after them.
        {"id": f"c{n}", "type": "function", "function": {"name": "search", "arguments": f'{{"query": "{words}"}}'}}
        for n, words in enumerate(["leave", "rent"])
    ]
    calls[0]["extra_content"] = signature
    scripted(Say([{"tool_calls": [call]} for call in calls]), "[not found]", provider="gemini").ask("Leave and rent?")
    called, first, second = server.requests[1]["messages"][-3:]
    assert called["tool_calls"] == calls
    assert (first["tool_call_id"], second["tool_call_id"]) == ("c0", "c1")


def test_verdicts_are_read_from_a_server_that_ignores_the_schema_and_no_schema_has_references(scripted, server):
    assistant = scripted("It lasts two years. [1]", verdicts={"two": ("stated", "two years")}, provider="anthropic")
    judge = server.judge
    server.judge = lambda request: f"Here they are:\n```json\n{judge(request)}\n```"
    answer = assistant.ask("How long does the warranty last?")
    assert (answer.checked_by, answer.sentences[0].support) == ("model", "supported")
    assert "$ref" not in str([server.requests[0]["tools"], server.hearings[0]["response_format"]])
