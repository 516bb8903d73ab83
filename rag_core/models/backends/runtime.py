"""Chooses the device and the threads that the local models run on."""

import logging
import os
import platform
import shutil
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

import numpy as np

from rag_core.errors import cause_of
from rag_core.models.vectors import Vectors

T = TypeVar("T")
Text = TypeVar("Text", str, tuple[str, str])

MOST_TOKENS = 512
READER_WINDOW = 320
READER_CHANGES = Path(__file__).parents[1] / "reader.npz"
CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
_GIVING_WAY = 10
"""A background thread's niceness. It gets a tenth of a core that a question wants, and so is never starved."""
_is_background = ContextVar("is_background", default=False)
logger = logging.getLogger(__name__)


def reader_change(name: str) -> Vectors | float:
    """Gives what training has added to a tensor of the default reranker. A matrix's change is stored in 8 bits."""
    with np.load(READER_CHANGES) as saved:
        return saved[name] * saved.get(f"{name}.scales", np.float32(1)) if name in saved else 0


def has_torch() -> bool:
    """Whether the `torch` extra is installed. It imports nothing."""
    return all(find_spec(name) for name in ("torch", "sentence_transformers"))


def seems_to_have_gpu() -> bool:
    is_apple = sys.platform == "darwin" and platform.machine() == "arm64"
    gpu_files = (Path("/dev/nvidiactl"), Path("/dev/kfd"))
    return bool(is_apple or shutil.which("nvidia-smi") or any(path.exists() for path in gpu_files))


@cache
def device() -> str:
    """Returns "cuda", "mps" or "cpu". torch takes seconds to import, so it is asked only if a GPU seems likely."""
    if not (seems_to_have_gpu() and has_torch()):
        return "cpu"
    import torch

    if torch.cuda.is_available():
        return usable("cuda")
    return usable("mps" if torch.backends.mps.is_available() else "cpu")


def usable(wanted: str) -> str:
    """Returns the wanted device if a small computation runs on it, and otherwise "cpu".

    torch calls a card available even if it has no code for one so old. That shows only when something runs.
    """
    import torch

    try:
        ones = torch.ones(2, 2, device=wanted)
        (ones @ ones).relu().sum().item()
    except (RuntimeError, AssertionError) as error:
        logger.warning("torch cannot use the GPU (%s), so the models run on the processor.", cause_of(error))
        return "cpu"
    return wanted


@contextmanager
def in_the_background() -> Iterator[None]:
    """Within this block, the work of `side_by_side` gives way to questions, in this process or another."""
    token = _is_background.set(True)
    try:
        yield
    finally:
        _is_background.reset(token)


def side_by_side(work: Callable[[Text], T], texts: Sequence[Text]) -> list[T]:
    """Runs `work` on the texts, one text to a core, which is faster than dividing each text among the cores."""
    if len(texts) == 1 and not _is_background.get():
        return [work(texts[0])]
    return list(ahead(work, texts))


def ahead(work: Callable[[Text], T], texts: Sequence[Text]) -> Generator[T, None, None]:
    """Yields each text's result while the next texts are worked on. Closing it drops those that are not yet begun."""
    yield from _threads(_is_background.get(), os.getpid()).map(work, texts)


def give_way() -> None:
    """Lowers this thread's priority for the rest of its life. Only Linux has a priority for each thread."""
    if sys.platform == "linux":
        with suppress(OSError):  # The priority is lower already.
            thread = threading.get_native_id()
            os.setpriority(os.PRIO_PROCESS, thread, max(_GIVING_WAY, os.getpriority(os.PRIO_PROCESS, thread)))


@cache
def _threads(is_background: bool, process: int) -> ThreadPoolExecutor:
    """Returns a pool of threads. `process` is in the cache's key, since a fork has none of its parent's threads."""
    return ThreadPoolExecutor(CORES, "footnote-model", give_way if is_background else None)
