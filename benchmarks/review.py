"""Times a review of contracts by ten questions, and compares it with separate answers and a tenth of the documents.

    python -m benchmarks.review FOLDER_OF_CONTRACTS

Each figure is from a process of its own, with its models loaded.
"""

import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from rag_core import Assistant, Library, Settings
from rag_core.review.question_lists import questions_for

QUESTIONS = questions_for("contracts", "en")[2:]


def _seconds(data: Path, way: str, count: int | None = None) -> float:
    assistant = Assistant(Library(Settings(data=data)))
    assistant.warm_up()
    documents = [document.document_id for document in assistant.library.documents()][:count]
    start = time.perf_counter()
    if way == "review":
        assistant.review(QUESTIONS, documents=documents)
    else:
        for document in documents:
            for question in QUESTIONS:
                assistant.ask(question, documents=[document])
    return time.perf_counter() - start


def main(folder: Path) -> None:
    with (
        tempfile.TemporaryDirectory() as data,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
    ):
        count = len(Library(Settings(data=Path(data))).add(folder))
        runs = [("review", count), ("answers", count), ("review", max(1, count // 10))]
        whole, separate, tenth = (pool.submit(_seconds, Path(data), *run).result() for run in runs)
    print(
        f"{count} by {len(QUESTIONS)}: {whole:.1f} s, {whole / separate:.2f} of {separate:.1f} s for separate answers"
    )
    print(f"a tenth of the documents: {tenth:.1f} s; all take {whole / tenth:.1f} times as long")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
