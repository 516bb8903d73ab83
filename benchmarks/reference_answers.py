"""How often a right, rightly cited answer passes every gate unmarked. A scripted model gives each reference answer.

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

_ENOUGH = 40
"""Letters of the evidence by which a source is known to hold it."""


def _reply(row: dict[str, Any], cited: list[str], request: dict[str, Any]) -> str:
    wanted = [letters(each["text"])[:_ENOUGH] for each in row["evidence"] if each.get("text")]
    sources = re.findall(r"<source id=\"(\d+)\"[^\n]*\n(.*?)</source>", request["messages"][-1]["content"], re.S)
    cited[:] = [f"[{n}]" for n, text in sources if any(each in letters(text) for each in wanted)][:3]
    return f"{row.get('reference') or row['answers'][0]} {''.join(cited)}" if cited else "{}"


def answers(work: Path, folder: Path, server: Scripted) -> Iterator[tuple[dict[str, Any], Answer]]:
    """To the questions whose evidence was in the prompt."""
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
    found = [answer for folder in folders for _, answer in answers(work, folder, server)]
    seconds = sum(step.seconds for answer in found for step in answer.trace.steps if step.name in ("write", "guard"))
    figures = {
        "kept_unmarked": statistics.mean(map(is_kept, found)),
        "sure": statistics.mean(is_kept(answer) and answer.certainty == "sure" for answer in found),
        "seconds_a_sentence": seconds / sum(len(answer.trace.checks) for answer in found),
    }
    print(json.dumps({"questions": len(found)} | {name: round(value, 3) for name, value in figures.items()}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), [*map(Path, sys.argv[2:])]) if sys.argv[2:] else sys.exit(__doc__)
