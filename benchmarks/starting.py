"""Measures how soon a new process gives its first answer, with the models on disk, and what several at once cost."""

import os
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import httpx

from benchmarks.hosting import megabytes, serving
from benchmarks.sets import Set

_TRIES = 3
_CLIENTS = 20
_PROCESSES = 3


def starting(dataset: Set) -> Iterator[str]:
    data = dataset.library()
    questions = [case.question for case in dataset.cases()]
    seconds = [dataset.run("Footnote", "ask", question).seconds for question in questions[: _TRIES + 1]]
    yield f"footnote ask, the whole process: {statistics.median(seconds[1:]):.1f} s"
    token = dataset.run("Footnote", "token").output.decode().strip()
    start = time.perf_counter()
    with (
        serving(data, FOOTNOTE_REQUESTS_A_MINUTE="10000") as (address, process),
        httpx.Client(headers={"Authorization": f"Bearer {token}"}, timeout=300, trust_env=False) as client,
    ):

        def ask(question: str) -> None:
            client.post(f"{address}/api/chat", json={"question": question}).raise_for_status()

        ask(questions[0])
        yield f"footnote serve, to the first answer: {time.perf_counter() - start:.1f} s"
        start = time.perf_counter()
        with ThreadPoolExecutor(_CLIENTS) as clients:
            list(clients.map(ask, questions))
        rate = len(questions) / (time.perf_counter() - start)
        yield f"{_CLIENTS} clients: {rate:.1f} answers a second; {megabytes(process):,} MB resident"


def contending(dataset: Set) -> Iterator[str]:
    """Times one process alone, and then several at once.

    Any extra processor time that each one uses is lost to contention. The rest of the slowdown is from sharing cores.
    """
    dataset.library()
    batch = dataset.work / "contending.jsonl"
    lines = [case.model_dump_json(include={"id", "question"}) + "\n" for case in dataset.cases()]
    batch.write_text("".join(lines), "utf-8")
    for count in (1, _PROCESSES):
        before = _processor_seconds()
        with ThreadPoolExecutor(count) as pool:
            runs = list(pool.map(lambda _: dataset.run("Footnote", "ask", "--batch", batch), range(count)))
        wall = statistics.mean(run.seconds for run in runs)
        used = (_processor_seconds() - before) / count
        yield f"{count} at once: {wall:.1f} s each, and {used:.1f} s of processor time"


def _processor_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system
