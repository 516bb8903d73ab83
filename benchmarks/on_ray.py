"""Times adding a set's documents on a local Ray cluster of one worker and of two, and without Ray."""

import shutil
import time
from collections.abc import Iterator
from contextlib import nullcontext

from benchmarks.sets import Set
from rag_core import Cluster, Library, Settings


def on_ray(dataset: Set) -> Iterator[str]:
    seconds = {}
    data = dataset.work / "ray"
    for workers in (1, 2, None):
        shutil.rmtree(data, ignore_errors=True)
        library = Library(Settings(data=data))
        start = time.perf_counter()
        with Cluster("local", workers=workers) if workers else nullcontext() as cluster:
            library.add(dataset.docs, cluster=cluster)
        seconds[workers] = time.perf_counter() - start
        passages = sum(document.passages for document in library.documents())
        label = f"workers: {workers}" if workers else "no Ray"
        speedup = seconds[1] / seconds[workers]
        yield f"{label}: {passages:,} passages in {seconds[workers]:.0f} s, {speedup:.2f} times as fast"
