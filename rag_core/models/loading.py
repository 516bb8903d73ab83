"""What the local models share: one copy in a process, the choice of runtime, and errors that name the model."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar

from rag_core.errors import ModelError, cause_of
from rag_core.models.files import lacking, model_folder
from rag_core.models.runtime import device
from rag_core.settings import Runtime

# One at a time: transformers imports itself lazily, and not safely from two threads.
_loading = threading.Lock()
ON_TORCH = "is of a kind that only torch runs, which on a processor is slower and takes more memory."
logger = logging.getLogger(__name__)


class LocalModel:
    head: ClassVar[str]
    """The class that runs it, in `models.compiled.heads` and in `models.on_torch`."""
    _loaded: ClassVar[dict[tuple[str, str, Runtime], Any]] = {}
    _fallen: ClassVar[set[str]] = set()

    def __init__(self, name: str, runtime: Runtime = "auto") -> None:
        self.name, self.runtime = name, runtime

    @property
    def has_fallen_to_torch(self) -> bool:
        """Known once it is loaded."""
        return self.name in self._fallen

    def load(self) -> None:
        with self._running():
            pass

    @contextmanager
    def _running(self) -> Iterator[Any]:
        key = (self.head, self.name, self.runtime)
        try:
            if key not in self._loaded:
                folder = model_folder(self.name)
                with _loading:
                    if key not in self._loaded:
                        self._loaded[key] = self._load(folder)
            yield self._loaded[key]
        except ModelError:
            raise
        except Exception as error:  # the runtimes raise errors of every kind
            raise ModelError(f"The model {self.name} failed: {cause_of(error)}.") from error

    def _load(self, folder: Path) -> Any:
        if part := lacking(folder):
            raise ModelError(f"The model {self.name} failed: its folder has no {part}.")
        if self.runtime == "onnx" or (self.runtime == "auto" and device() == "cpu"):
            from rag_core.models.compiled import encoder, heads

            with suppress(encoder.UnsupportedError):
                return getattr(heads, self.head)(folder)
            self._fallen.add(self.name)
            logger.warning("The model %s %s", Path(self.name).name, ON_TORCH)
        from rag_core.models import on_torch

        return getattr(on_torch, self.head)(folder)
