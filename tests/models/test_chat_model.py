import pytest
import tenacity

from rag_core import Settings
from rag_core.agent.small_tasks import try_connection
from rag_core.errors import ChatError
from rag_core.models import token_counts
from rag_core.models.backends.ollama import recipient
from rag_core.models.chat_model import ChatModel
from tests.scripted import Fail, Say
from tests.servers import free_port

HELLO = [{"role": "user", "content": "Hello"}]
KEY = "sk-secret-0123456789"
both = pytest.mark.parametrize("provider", ["ollama", "openai"])


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(tenacity.nap, "time", type("Clock", (), {"sleep": taken.append}))
    return taken


def complete(server, provider, *replies, **settings):
    server.replies = list(replies)
    return ChatModel(Settings(**server.settings(provider) | settings)).complete(HELLO, 50)


@both
def test_it_backs_off_and_honours_retry_after(server, provider, pauses):
    replies = [Fail(500), Fail(503), Fail(429, headers={"Retry-After": "7"}), "Hi"]
    assert complete(server, provider, *replies, llm_retries=3).text == "Hi"
    assert pauses == [0.5, 1, 7]


@both
@pytest.mark.parametrize(
    ("reply", "fault", "requests"),
    [
        (Fail(401, {"message": f"Incorrect key {KEY}"}), "key", 1),
        (Fail(429, {"code": "insufficient_quota"}), "quota", 1),
        (Fail(429, headers={"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}), "busy", 1),
        (Fail(500, f"crashed with {KEY}"), "server", 3),
        (Fail(404, "model not found"), "rejected", 1),
        (Fail(400, {"type": "exceed_context_size_error"}), "overflow", 1),
        (Say(["Half an ans"], finish=None), "broken", 1),
    ],
)
def test_each_failure_has_its_kind_and_only_some_are_retried(server, provider, pauses, reply, fault, requests):
    with pytest.raises(ChatError) as raised:
        complete(server, provider, reply, llm_key=KEY)
    assert (raised.value.fault, len(server.requests)) == (fault, requests)
    assert KEY not in str(raised.value)
    assert server.keys[0] == f"Bearer {KEY}"


@both
def test_a_silent_or_absent_server(server, provider):
    with pytest.raises(ChatError, match="silent"):
        complete(server, provider, Say(["late"], delay=2), llm_timeout=0.3)
    with pytest.raises(ChatError, match="nothing answers"):
        complete(server, provider, "", llm_url=f"http://127.0.0.1:{free_port()}")


def test_ollama_is_told_its_window_and_not_to_cut(server):
    server.window = 2048
    complete(server, "ollama", "Hi")
    assert server.requests[0]["options"] == {"num_ctx": 2048, "num_predict": 50, "temperature": 0.2}
    assert server.requests[0]["truncate"] is False


def test_a_reasoning_model_gets_only_what_it_accepts(server):
    complete(server, "openai", "Hi", llm="openai:o3-mini")
    assert server.requests[0].keys() & {"temperature", "max_tokens", "max_completion_tokens"} == {
        "max_completion_tokens"
    }


def test_a_parameter_that_the_server_refuses_is_dropped(server):
    refusals = [
        Fail(400, "Unsupported: 'max_tokens'. Use 'max_completion_tokens'."),
        Fail(400, "Unsupported: temperature"),
    ]
    assert complete(server, "openai", *refusals, "Hi").text == "Hi"
    sent = [request.keys() & {"temperature", "max_tokens", "max_completion_tokens"} for request in server.requests]
    assert sent == [{"temperature", "max_tokens"}, {"temperature", "max_completion_tokens"}, {"max_completion_tokens"}]


def test_openais_key_goes_to_no_other_server(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    complete(server, "openai", "Hi")
    assert KEY not in server.keys[0]


@pytest.mark.slow
def test_the_estimate_is_never_below_a_real_tokenizers_count():
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
    texts = [
        "The warranty lasts for two years from the date of purchase.",
        "임차인이 계약을 중도에 해지하려면 3개월 전에 서면으로 통지하여야 한다.",
        "wsctl export --from 2025-01-01 --format csv > readings.csv\n| E-204 | $1,250.50 |",
    ]
    for text in texts:
        assert token_counts.at_least(text) <= len(tokenizer.encode(text)) <= token_counts.estimate(text)


@both
def test_a_model_that_imitates_the_sources_is_stopped(server, provider):
    reply = complete(server, provider, Say(['<source id="5">Two years.</sou', "rce>", '<source id="6">Two years.']))
    assert reply.text == '<source id="5">Two years.</source>'


def test_what_the_environment_has_for_openai_goes_to_no_other_server(server, monkeypatch):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway-Key: private-1\nAuthorization: Bearer private-2")
    monkeypatch.setenv("OPENAI_ORG_ID", "private-3")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "private-4")
    server.replies = ["OK"]
    assert try_connection(Settings(**server.settings(), llm_key="this-servers-own"))[0]
    assert server.keys == ["Bearer this-servers-own"] and "private" not in server.headers_seen[0]


@pytest.mark.parametrize("provider", ["ollama", "openai"])
def test_a_local_ollama_is_asked_whether_it_passes_text_on(server, provider):
    settings, server.replies = Settings(**server.settings(provider)), ["OK"]
    assert recipient(settings) is None
    server.shows = {"remote_host": "https://cloud.example:443"}
    assert try_connection(settings)[1].endswith("Text is sent to cloud.example.")


@pytest.mark.parametrize(
    ("provider", "thought"),
    [("ollama", {"thinking": "Hm"}), ("openai", {"reasoning_content": "Hm"}), ("openai", "<think>Hm")],
)
def test_a_model_that_spends_its_tokens_on_thought_gets_room_for_it(server, provider, thought):
    server.window = 16_000
    server.replies = [Say([thought], finish="length"), Say([thought, "</think>" * isinstance(thought, str), "Hi"])]
    model = ChatModel(Settings(**server.settings(provider)))
    assert [model.complete(HELLO, 50).text for _ in range(2)] == ["Hi", "Hi"]
    assert [request.get("max_tokens") or request["options"]["num_predict"] for request in server.requests] == [
        50,
        8050,
        8050,
    ]
    server.replies = [Say([thought], finish="length")]
    with pytest.raises(ChatError, match="on thinking"):
        model.complete(HELLO, 50)


def test_gpt_oss_is_asked_to_think_little_under_any_name(server):
    server.shows = {"model_info": {"general.architecture": "gptoss"}}
    complete(server, "ollama", "Hi")
    assert server.requests[0]["think"] == "low"


@pytest.mark.parametrize("reply", [Say(["The rent is"], finish="content_filter"), Say([{"refusal": "I cannot help."}])])
def test_a_withheld_reply_is_no_answer(server, reply):
    with pytest.raises(ChatError, match="withheld"):
        complete(server, "openai", reply)


def test_the_window_is_asked_for_again_after_a_failure(server):
    model, server.listing_fails = ChatModel(Settings(**server.settings())), True
    assert model.window == 4096
    server.listing_fails = False
    assert model.window == 8192


@both
@pytest.mark.parametrize(("body", "said"), [("Country not supported", "Country"), ("Invalid API key", "key")])
def test_a_403_names_its_cause(server, provider, body, said):
    with pytest.raises(ChatError, match=said) as raised:
        complete(server, provider, Fail(403, body))
    assert (raised.value.fault == "key") == (said == "key")
