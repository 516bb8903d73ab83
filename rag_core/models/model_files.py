"""Finds a model's folder, downloading it from Hugging Face only if it is not on this machine."""

import json
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from rag_core.errors import ModelError, cause_of
from rag_core.messages import say
from rag_core.schemas import OnProgress, Progress

_DESCRIPTIONS = ["*.json", "*.txt", "*.model"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*"]
_WEIGHTS = ("*.safetensors", "*pytorch_model*.bin")
_downloading = threading.Lock()
_on_their_way: dict[str, int] = {}
_unconfirmed: dict[str, Path] = {}
"""The folders of models that look complete, though the hub could not be asked to confirm it."""
_COMMON = ["config.json", "model.safetensors", "special_tokens_map.json", "tokenizer_config.json"]
_SENTENCE_MODEL = ["modules.json", "sentence_bert_config.json", "1_Pooling/config.json"]


def download_ahead(names: Sequence[str], on_progress: OnProgress) -> dict[str, ModelError]:
    """Downloads the models, and returns the error of each one that failed.

    Meanwhile, other threads do without the models that have not arrived, and do not wait for them.
    """
    failures = {}
    _on_their_way.update(dict.fromkeys(names, threading.get_ident()))
    try:
        for name in names:
            try:
                model_folder(name, on_progress)
            except ModelError as error:
                failures[name] = error
    finally:
        for name in names:
            _on_their_way.pop(name, None)
    return failures


def any_on_its_way() -> bool:
    return not all(map(local_folder, list(_on_their_way)))


def local_folder(name: str) -> Path | None:
    """Returns the model's folder only if it is known to be complete.

    It never touches the network, so a machine without one starts at once.
    """
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    if not (snapshot := _snapshot(name)):
        return None
    listing = _listing(snapshot)
    if name in PINS:
        files = PINS[name].files
    elif listing.exists():
        files = listing.read_text("utf-8").splitlines()
    else:
        return None
    return snapshot if files and all((snapshot / file).is_file() for file in files) else None


def model_folder(name: str, on_progress: OnProgress | None = None) -> Path:
    """Returns the model's folder, downloading it if needed. A download that any program cut off is finished."""
    if folder := local_folder(name) or _unconfirmed.get(name):
        return folder
    if _on_their_way.get(name, threading.get_ident()) != threading.get_ident():
        raise ModelError(say("models.on_its_way", name=name))
    with _downloading:
        try:
            return local_folder(name) or _download(name, on_progress or (lambda progress: None))
        except Exception as error:  # The hub's client raises its own errors, its HTTP library's and the system's.
            snapshot = _snapshot(name)
            if snapshot and name not in PINS and not _listing(snapshot).exists() and not lacking(snapshot):
                return _unconfirmed.setdefault(name, snapshot)
            key = "models.partly_here" if snapshot else "models.not_here"
            raise ModelError(say(key, name=name, cause=cause_of(error))) from error


def lacking(folder: Path) -> str | None:
    """Names a part that the folder's own files show to be missing, or returns None.

    Without some parts, a model still loads but gives wrong vectors.
    """
    if not any(any(folder.rglob(pattern)) for pattern in _WEIGHTS):
        return "weights"
    modules = folder / "modules.json"
    if not modules.exists():
        return modules.name if any(folder.glob("*_Pooling")) else None
    for module in json.loads(modules.read_bytes()):
        if module["type"].endswith(("Pooling", "Dense")):
            config = f"{module['path']}/config.json"
            if not (folder / config).is_file():
                return config
    return None


def _snapshot(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json", revision=PINS[name].revision if name in PINS else None)
    except ValueError:  # The name is not that of a repository.
        return None
    return Path(config).parent if isinstance(config, str) else None


def _listing(snapshot: Path) -> Path:
    """Returns the path of the list of the files that our download set out to fetch."""
    return snapshot.parents[1] / f"footnote-{snapshot.name}.txt"


def _download(name: str, on_progress: OnProgress) -> Path:
    from huggingface_hub import HfApi, hf_hub_download

    revision: str | None = None
    if name in PINS:
        revision = PINS[name].revision
    elif partial_snapshot := _snapshot(name):
        # A model that is partly here keeps its revision, since a library may have vectors from it.
        revision = partial_snapshot.name
    listed = HfApi().model_info(name, revision=revision, files_metadata=True, timeout=20).siblings or []
    sizes = {file.rfilename: file.size or 0 for file in listed if not _matches(file.rfilename, _OTHER_RUNTIMES)}
    weights: list[str] = []
    for pattern in _WEIGHTS:
        weights = [file for file in sizes if fnmatch(file, pattern)]
        if weights:
            break
    if not weights:
        raise ModelError(say("models.no_weights"))
    descriptions = [file for file in sizes if _matches(file, _DESCRIPTIONS)]
    files = descriptions + sorted(weights, key=lambda file: -file.count("/"))
    total = sum(sizes[file] for file in files)
    done = 0

    def advance(count: int) -> None:
        nonlocal done
        done += count
        on_progress(Progress(stage="downloading", name=name, done=done, total=max(total, done)))

    fetch = partial(hf_hub_download, name, revision=revision, tqdm_class=_reporting_bar(advance))
    snapshot = Path(fetch(files[0])).parents[files[0].count("/")]
    with suppress(OSError):  # The cache may be read-only.
        _listing(snapshot).write_text("\n".join(files), "utf-8")
    for file in files[1:]:
        fetch(file)
    return snapshot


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


class Pin(NamedTuple):
    revision: str
    files: list[str]


PINS = {
    "ibm-granite/granite-embedding-107m-multilingual": Pin(
        "d6cffd338414d6a1c1f5decfad5fec62eebc90d5", [*_COMMON, *_SENTENCE_MODEL, "tokenizer.json"]
    ),
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1": Pin(
        "1427fd652930e4ba29e8149678df786c240d8825", [*_COMMON, "tokenizer.json"]
    ),
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7": Pin(
        "b5113eb38ab63efdd7f280f8c144ea8b13f978ce", [*_COMMON, "added_tokens.json", "tokenizer.json"]
    ),
}
