"""Measures how often a right, rightly cited answer passes every check unmarked. A scripted model gives the answers.

    python -m benchmarks.reference_answers WORK COLLECTION...

A collection is a folder with `docs/` and `questions.jsonl`. Their libraries are kept in WORK.
"""

import json
import re
import statistics
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from rag_core import Answer, Assistant, Library, Settings
from rag_core.text.normalising import letters
from tests.scripted import Scripted

_LETTERS_MATCHED = 40
"""A source counts as holding the evidence if it has this many of the evidence's first letters."""


def _reply(row: dict[str, Any], cited: list[str], request: dict[str, Any]) -> str:
    """Returns the reference answer, citing the sources that hold its evidence, and puts those markers in `cited`."""
    openings = [letters(evidence["text"])[:_LETTERS_MATCHED] for evidence in row["evidence"] if evidence.get("text")]
    sources = re.findall(r"<source id=\"(\d+)\"[^\n]*\n(.*?)</source>", request["messages"][-1]["content"], re.S)
    cited[:] = [f"[{n}]" for n, text in sources if any(opening in letters(text) for opening in openings)][:3]
    return f"{row.get('reference') or row['answers'][0]} {''.join(cited)}" if cited else "{}"


def answers(work: Path, folder: Path, server: Scripted) -> Iterator[tuple[dict[str, Any], Answer]]:
    """Yields each question's row and its answer, for the questions whose evidence was in the prompt."""
    library = Library(Settings(data=work / folder.name, **server.settings()))
    library.add([folder / "docs"])
    assistant = Assistant(library)
    for row in map(json.loads, filter(None, (folder / "questions.jsonl").read_text("utf-8").split("\n"))):
        if row["answerable"] and (row.get("reference") or row.get("answers")):
            cited: list[str] = []
            server.replies = [partial(_reply, row, cited)]
            answer = assistant.ask(row["question"], row.get("history"))
            if cited:
                yield row, answer


def is_kept(answer: Answer) -> bool:
    is_written = answer.trace.steps[-1].name == "guard" and not answer.refused
    return is_written and all(sentence.support != "unsupported" for sentence in answer.sentences)


def main(work: Path, folders: list[Path]) -> None:
    server = Scripted()
    results = [answer for folder in folders for _, answer in answers(work, folder, server)]
    seconds = sum(step.seconds for answer in results for step in answer.trace.steps if step.name in ("write", "guard"))
    figures = {
        "kept_unmarked": statistics.mean(map(is_kept, results)),
        "sure": statistics.mean(is_kept(answer) and answer.certainty == "sure" for answer in results),
        "seconds_a_sentence": seconds / sum(len(answer.trace.checks) for answer in results),
    }
    print(json.dumps({"questions": len(results)} | {name: round(value, 3) for name, value in figures.items()}))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), [*map(Path, sys.argv[2:])])
