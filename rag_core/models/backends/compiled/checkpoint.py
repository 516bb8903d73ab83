"""A checkpoint's tensors, read from its file only as they are needed."""

import json
import threading
import weakref
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rag_core.models.backends.runtime import reader_change

Floats = NDArray[np.float32]
_TYPES = {"F32": np.float32, "F16": np.float16}
_ROWS_KEPT = 4096


class Tensors:
    """Reads whole tensors, or single rows of one, from a safetensors file.

    Three quarters of a multilingual model is its vocabulary, of which a library uses a small part. The safetensors
    package maps the file, and the system then counts far more than those rows as in use.
    """

    def __init__(self, path: Path) -> None:
        self._file = path.open("rb", buffering=0)
        self._lock = threading.Lock()
        header_length = int.from_bytes(self._file.read(8), "little")
        self._start = 8 + header_length
        header = json.loads(self._file.read(header_length))
        self._tensors = {
            name.removeprefix("roberta.").removeprefix("bert.").removeprefix("deberta."): facts
            for name, facts in header.items()
        }
        # Rows are cached, since each read releases the interpreter lock and then waits milliseconds to get it back.
        self._row = lru_cache(_ROWS_KEPT)(self._read)
        weakref.finalize(self, self._file.close)

    def __contains__(self, name: str) -> bool:
        return name in self._tensors

    def __getitem__(self, name: str) -> Floats:
        start, stop = self._tensors[name]["data_offsets"]
        return self._floats(name, self._read(start, stop - start)).reshape(self._tensors[name]["shape"])

    def rows(self, name: str, numbers: Sequence[int]) -> Floats:
        start, stop = self._tensors[name]["data_offsets"]
        size = (stop - start) // self._tensors[name]["shape"][0]
        data = b"".join(self._row(start + number * size, size) for number in numbers)
        return self._floats(name, data).reshape(len(numbers), -1)

    def _floats(self, name: str, data: bytes) -> Floats:
        if self._tensors[name]["dtype"] == "BF16":  # A BF16 number is the upper half of a 32-bit float.
            return (np.frombuffer(data, np.uint16).astype(np.uint32) << 16).view(np.float32)
        return np.frombuffer(data, _TYPES[self._tensors[name]["dtype"]]).astype(np.float32)

    def _read(self, start: int, size: int) -> bytes:
        with self._lock:
            self._file.seek(self._start + start)
            return self._file.read(size)


class ReaderTensors(Tensors):
    def __getitem__(self, name: str) -> Floats:
        return np.asarray(super().__getitem__(name) + reader_change(name), np.float32)
