"""torch is an extra. Without it the default models run, and whatever needs it says how to install it."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from rag_core import Settings
from rag_core.models.model_files import model_folder

ABSENT = ("torch", "transformers", "sentence_transformers", "sklearn", "scipy")
PROGRAM = f"import sys; sys.modules.update(dict.fromkeys({ABSENT})); from rag_core.cli import main; main()"
COMMAND = f'{sys.executable} -m pip install "sentence-transformers>='


@pytest.fixture
def light(tmp_path):
    """Runs a command as on a machine with a GPU and without the extra."""
    (tmp_path / "nvidia-smi").touch(0o755)

    def run(*arguments, **settings):
        env = os.environ | {"PATH": str(tmp_path), "FOOTNOTE_RUNTIME": "auto"} | settings
        return subprocess.run([sys.executable, "-c", PROGRAM, *arguments], env=env, capture_output=True, text=True)

    return run


def test_the_default_models_answer_and_the_doctor_suggests_the_extra(light, tmp_path):
    (tmp_path / "a.txt").write_text("Visitors park in the north car park.")
    assert light("add", tmp_path / "a.txt").returncode == 0
    answer = json.loads(light("ask", "Where do visitors park?", "--json").stdout)
    assert (answer["answer"], answer["notices"]) == ("Visitors park in the north car park. [1]", [])
    examined = light("doctor")
    [line] = [line for line in examined.stdout.splitlines() if "GPU" in line]
    assert examined.returncode == 0 and line.startswith("warning") and COMMAND in line


def test_what_needs_torch_gives_the_command_that_installs_it(light, tmp_path):
    other = shutil.copytree(model_folder(Settings().embedder), tmp_path / "other-kind", copy_function=os.symlink)
    config = json.loads((other / "config.json").read_text())
    (other / "config.json").unlink()
    (other / "config.json").write_text(json.dumps(config | {"hidden_act": "relu"}))
    for name, settings in (
        ("other-kind", {"FOOTNOTE_EMBEDDER": str(other)}),
        ("RUNTIME", {"FOOTNOTE_RUNTIME": "torch"}),
    ):
        examined = light("doctor", **settings)
        [line] = [line for line in examined.stdout.splitlines() if "embedder" in line[:24]]
        assert examined.returncode == 1 and name in line and COMMAND in line
