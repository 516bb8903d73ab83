"""Measures how often the sentence check marks a true sentence and catches a false one, and how long it takes.

python -m benchmarks.support [SET...]
"""

import json
import statistics
import sys
import time
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rag_core.guardrails.attributions import as_words
from rag_core.guardrails.support import check

from rag_core import Settings
from rag_core.models.local_models import Entailer
from rag_core.text.language import language_of

SETS = Path(__file__).with_name("sentences")


class Labelled(NamedTuple):
    group: str
    claim: str
    evidence: str
    about: str
    is_true: bool


def sentences(path: Path) -> Iterator[Labelled]:
    """Reads a TOML set like those in `sentences/`, or JSON lines with `origin`, `claim`, `evidence` and `supported`."""
    text = path.read_text("utf-8")
    if path.suffix == ".jsonl":
        for row in map(json.loads, filter(None, text.split("\n"))):
            evidence = row["evidence"] if isinstance(row["evidence"], str) else "\n".join(row["evidence"])
            yield Labelled(row["origin"], row["claim"], evidence, "", row["supported"])
        return
    for passage in tomllib.loads(text)["passage"]:
        about = f"{as_words(passage['file'])}\n{passage['heading']}"
        group = language_of(passage["text"])
        for label in ("true", "false"):
            yield from (Labelled(group, claim, passage["text"], about, label == "true") for claim in passage[label])


def main(paths: list[Path]) -> None:
    entailer = Entailer(Settings().checker)
    entailer.load()
    for path in paths:
        marked: dict[bool, list[bool]] = {True: [], False: []}
        seconds = []
        for sentence in sentences(path):
            start = time.perf_counter()
            verdict = check(sentence.claim, sentence.evidence, entailer, about=sentence.about)
            marked[sentence.is_true].append(not verdict.supported)
            seconds.append(time.perf_counter() - start)
        figures: dict[str, Sequence[float]] = {
            "true_marked": marked[True],
            "false_caught": marked[False],
            "seconds_a_sentence": seconds,
        }
        means = {name: round(statistics.mean(values), 3) for name, values in figures.items()}
        print(json.dumps({"set": path.stem, "sentences": len(seconds)} | means))


if __name__ == "__main__":
    main([*map(Path, sys.argv[1:])] or sorted(SETS.glob("*.toml")))
