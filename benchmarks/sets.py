"""A set to measure on: a folder with `docs/` and `questions.jsonl`, as `footnote eval` takes it."""

import os
import random
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from rag_core.evaluation import parse_cases
from rag_core.schemas import Case

PROGRAMS = {
    "Footnote": ["-m", "rag_core"],
    "tuned": ["-m", "benchmarks.stock", "tuned"],
    "default": ["-m", "benchmarks.stock", "default"],
}


class Ran(NamedTuple):
    output: bytes
    seconds: float


@dataclass(frozen=True)
class Set:
    folder: Path
    work: Path
    """The folder in which the set's libraries are built."""
    limit: int

    @property
    def docs(self) -> Path:
        return self.folder / "docs"

    def cases(self) -> list[Case]:
        cases = parse_cases((self.folder / "questions.jsonl").read_bytes(), "questions.jsonl")
        return random.Random(0).sample(cases, min(self.limit, len(cases)))

    def library(self, program: str = "Footnote") -> Path:
        """Returns the folder of a program's library, and first adds the set's documents if it does not exist."""
        if not (self.work / program).exists():
            self.run(program, "add", self.docs)
        return self.work / program

    def run(self, program: str, *arguments: str | Path, library: str | None = None) -> Ran:
        """Runs a program in a process of its own, as a user would, so the time includes starting up."""
        start = time.perf_counter()
        env = environment(self.work / (library or program))
        done = subprocess.run([sys.executable, *PROGRAMS[program], *arguments], env=env, capture_output=True)
        if done.returncode:
            sys.exit(f"{program} failed on {self.folder}: {done.stderr.decode(errors='replace')[-500:]}")
        return Ran(done.stdout, time.perf_counter() - start)


def environment(data: Path) -> dict[str, str]:
    return os.environ | {"FOOTNOTE_DATA": str(data), "FOOTNOTE_LLM": "none"}
