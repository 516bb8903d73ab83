"""Finds a model's folder, downloading it from Hugging Face only if it is not on this machine."""

import threading
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from rag_core.errors import ModelError, cause_of
from rag_core.schemas import OnProgress, Progress

_DESCRIPTIONS = ["*.json", "*.txt", "*.model"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*"]
_WEIGHTS = ("*.safetensors", "*pytorch_model*.bin")
_downloading = threading.Lock()


def local_folder(name: str) -> Path | None:
    """Never touches the network, so that a machine without one starts with no wait."""
    from huggingface_hub import try_to_load_from_cache

    if (folder := Path(name).expanduser()).is_dir():
        return folder
    try:
        config = try_to_load_from_cache(name, "config.json")
    except ValueError:  # not a repository's name
        return None
    # Weights are fetched last, so a folder that has them is whole.
    if isinstance(config, str) and any(any(Path(config).parent.glob(pattern)) for pattern in _WEIGHTS):
        return Path(config).parent
    return None


def model_folder(name: str, on_progress: OnProgress | None = None) -> Path:
    if folder := local_folder(name):
        return folder
    with _downloading:
        try:
            return local_folder(name) or _download(name, on_progress or (lambda progress: None))
        except Exception as error:  # the hub's client raises its own errors, its HTTP library's and the system's
            raise ModelError(
                f"The model {name} is not a folder on this machine and could not be downloaded ({cause_of(error)})."
            ) from error


def _download(name: str, on_progress: OnProgress) -> Path:
    from huggingface_hub import HfApi, hf_hub_download

    listed = HfApi().model_info(name, files_metadata=True, timeout=20).siblings or []
    sizes = {file.rfilename: file.size or 0 for file in listed if not _matches(file.rfilename, _OTHER_RUNTIMES)}
    weights = next(filter(None, ([file for file in sizes if fnmatch(file, kind)] for kind in _WEIGHTS)), [])
    if not weights:
        raise ModelError("it has no PyTorch weights")
    files = [file for file in sizes if _matches(file, _DESCRIPTIONS)] + sorted(weights, key=lambda f: -f.count("/"))
    total, done = sum(sizes[file] for file in files), 0

    def advance(count: int) -> None:
        nonlocal done
        done += count
        on_progress(Progress(stage="downloading", name=name, done=done, total=max(total, done)))

    paths = [hf_hub_download(name, file, tqdm_class=_reporting_bar(advance)) for file in files]
    return Path(paths[-1]).parents[files[-1].count("/")]


def _matches(file: str, patterns: list[str]) -> bool:
    return any(fnmatch(file, pattern) for pattern in patterns)


def _reporting_bar(advance: Callable[[int], None]) -> Any:
    """The hub reports progress only to a tqdm bar. This one draws nothing and passes the count on."""
    from huggingface_hub.utils.tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            advance(int(n or 0))

    return Bar
