"""Times search without reranking, as one library grows to a million passages, and after 300 small adds.

The passages are a set's own, repeated with a sixth of their words changed. Each vector is its real one, moved part of
the way to another and blurred. They are stored by the code that `add` uses, which builds the indexes by itself.
"""

import os
import shutil
import statistics
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from benchmarks.hosting import megabytes
from benchmarks.sets import Set
from rag_core import Assistant, Library, Settings
from rag_core.library.workers import VERSION, File, Outcome, Read
from rag_core.models.embedder import Embedder
from rag_core.models.vectors import Vectors, unit
from rag_core.reading.references.outline import Outline
from rag_core.storage.records import Chunk, Parsed, Part

SIZES = (10_000, 100_000, 1_000_000)
_PASSAGES_A_FILE = 100
_SMALL_ADDS = 300
_TOP = 20


class Variations:
    """Stands in for the parser and the embedder, which would take five hours."""

    passages_at_once = 30_000

    def __init__(self, real: Library, queries: Vectors) -> None:
        passages = [passage for batch in real.store.catalog.all_passages() for passage in batch]
        vectors = real.store.index.vectors_by(real.embedder.key, "passage", [passage.id for passage in passages])
        self._words = [passage.text.split() for passage in passages]
        self._all_words = [word for words in self._words for word in words]
        self._vectors = np.stack([vectors[passage.id] for passage in passages])
        self._centre = self._vectors.mean(0)
        self._rng = np.random.default_rng(0)
        self._chunks_made = 0
        self._queries = queries
        self._scores = [np.zeros((len(queries), 0), np.float32)]

    def parse(self, files: Iterable[File], seconds: float) -> Iterator[tuple[File, Outcome]]:
        for file in files:
            chunks = [self._chunk() for _ in range(_PASSAGES_A_FILE)]
            yield file, Read(Parsed(chunks, None, [], False, Outline(), {}, [], []), VERSION)

    def embed(self, embedder: Embedder, texts: Sequence[str]) -> Iterator[Vectors]:
        # Each text starts with its heading, which `_chunk` sets to the chunk's number.
        originals = self._vectors[[int(text.partition("\n")[0]) % len(self._vectors) for text in texts]]
        shifts = self._vectors[self._rng.integers(len(self._vectors), size=len(texts))] - self._centre
        vectors = unit(originals + 0.4 * shifts + 0.01 * self._rng.standard_normal(originals.shape, np.float32))
        self._scores.append(self._queries @ vectors.T)
        yield vectors

    def exact_nearest(self) -> list[set[int]]:
        """Returns the ids of each query's nearest passages. Ids count from 1, in the order the passages were made."""
        return [set((np.argpartition(-row, _TOP)[:_TOP] + 1).tolist()) for row in np.hstack(self._scores)]

    def _chunk(self) -> Chunk:
        number = self._chunks_made
        words = list(self._words[number % len(self._words)])
        swaps = self._rng.integers([len(words), len(self._all_words)], size=(len(words) // 6, 2)).tolist()
        for place, replacement in swaps:
            words[place] = self._all_words[replacement]
        text = " ".join(words)
        self._chunks_made += 1
        return Chunk(text, str(number), None, (Part("paragraph", 0, len(text), 0, ""),), "", False)


def scale(dataset: Set) -> Iterator[str]:
    real = Library(Settings(data=dataset.library()))
    questions = [case.question for case in dataset.cases()]
    queries = np.stack([real.embedder.embed_query(question) for question in questions])
    folder = dataset.work / "scale"
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "files").mkdir(parents=True)
    library = Library(Settings(data=folder / "library", rerank_depth=0))
    variations = Variations(real, queries)
    medians = []
    # Without this warm-up, the first size alone would pay for stemming the words.
    _median_search(real.with_settings(rerank_depth=0), questions)
    for start, stop in pairwise((0, *SIZES)):
        paths = [folder / "files" / f"{n}.txt" for n in range(start, stop, _PASSAGES_A_FILE)]
        for path in paths:
            path.write_text(path.name)
        began = time.perf_counter()
        library.add(paths, cluster=variations)
        seconds = time.perf_counter() - began
        medians.append(_median_search(library, questions))
        yield (
            f"{stop:,} passages: search {1000 * medians[-1]:.0f} ms, {medians[-1] / medians[0]:.1f} times the first; "
            f"recall@{_TOP} {_recall(library, queries, variations.exact_nearest()):.3f}; stored in {seconds:.0f} s; "
            f"{megabytes(os.getpid()):,} MB resident"
        )
        if not start:
            yield _after_small_adds(library, questions, folder / "small")
    yield _after_small_adds(library, questions)


def _after_small_adds(library: Library, questions: list[str], copy: Path | None = None) -> str:
    if copy:
        library = Library(library.settings.model_copy(update={"data": shutil.copytree(library.settings.data, copy)}))
    before = _median_search(library, questions)
    began = time.perf_counter()
    for n in range(_SMALL_ADDS):
        library.add_uploads([(f"note {n}.txt", f"Note {n}: {questions[n % len(questions)]}".encode())])
    seconds = (time.perf_counter() - began) / _SMALL_ADDS
    after = _median_search(library, questions)
    return (
        f"  {_SMALL_ADDS} small adds, {seconds:.2f} s each: search from {1000 * before:.0f} ms to {1000 * after:.0f} ms"
    )


def _median_search(library: Library, questions: list[str]) -> float:
    """Returns the median time of a search. The first five are left out, since they load the model and the indexes."""
    assistant = Assistant(library)
    times = []
    for question in questions:
        start = time.perf_counter()
        assistant.search(question)
        times.append(time.perf_counter() - start)
    return statistics.median(times[5:] or times)


def _recall(library: Library, queries: Vectors, exact: list[set[int]]) -> float:
    revisions = [revision.id for revision in library.scope()]
    index = library.store.index
    results = (index.search_vectors(library.embedder.key, query, revisions, _TOP) for query in queries)
    return statistics.mean(len(nearest & hits.keys()) / _TOP for nearest, hits in zip(exact, results, strict=True))
