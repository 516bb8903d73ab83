"""Times a question over a small and a large sheet, and compares it with an ordinary answer.

python -m benchmarks.sheets
"""

import statistics
import tempfile
from pathlib import Path

from benchmarks.large_files import make_sheet
from rag_core import Assistant, Library, Settings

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


def _seconds(files: Path, data: Path, questions: list[str], *, is_sheet: bool) -> tuple[float, float]:
    """Returns the time of the first answer, which loads the sheet, and the median time of the others."""
    library = Library(Settings(data=data))
    library.add(files, quick=is_sheet)
    assistant = Assistant(library)
    assistant.warm_up()
    answers = [assistant.ask(question) for question in questions]
    assert all(bool(answer.computation) == is_sheet for answer in answers)
    return answers[0].seconds, statistics.median(answer.seconds for answer in answers[1:])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        _, usual = _seconds(SAMPLES, Path(folder, "prose"), ORDINARY, is_sheet=False)
        print(f"ordinary answer {usual:.3f} s")
        for rows in (200, 200_000):
            file = Path(folder, f"orders {rows}.xlsx")
            make_sheet(file, rows)
            first, then = _seconds(file, Path(folder, str(rows)), OVER_ROWS, is_sheet=True)
            print(f"{rows:>7,} rows: first {first:.2f} s, then {then:.3f} s, {then / usual:.2f} of an ordinary answer")
