"""Compares Footnote with the stock pipelines on the time to add a set's documents and to answer its questions."""

import json
import shutil
import statistics
from collections.abc import Iterator

from benchmarks.sets import Set
from rag_core.evaluation.verdicts import is_found
from rag_core.schemas import Passage


def adding(dataset: Set) -> Iterator[str]:
    seconds = {}
    for name, program, *options in (
        ("quick", "Footnote", "--quick"),
        ("Footnote", "Footnote"),
        ("tuned", "tuned"),
        ("default", "default"),
    ):
        shutil.rmtree(dataset.work / name, ignore_errors=True)
        seconds[name] = dataset.run(program, "add", *options, dataset.docs, library=name).seconds
    for ours, theirs, label in (("quick", "default", "add --quick"), ("Footnote", "tuned", "add")):
        ratio = seconds[theirs] / seconds[ours]
        yield f"{label}: {seconds[ours]:.1f} s; {theirs}: {seconds[theirs]:.1f} s; {ratio:.1f} times as fast"


def answers(dataset: Set) -> Iterator[str]:
    cases = dataset.cases()
    batch = dataset.work / "batch.jsonl"
    batch.write_text(
        "".join(case.model_dump_json(include={"id", "question", "history"}) + "\n" for case in cases), "utf-8"
    )
    medians = {}
    for program in ("Footnote", "tuned", "default"):
        dataset.library(program)
        replies = [json.loads(line) for line in dataset.run(program, "ask", "--batch", batch).output.splitlines()]
        found = [
            is_found(case, [Passage.model_construct(**passage) for passage in reply["passages"]])
            for case, reply in zip(cases, replies, strict=True)
            if case.answerable and case.evidence
        ]
        medians[program] = statistics.median(reply["seconds"] for reply in replies)
        yield f"{program}: median answer {medians[program]:.3f} s; found {sum(found)} of {len(found)}"
    yield f"{medians['tuned'] / medians['Footnote']:.1f} times as fast as tuned, on {len(cases)} questions"
