"""Runs each change in a process of its own, and kills that at a random moment of the time that such a change takes."""

import multiprocessing
import random
import time
from collections import Counter
from multiprocessing.connection import Connection
from pathlib import Path

from benchmarks.crashes.checking import content
from benchmarks.crashes.operations import KINDS, Work, World
from rag_core import Library, Settings
from rag_core.library import sync
from rag_core.library.parser_processes import parse_in_subprocess

_WRITER_READS = ("add", "replace", "sync")
# LanceDB itself is not safe to fork.
_PRELOADED = ["pandas", "pyarrow.dataset", "lance_namespace", "onnx", "alembic.command", "benchmarks.crashes.killing"]


def run(root: Path, kills: int, seed: int = 0) -> Counter[str]:
    """How many kills fell within each kind of change. One that came too late is checked, and not counted."""
    chance, context = random.Random(seed), multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_PRELOADED)
    world, seconds, killed = World(root, chance), dict[str, float](), Counter[str]()
    while killed.total() < kills:
        kind = chance.choice(KINDS)
        if not (prepared := world.prepare(kind)):
            continue
        ours, theirs = context.Pipe(duplex=False)
        writer = context.Process(target=_work, args=(world.data, kind, prepared[0], theirs))
        writer.start()
        theirs.close()
        ours.recv()
        ours.poll(chance.uniform(0, 1.1 * seconds[kind]) if kind in seconds else None)
        writer.kill()
        writer.join()
        assert writer.exitcode == -9, "the writer failed by itself"
        if taken := _time_taken(ours):
            seconds[kind] = taken
        else:
            killed[kind] += 1
            seconds[kind] *= 1.05  # so that the end of a change that has grown slower is still reached
        world.check(kind, prepared[1], is_done=bool(taken))
    return killed


def _work(data: Path, kind: str, work: Work, report: Connection) -> None:
    """What only loads code or a model is done first, so that the kill falls in the change itself."""
    library, sync.SETTLE_SECONDS = Library(Settings(data=data)), 0
    if kind not in ("move", "backup", "restore", "migration"):
        library.store.index.has_keywords()
    if kind in _WRITER_READS:
        parse_in_subprocess("a.md", content("a", 0), 60)
    if kind == "vectors":
        library.embedder.load()
    report.send(None)
    start = time.perf_counter()
    work(library)
    report.send(time.perf_counter() - start)
    time.sleep(60)


def _time_taken(connection: Connection) -> float | None:
    try:
        return float(connection.recv())
    except EOFError:
        return None
