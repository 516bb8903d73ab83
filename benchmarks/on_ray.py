"""A set's documents added on a local Ray cluster of one worker and of two, and without Ray."""

import shutil
import time
from collections.abc import Iterator
from contextlib import nullcontext

from benchmarks.sets import Set
from rag_core import Cluster, Library, Settings


def on_ray(of: Set) -> Iterator[str]:
    seconds = {}
    for workers in (1, 2, None):
        shutil.rmtree(data := of.work / "ray", ignore_errors=True)
        library, start = Library(Settings(data=data)), time.perf_counter()
        with Cluster("local", workers=workers) if workers else nullcontext() as cluster:
            library.add(of.docs, cluster=cluster)
        seconds[workers], passages = (
            time.perf_counter() - start,
            sum(document.passages for document in library.documents()),
        )
        how = f"workers: {workers}" if workers else "no Ray"
        yield (
            f"{how}: {passages:,} passages in {seconds[workers]:.0f} s, {seconds[1] / seconds[workers]:.2f} "
            f"times as fast"
        )
