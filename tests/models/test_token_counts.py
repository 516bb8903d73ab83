"""OpenAI's models are counted by tiktoken, and a vocabulary that cannot be had costs only exactness."""

import os
import socket
import subprocess
import sys

import pytest
import tiktoken

from rag_core import Settings
from rag_core.models import token_counts
from rag_core.models.chat_model import ChatModel

TEXT = "The warranty lasts two years. <|endoftext|>"


@pytest.fixture
def a_token_for_each_byte(monkeypatch):
    ranks = {bytes([byte]): byte for byte in range(256)}
    encoding = tiktoken.Encoding(
        "bytes", pat_str=r"[\s\S]", mergeable_ranks=ranks, special_tokens={"<|endoftext|>": 256}
    )
    monkeypatch.setitem(tiktoken.registry.ENCODINGS, "o200k_base", encoding)
    token_counts.exact_counter.cache_clear()
    yield
    token_counts.exact_counter.cache_clear()


def test_only_one_of_openais_models_is_counted_by_its_vocabulary(a_token_for_each_byte):
    def count(llm, **settings):
        return ChatModel(Settings(llm=llm, llm_key="none", **settings)).count(TEXT)

    assert count("openai:gpt-4o") == len(TEXT) != token_counts.estimate(TEXT)
    assert (
        count("openai:qwen3") == count("openai:gpt-4o", llm_url="http://127.0.0.1:1/v1") == token_counts.estimate(TEXT)
    )


def test_a_download_that_hangs_leaves_an_estimate_and_lets_the_program_end(tmp_path):
    program = "from rag_core.models.token_counts import exact_counter; print(exact_counter('gpt-4o'))"
    with socket.create_server(("127.0.0.1", 0)) as silent:
        proxy = f"http://127.0.0.1:{silent.getsockname()[1]}"
        env = os.environ | {"https_proxy": proxy, "no_proxy": "", "NO_PROXY": "", "TIKTOKEN_CACHE_DIR": str(tmp_path)}
        done = subprocess.run([sys.executable, "-c", program], env=env, capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == ("None\n", "")
