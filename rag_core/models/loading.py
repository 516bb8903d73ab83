"""What the local models share: one copy in a process, the choice of runtime, and errors that name the model."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar

from rag_core.errors import ModelError, cause_of
from rag_core.extras import needs_extra
from rag_core.messages import say
from rag_core.models.backends.runtime import device, has_torch
from rag_core.models.model_files import lacking, model_folder
from rag_core.settings import Runtime

_loading: dict[tuple[str, str, Runtime], threading.Lock] = {}
# Models load on torch one at a time, since transformers imports itself lazily, and not safely from two threads.
_loading_on_torch = threading.Lock()
logger = logging.getLogger(__name__)


class NoTorchError(ModelError):
    """The model is whole, but only torch can run it, and that is not installed."""


class LocalModel:
    head: ClassVar[str]
    """The name of the class that runs the model, in `backends.compiled.heads` and in `backends.on_torch`."""
    _loaded: ClassVar[dict[tuple[str, str, Runtime], Any]] = {}
    _fallen: ClassVar[set[str]] = set()

    def __init__(self, name: str, runtime: Runtime = "auto") -> None:
        self.name, self.runtime = name, runtime

    @property
    def has_fallen_to_torch(self) -> bool:
        """Whether the model runs on torch because the ONNX backend lacks its kind. This is known once it is loaded."""
        return self.name in self._fallen

    def load(self) -> None:
        """Loads the model, and does whatever else its first use would wait for."""
        with self._running():
            pass

    @contextmanager
    def _running(self) -> Iterator[Any]:
        key = (self.head, self.name, self.runtime)
        try:
            if key not in self._loaded:
                folder = model_folder(self.name)
                with _loading.setdefault(key, threading.Lock()):
                    if key not in self._loaded:
                        self._loaded[key] = self._load(folder)
            yield self._loaded[key]
        except ModelError:
            raise
        except Exception as error:  # The runtimes raise errors of every kind.
            raise ModelError(say("models.failed", name=self.name, cause=cause_of(error))) from error

    def _load(self, folder: Path) -> Any:
        if part := lacking(folder):
            raise ModelError(say("models.part_missing", name=self.name, part=part))
        tries_onnx = self.runtime == "onnx" or (self.runtime == "auto" and device() == "cpu")
        if tries_onnx:
            from rag_core.models.backends.compiled import encoder, heads

            with suppress(encoder.UnsupportedError):
                return getattr(heads, self.head)(folder)
        if not has_torch():
            raise NoTorchError(needs_extra("torch", Path(self.name).name if tries_onnx else "FOOTNOTE_RUNTIME=torch"))
        if tries_onnx:
            self._fallen.add(self.name)
            logger.warning(say("models.on_torch", name=Path(self.name).name))
        with _loading_on_torch:
            from rag_core.models.backends import on_torch

            return getattr(on_torch, self.head)(folder)
