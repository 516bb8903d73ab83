"""Runs each change in a process of its own, and kills the process at a random moment during the change."""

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

_KINDS_THAT_PARSE = ("add", "replace", "sync")
# LanceDB itself is not safe to fork.
_PRELOADED = ["pandas", "pyarrow.dataset", "lance_namespace", "onnx", "alembic.command", "benchmarks.crashes.killing"]


def run(root: Path, kills: int, seed: int = 0) -> Counter[str]:
    """Returns how many kills fell within each kind of change. A kill that came too late is checked, but not counted."""
    rng = random.Random(seed)
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_PRELOADED)
    world = World(root, rng)
    seconds: dict[str, float] = {}
    killed: Counter[str] = Counter()
    while killed.total() < kills:
        kind = rng.choice(KINDS)
        if not (prepared := world.prepare(kind)):
            continue
        work, wanted = prepared
        receiver, sender = context.Pipe(duplex=False)
        writer = context.Process(target=_work, args=(world.data, kind, work, sender))
        writer.start()
        sender.close()
        receiver.recv()
        # The first change of each kind is allowed to finish, which shows how long that kind takes.
        receiver.poll(rng.uniform(0, 1.1 * seconds[kind]) if kind in seconds else None)
        writer.kill()
        writer.join()
        assert writer.exitcode == -9, "the writer failed by itself"
        if taken := _time_taken(receiver):
            seconds[kind] = taken
        else:
            killed[kind] += 1
            seconds[kind] *= 1.05  # This lets kills still reach the end of a change that has grown slower.
        world.check(kind, wanted, is_done=bool(taken))
    return killed


def _work(data: Path, kind: str, work: Work, report: Connection) -> None:
    """Makes the change and reports its time. Code and models load first, so that the kill falls in the change."""
    library = Library(Settings(data=data))
    sync.SETTLE_SECONDS = 0
    if kind not in ("move", "backup", "restore", "migration"):
        library.store.index.has_keywords()
    if kind in _KINDS_THAT_PARSE:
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
