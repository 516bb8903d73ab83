"""From a file to a chat answer, with a real Ollama and a real, very small model, through both providers."""

import asyncio
import os
import shutil
import subprocess

import pytest
from huggingface_hub import snapshot_download

from rag_core import Assistant, Library, Settings
from rag_core.answering.writing import small_tasks
from rag_core.errors import ChatError
from rag_core.models.chat_model import ChatModel
from tests.answering.checks import assert_accounted_for
from tests.files import pdf
from tests.servers import free_port, stop, wait_for

CHATML = "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"


@pytest.fixture(scope="module")
def ollama(missing, tmp_path_factory):
    if not shutil.which("ollama"):
        missing("Ollama is not on PATH")
    folder, host = tmp_path_factory.mktemp("ollama"), f"127.0.0.1:{free_port()}"
    snapshot_download(
        "HuggingFaceTB/SmolLM2-135M-Instruct",
        local_dir=folder / "w",
        allow_patterns=["*.json", "*.txt", "model.safetensors"],
    )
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


@pytest.mark.parametrize(("provider", "path"), [("ollama", ""), ("openai", "/v1")])
def test_ingest_to_chat(ollama, provider, path):
    settings = Settings(llm=f"{provider}:tiny", llm_url=ollama + path, temperature=0, max_answer_tokens=60)
    library = Library(settings)
    library.add_uploads([("lease.pdf", pdf(["The rent is 900 pounds a month."]))])
    answer = asyncio.run(Assistant(library).chat([], "How much is the rent?"))
    assert answer.trace.model_calls[0].reply
    assert not {"model_failed", "prompt_cut"} & {notice.code for notice in answer.notices}
    # So small a model may write anything. Whatever it is, the answer must be a refusal or be accounted for.
    if not answer.refused:
        assert_accounted_for(answer)
        assert "900" in answer.citations[0].quote
    assert small_tasks.classify(ChatModel(settings), "hello") in ("question", "summary", "chitchat", "unknown")


def test_an_overlong_prompt_is_refused_and_not_cut(ollama):
    model = ChatModel(Settings(llm="ollama:tiny", llm_url=ollama, llm_window=512))
    with pytest.raises(ChatError) as raised:
        model.complete([{"role": "user", "content": "word " * 2000}], 10)
    assert raised.value.fault == "overflow"
