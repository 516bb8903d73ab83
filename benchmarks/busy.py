"""Measures the running app's memory, and how much a large ingest slows a question. It runs on Linux only."""

import random
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

from benchmarks.hosting import megabytes, serving
from benchmarks.load import client_for
from benchmarks.sets import Set, environment
from rag_core import Library, Settings
from rag_core.server.access.tokens import Tokens

_FILES = 100
_PASSAGES_A_FILE = 60
_CLIENTS = 20


def busy(dataset: Set) -> Iterator[str]:
    """Times answers while idle, while files are uploaded, and while `footnote add` also runs in another process."""
    data = dataset.work / "busy"
    shutil.rmtree(data, ignore_errors=True)
    library = Library(Settings(data=shutil.copytree(dataset.library(), data)))
    questions = [case.question for case in dataset.cases()[:30]]
    collection = library.collections()[0]
    files = list(_shuffled_text(library, dataset.work / "busy-files"))
    with serving(data, FOOTNOTE_LLM="none") as (address, pid), ThreadPoolExecutor(_CLIENTS) as pool:
        client = client_for(address, Tokens(library).issue("write", 3600))
        ask = _asking(client, collection)
        ask(questions[0])
        idle = statistics.median(map(ask, questions))
        yield f"idle: median answer {idle:.3f} s; {megabytes(pid):,} MB resident"
        list(pool.map(ask, questions))
        yield f"after {_CLIENTS} clients at once: {megabytes(pid):,} MB resident"

        def report(activity: str) -> str:
            median = statistics.median(map(ask, questions))
            is_still_busy = any(document.embedded < document.passages for document in library.documents())
            caveat = "" if is_still_busy else " (it ended early)"
            return f"during {activity}: {median:.3f} s, {median / idle:.1f} times idle{caveat}"

        for path in files[: _FILES // 2]:
            client.post(
                "/documents", files={"file": (path.name, path.read_bytes())}, data={"collection": "more"}
            ).raise_for_status()
        yield report("uploads")
        command = [sys.executable, "-m", "rag_core", "add", "--collection", "yet more", *map(str, files[_FILES // 2 :])]
        with subprocess.Popen(
            command, env=environment(data), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as add:
            yield report("uploads and `footnote add`")
            add.terminate()
        yield f"peak: {megabytes(pid, 'VmHWM'):,} MB resident"


def _asking(client: httpx.Client, collection: str) -> Callable[[str], float]:
    def ask(question: str) -> float:
        start = time.perf_counter()
        client.post("/chat", json={"question": question, "collection": collection}).raise_for_status()
        return time.perf_counter() - start

    return ask


def _shuffled_text(library: Library, folder: Path) -> Iterator[Path]:
    """Writes files of the library's own passages under new headings, so that none has a vector yet."""
    texts = [
        passage.text for document in library.documents()[:200] for passage in library.passages(document.document_id)
    ]
    rng = random.Random(0)
    folder.mkdir(exist_ok=True)
    for n in range(_FILES):
        parts = (f"# Report {n}.{part}\n\n{rng.choice(texts)}\n\n" for part in range(_PASSAGES_A_FILE))
        (folder / f"{n}.md").write_text("".join(parts), "utf-8")
        yield folder / f"{n}.md"
