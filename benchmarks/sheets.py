"""Times a question over a large sheet, and compares it with an ordinary answer.

python -m benchmarks.sheets [ROWS]
"""

import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path
from timeit import timeit

from benchmarks.large_files import make_sheet
from rag_core import Assistant, Library, Settings
from rag_core.sheets.fitting import fit_of

SAMPLES = Path(__file__).parent.parent / "assets" / "sample"
ORDINARY = [
    "How many days of annual leave do I get?",
    "Can I work from home?",
    "Who approves travel expenses?",
    "What happens if I am ill?",
    "When is the rent due?",
    "How much notice must I give?",
]
OVER_ROWS = [
    "How many orders are late?",
    "What is the total amount of paid orders?",
    "average quantity by status",
    "Which part has the highest total amount?",
    "What share of the valve orders are late?",
    "How many orders have an amount over 900?",
]


def _seconds(files: list[Path], data: Path, questions: list[str]) -> tuple[float, float]:
    """Returns the time of the first answer, which opens the sheet, and the median time of the others."""
    library = Library(Settings(data=data))
    library.add(files, quick=files != [SAMPLES])
    assistant = Assistant(library)
    assistant.warm_up()
    answers = [assistant.ask(question) for question in questions]
    assert all(bool(answer.computation) == (questions is OVER_ROWS) for answer in answers)
    return answers[0].seconds, statistics.median(answer.seconds for answer in answers[1:])


def main(rows: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        prose, file = Path(folder, "prose"), Path(folder, "orders.xlsx")
        _, usual = _seconds([SAMPLES], prose, ORDINARY)
        print(f"An ordinary answer: {usual:.3f} s")
        make_sheet(file, rows)
        first, then = _seconds([SAMPLES, file], prose, OVER_ROWS)
        print(f"Over {rows:,} rows: first {first:.3f} s ({first / usual:.1f} ordinary answers), then {then:.3f} s")
        corpus = Library(Settings(data=prose)).corpus()  # A new library opens the sheet afresh.
        times = [timeit(partial(fit_of, question, [], corpus), number=1) for question in ORDINARY]
        print(
            f"Trying the sheet for a question on prose: first {times[0]:.3f} s, then {statistics.median(times):.3f} s"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
