"""Time and memory of `footnote add --quick` for a 5,000-page PDF and a 200,000-row sheet, beside a tenth of each.

python -m benchmarks.large_files
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import xlsxwriter
from reportlab.pdfgen.canvas import Canvas

WORDS = (
    "pump valve gauge filter boiler pressure tank seal inspect replace tighten drain monthly before after the".split()
)


def make_pdf(path: Path, pages: int) -> None:
    chance, canvas = random.Random(0), Canvas(str(path))
    for _ in range(pages):
        for line in range(35):
            canvas.drawString(60, 780 - 16 * line, " ".join(chance.choices(WORDS, k=12)).capitalize() + ".")
        canvas.showPage()
    canvas.save()


def make_sheet(path: Path, rows: int) -> None:
    chance = random.Random(0)
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        sheet = book.add_worksheet("Orders")
        sheet.write_row(0, 0, ["Order ID", "Part", "Status", "Quantity", "Amount"])
        for row in range(1, rows + 1):
            sheet.write_row(
                row,
                0,
                [
                    row,
                    chance.choice(WORDS),
                    chance.choice(["late", "paid"]),
                    chance.randrange(9),
                    chance.randrange(10**5) / 100,
                ],
            )


def measure(path: Path) -> tuple[float, int]:
    """Seconds, and the peak megabytes of the largest process."""
    start, env = time.perf_counter(), os.environ | {"FOOTNOTE_DATA": f"{path}.library"}
    adding = subprocess.Popen(
        [sys.executable, "-m", "rag_core", "add", "--quick", path],
        env=env,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(adding.pid, 0)
    assert status == 0, path
    return time.perf_counter() - start, usage.ru_maxrss // 1024


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for make, suffix, whole, unit in ((make_pdf, "pdf", 5000, "pages"), (make_sheet, "xlsx", 200_000, "rows")):
            for size in (whole // 10, whole):
                make(file := Path(folder, f"{size}.{suffix}"), size)
                print("{:>7,} {:5} {:6.1f} s {:5,} MB".format(size, unit, *measure(file)), flush=True)
