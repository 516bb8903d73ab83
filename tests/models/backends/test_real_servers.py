"""From a file to a chat answer, with a real Ollama, a real llama.cpp and a real, very small model."""

import asyncio
import os
import shutil
import subprocess

import pytest
from huggingface_hub import hf_hub_download

from rag_core import Assistant, Library, Settings
from rag_core.errors import ChatError
from rag_core.guardrails import judge_trial
from rag_core.models.backends.local_servers import look_for
from rag_core.models.chat_model import ChatModel
from tests.answering.checks import assert_accounted_for
from tests.files import pdf
from tests.servers import free_port, stop, wait_for

CHATML = "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"


@pytest.fixture(scope="module")
def folder(only_in_ci, tmp_path_factory):
    return tmp_path_factory.mktemp("ollama")


@pytest.fixture(scope="module")
def ollama(only_in_ci, missing, folder):
    if not shutil.which("ollama"):
        missing("Ollama is not on PATH")
    host = f"127.0.0.1:{free_port()}"
    for name in (
        "config.json",
        "tokenizer.json",
        "tokenizer_config.json",
        "special_tokens_map.json",
        "model.safetensors",
    ):
        hf_hub_download("HuggingFaceTB/SmolLM2-135M-Instruct", name, local_dir=folder / "w")
    (folder / "w" / "Modelfile").write_text(f'FROM .\nTEMPLATE """{CHATML}"""\nPARAMETER stop "<|im_end|>"\n')
    env = os.environ | {"OLLAMA_HOST": host, "OLLAMA_MODELS": str(folder / "models"), "OLLAMA_NO_CLOUD": "1"}
    with (folder / "log").open("w") as log:
        server = subprocess.Popen(["ollama", "serve"], env=env, stdout=log, stderr=log)
    try:
        wait_for(f"http://{host}", server, folder / "log")
        subprocess.run(["ollama", "create", "tiny"], cwd=folder / "w", env=env, check=True, capture_output=True)
        yield f"http://{host}"
    finally:
        stop(server)


@pytest.fixture(scope="module")
def llama_cpp(only_in_ci, missing, ollama, folder):
    """It serves the GGUF file that Ollama made."""
    if not shutil.which("llama-server"):
        missing("llama.cpp is not on PATH")
    weights, port = max((folder / "models" / "blobs").iterdir(), key=lambda path: path.stat().st_size), free_port()
    command = [
        "llama-server",
        "-m",
        weights,
        "--port",
        str(port),
        "-c",
        "2048",
        "-np",
        "1",
        "--chat-template",
        "chatml",
    ]
    with (folder / "llama.log").open("w") as log:
        server = subprocess.Popen(command, stdout=log, stderr=log)
    try:
        wait_for(f"http://127.0.0.1:{port}/health", server, folder / "llama.log")
        yield f"http://127.0.0.1:{port}"
    finally:
        stop(server)


def test_both_are_found_with_their_models(ollama, llama_cpp):
    first, second = look_for([ollama, llama_cpp])
    assert (first.name, first.models, second.name, len(second.models)) == ("Ollama", ["tiny:latest"], "llama.cpp", 1)


def test_llama_cpp_gives_its_window_and_refuses_an_overlong_prompt(llama_cpp):
    model = ChatModel(Settings(llm="openai:tiny", llm_url=f"{llama_cpp}/v1"))
    assert model.window == 2048
    with pytest.raises(ChatError) as raised:
        model.complete([{"role": "user", "content": "word " * 3000}], 10)
    assert (raised.value.fault, raised.value.window) == ("overflow", 2048)


@pytest.mark.parametrize(
    ("real", "provider", "path"),
    [("ollama", "ollama", ""), ("ollama", "openai", "/v1"), ("llama_cpp", "openai", "/v1")],
)
def test_ingest_to_chat(ollama, llama_cpp, real, provider, path):
    address = {"ollama": ollama, "llama_cpp": llama_cpp}[real] + path
    settings = Settings(llm=f"{provider}:tiny", llm_url=address, temperature=0, max_answer_tokens=60, check_by="local")
    library = Library(settings)
    library.add_uploads([("lease.pdf", pdf(["The rent is 900 pounds a month."]))])
    answer = asyncio.run(Assistant(library).chat([], "How much is the rent?"))
    assert answer.trace.model_calls[0].reply
    assert not {"model_failed", "prompt_cut"} & {notice.code for notice in answer.notices}
    # So small a model may write anything. Whatever it is, the answer must be a refusal or be accounted for.
    if not answer.refused:
        assert_accounted_for(answer)
        assert "900" in answer.citations[0].quote


def test_so_small_a_model_fails_the_judges_trial(ollama):
    settings = Settings(llm="ollama:tiny", llm_url=ollama, llm_window=3000)
    assert not judge_trial.take_trial(ChatModel(settings), settings).is_passed


def test_an_overlong_prompt_is_refused_and_not_cut(ollama):
    model = ChatModel(Settings(llm="ollama:tiny", llm_url=ollama, llm_window=512))
    with pytest.raises(ChatError) as raised:
        model.complete([{"role": "user", "content": "word " * 2000}], 10)
    assert raised.value.fault == "overflow"
