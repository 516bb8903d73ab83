"""Who does the two slow parts of an ingest, parsing and embedding: this machine, or a `Cluster`."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple, Protocol

from rag_core.errors import UnreadableFileError
from rag_core.library.chunking import CHUNKER_VERSION
from rag_core.library.parser_processes import READERS, parse_in_subprocess
from rag_core.models.backends.runtime import in_the_background
from rag_core.models.embedder import Embedder
from rag_core.models.vectors import Vectors
from rag_core.reading import READER_VERSION, ocr
from rag_core.storage.records import Parsed

VERSION = f"{READER_VERSION}.{CHUNKER_VERSION}"
_MOST_FILES_AHEAD = 64
_MOST_BYTES_AHEAD = 16 * 2**20


class File(NamedTuple):
    slot: int
    """This is the file's position among the results."""
    name: str
    data: bytes
    by_ocr: tuple[int, ...] = ()
    """The pages to read from their pictures, whatever text they store."""


class Read(NamedTuple):
    parsed: Parsed
    version: str


Outcome = Read | UnreadableFileError


class Workers(Protocol):
    @property
    def passages_at_once(self) -> int: ...

    def parse(self, files: Iterable[File], seconds: float) -> Iterator[tuple[File, Outcome]]:
        """Yields each file with its outcome, in order. It takes from `files` only as it has room."""

    def embed(self, embedder: Embedder, texts: Sequence[str]) -> Iterator[Vectors]:
        """Yields the vectors of the texts in order, a batch at a time."""


class ThisMachine:
    passages_at_once = 256

    def parse(self, files: Iterable[File], seconds: float) -> Iterator[tuple[File, Outcome]]:
        waiting: deque[tuple[File, Future[Outcome]]] = deque()
        pool = ThreadPoolExecutor(READERS)
        try:
            for file in files:
                waiting.append((file, pool.submit(read, file, seconds)))
                while len(waiting) > 2 * READERS and (waiting[0][1].done() or _is_full([file for file, _ in waiting])):
                    first, reading = waiting.popleft()
                    yield first, reading.result()
            yield from ((file, reading.result()) for file, reading in waiting)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def embed(self, embedder: Embedder, texts: Sequence[str]) -> Iterator[Vectors]:
        with in_the_background():
            vectors = embedder.embed_passages(texts)
        yield vectors


def _is_full(waiting: list[File]) -> bool:
    """Says whether enough files are queued. While one reader has a long file, the others need many short ones."""
    return len(waiting) > _MOST_FILES_AHEAD or sum(len(file.data) for file in waiting) > _MOST_BYTES_AHEAD


def read(file: File, seconds: float) -> Outcome:
    try:
        parsed = parse_in_subprocess(file.name, file.data, seconds, file.by_ocr)
    except UnreadableFileError as error:
        return error
    if any(notice.code == "ocr_failed" for notice in parsed.notices):
        return Read(parsed, f"{VERSION}-unfinished")  # no reader has this version, so the next `add` tries again
    return Read(parsed, version_with_ocr() if parsed.wants_ocr else VERSION)


def version_with_ocr() -> str:
    """Returns the version with Tesseract's languages, so a file that needs OCR is read again once there are more."""
    return f"{VERSION}+{'+'.join(ocr.languages())}"


def is_older(version: str) -> bool:
    """Says whether a revision was read by an earlier release. A replica leaves alone what a later one has read."""
    return tuple(map(int, re.findall(r"\d+", version)[:2])) < (READER_VERSION, CHUNKER_VERSION)
