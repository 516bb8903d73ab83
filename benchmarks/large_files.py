"""Measures the time and memory of `footnote add --quick` on a 5,000-page PDF, a 200,000-row sheet and a tenth of each.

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
    rng = random.Random(0)
    canvas = Canvas(str(path))
    for _ in range(pages):
        for line in range(35):
            canvas.drawString(60, 780 - 16 * line, " ".join(rng.choices(WORDS, k=12)).capitalize() + ".")
        canvas.showPage()
    canvas.save()


def make_sheet(path: Path, rows: int) -> None:
    rng = random.Random(0)
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        sheet = book.add_worksheet("Orders")
        sheet.write_row(0, 0, ["Order ID", "Part", "Status", "Quantity", "Amount"])
        for row in range(1, rows + 1):
            cells = [row, rng.choice(WORDS), rng.choice(["late", "paid"]), rng.randrange(9), rng.randrange(10**5) / 100]
            sheet.write_row(row, 0, cells)


def measure(path: Path) -> tuple[float, int]:
    """Adds the file, and returns the seconds that it took and the peak megabytes of the largest process."""
    start = time.perf_counter()
    env = os.environ | {"FOOTNOTE_DATA": f"{path}.library"}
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
                file = Path(folder, f"{size}.{suffix}")
                make(file, size)
                seconds, megabytes = measure(file)
                print(f"{size:>7,} {unit:5} {seconds:6.1f} s {megabytes:5,} MB", flush=True)
