"""Kills a writer at random moments of add, replace and remove, and checks the library after each.

python -m benchmarks.crashes [KILLS]
"""

import multiprocessing
import random
import sys
import tempfile
import time
from collections import Counter
from multiprocessing.connection import Connection
from pathlib import Path

from rag_core import Library, Settings
from rag_core.library.upkeep import repair_index

NAMES = ("ash", "birch", "cedar", "elm")
SECTIONS = 6


def content(name: str, version: int) -> bytes:
    return "".join(f"# Part {n}\n\nThe {name} has version{version} in part {n}.\n\n" for n in range(SECTIONS)).encode()


def write_for_ever(data: Path, seed: int, with_vectors: bool, report: Connection) -> None:
    """Says what it is about to make a document (a version, or None), and then that it has."""
    chance, library = random.Random(seed), Library(Settings(data=data))
    library.store.index.has_keywords()
    if with_vectors:
        library.embedder.load()
    while True:
        name = chance.choice(NAMES)
        is_there = any(each.source == f"{name}.md" for each in library.documents())
        version = None if is_there and chance.random() < 0.35 else chance.randrange(10**9)
        report.send((name, version))
        if version is None:
            library.remove(f"{name}.md")
        else:
            library.add_uploads([(f"{name}.md", content(name, version))], quick=not with_vectors)
        report.send("done")


def version_in(library: Library, name: str) -> int | None:
    """Fails unless the document is absent, or whole and of one version in the catalog, the originals and the index."""
    found = [each for each in library.scope() if each.source == f"{name}.md"]
    if not found:
        return None
    [revision] = found
    passages = library.passages(revision.source)
    version = int(passages[0].text.split()[3].removeprefix("version"))
    assert library.original(revision.source) == content(name, version)
    assert [each.text for each in passages] == [
        f"The {name} has version{version} in part {n}." for n in range(SECTIONS)
    ]
    hits = library.store.index.search_keywords({name: 1.0}, [revision.id], 100)
    assert sorted(f"p{passage}" for passage in hits) == sorted(each.passage_id for each in passages)
    return version


def run(data: Path, kills: int, seed: int = 0) -> Counter[str]:
    """How many kills fell in each kind of operation."""
    chance, context = random.Random(seed), multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["pandas", "pyarrow", "onnx", "tokenizers"])  # LanceDB is not safe to fork
    known: dict[str, int | None] = dict.fromkeys(NAMES)
    interrupted: Counter[str] = Counter()
    for n in range(kills):
        ours, theirs = context.Pipe(duplex=False)
        writer = context.Process(target=write_for_ever, args=(data, chance.getrandbits(32), n % 4 == 3, theirs))
        writer.start()
        theirs.close()
        said = [ours.recv() for _ in range(2)]  # its first operation starts the reading process
        time.sleep(chance.uniform(0, 0.6))
        assert writer.is_alive(), "the writer failed by itself"
        writer.kill()
        writer.join()
        said += _rest(ours)
        known |= dict(said[0 : len(said) - 1 : 2])
        name, version = said[-1] if said[-1] != "done" else ("", None)
        interrupted[
            "between" if not name else "remove" if version is None else "replace" if known[name] else "add"
        ] += 1
        library = Library(Settings(data=data))
        now = {each: version_in(library, each) for each in NAMES}
        assert now in (known, known | {name: version}), (n, now, known)
        assert not repair_index(library.store), "the index needed repair"
        known = now
    return interrupted


def _rest(connection: Connection) -> list[object]:
    said = []
    try:
        while connection.poll():
            said.append(connection.recv())
    except EOFError:
        pass
    return said


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print("No fault. Kills by operation:", dict(run(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 200)))
