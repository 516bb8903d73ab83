"""What the local models share: one copy in a process, one caller at a time, and errors that name the model."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar

from rag_core.errors import ModelError, cause_of
from rag_core.models.files import model_folder

_importing = threading.Lock()  # transformers imports itself lazily, and not safely from two threads


class LocalModel:
    _loaded: ClassVar[dict[tuple[type, str], Any]] = {}
    _locks: ClassVar[dict[tuple[type, str], threading.RLock]] = {}

    def __init__(self, name: str) -> None:
        self.name = name

    def load(self) -> None:
        with self._running():
            pass

    def _load(self, folder: Path) -> Any:
        raise NotImplementedError

    @contextmanager
    def _running(self) -> Iterator[Any]:
        key = (type(self), self.name)
        with self._locks.setdefault(key, threading.RLock()):  # a fast tokenizer cannot be shared between threads
            try:
                if key not in self._loaded:
                    folder = model_folder(self.name)
                    with _importing:
                        _silence_libraries()
                        self._loaded[key] = self._load(folder)
                yield self._loaded[key]
            except ModelError:
                raise
            except Exception as error:  # torch and transformers raise errors of every kind
                raise ModelError(f"The model {self.name} failed: {cause_of(error)}.") from error


def _silence_libraries() -> None:
    import transformers

    logging: Any = transformers.logging
    logging.set_verbosity_error()
    logging.disable_progress_bar()
