"""Reads words from pictures, through the Tesseract program if it is installed."""

import os
import re
import shutil
import statistics
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

from rag_core.errors import UnreadableFileError, cause_of
from rag_core.messages import say
from rag_core.reading.limits import deadline

if TYPE_CHECKING:
    from PIL.Image import Image

    from rag_core.reading.formats.pdf.lines import Word

DOTS_AN_INCH = 250
_WANTED = ("eng", "kor")
_ANY_LAYOUT, _ONE_BLOCK = 3, 6
# These are thresholds on Tesseract's confidence, which runs from 0 to 100.
_SURE = 85
_UPRIGHT = 75
_LEGIBLE = 60
_SECONDS = 120
"""This is less than a file may take, so that a page which Tesseract cannot finish does not cost the whole file."""
_INSTALL = {
    "darwin": "brew install tesseract tesseract-lang",
    "win32": "winget install UB-Mannheim.TesseractOCR",
}

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of a page's width and height."""


class OcrError(UnreadableFileError):
    """Tesseract crashed or ran out of time. That says nothing about the file."""


class Seen(NamedTuple):
    word: "Word"
    box: Box
    confidence: float


def _program() -> str | None:
    """Returns the path of Tesseract, or None if it is not installed.

    Its Windows installer leaves PATH as it is, so the folders that it installs to, for all users or for one, are
    searched too.
    """
    roots = {"PROGRAMFILES": "", "PROGRAMFILES(X86)": "", "LOCALAPPDATA": "Programs"}
    usual = [str(Path(os.environ[name], below, "Tesseract-OCR")) for name, below in roots.items() if name in os.environ]
    return shutil.which("tesseract", path=os.pathsep.join([*os.get_exec_path(), *usual]))


def languages() -> tuple[str, ...]:
    """Returns those of English and Korean that Tesseract has. The result is empty if it is not installed."""
    if not (program := _program()):
        return ()
    try:
        listed = _run([program, "--list-langs"]).split()
    except OcrError:
        return _WANTED  # it is there but broken, which the first page that needs it will say
    return tuple(name for name in _WANTED if name in listed)


def remedy() -> str:
    if (installed := languages()) == _WANTED:
        return ""
    command = _INSTALL.get(sys.platform, "sudo apt install tesseract-ocr tesseract-ocr-kor")
    return say("files.install_languages" if installed else "files.install_tesseract", command=command)


def recognise(picture: "Image", *, may_turn: bool = True) -> list[Seen]:
    """Returns the words in a picture, or none if Tesseract offers only the noise that it finds in a photograph."""
    from rag_core.reading.table_rules import without_rules

    deadline.renew()
    picture = without_rules(picture.convert("L"))
    # Tesseract's search for columns can drop or shred Korean lines and still be sure of the rest, so the picture is
    # also read as one block, and the better reading is kept.
    with ThreadPoolExecutor(2) as pool:
        in_columns, as_block = pool.map(lambda layout: _attempt(picture, layout, 0), (_ANY_LAYOUT, _ONE_BLOCK))
    lacks_figures = _figures(as_block) > _figures(in_columns) + 1
    best = in_columns if _yield_of(in_columns) >= 0.95 * _yield_of(as_block) and not lacks_figures else as_block
    if may_turn:
        for turn in (90, 270, 180):
            if _confidence(best) >= _UPRIGHT and _yield_of(best):
                break
            best = max(best, _attempt(picture, _ONE_BLOCK, turn), key=_yield_of)
    return best if _confidence(best) >= _LEGIBLE else []


def _figures(words: list[Seen]) -> int:
    return sum(seen.word.text[0].isdigit() and seen.confidence >= _SURE for seen in words)


def sure_lines(words: list[Seen]) -> list[Seen]:
    """Keeps the lines that Tesseract is sure of, which drops the scraps that it finds in logos and charts."""
    lines = (list(line) for _, line in groupby(words, key=lambda seen: seen.word.y))
    return [
        seen
        for line in lines
        if min(_confidence(line), statistics.fmean(word.confidence for word in line)) >= _SURE
        for seen in line
    ]


def is_faint(words: list[Seen]) -> bool:
    return _confidence(words) < _UPRIGHT


def _yield_of(words: list[Seen]) -> int:
    """Scores a reading by the number of letters that Tesseract is sure of.

    The score is halved if the lines are mere scraps, and is 0 if they run down the page.
    """
    lines = len({seen.word.y for seen in words})
    is_shredded = lines > 8 and sum(len(seen.word.text) for seen in words) < 14 * lines
    sure = sum(len(seen.word.text) for seen in words if seen.confidence >= _SURE)
    if _runs_sideways(words):
        return 0
    return sure // 2 if is_shredded else sure


def _confidence(words: list[Seen]) -> float:
    letters = [seen.confidence for seen in words for character in seen.word.text if character.isalnum()]
    return statistics.mean(letters) if len(letters) > 2 else 0


def _runs_sideways(words: list[Seen]) -> bool:
    """Tells whether most long words are taller than they are wide.

    Tesseract can read a line that runs down the page, but the positions that it gives are then no use for layout.
    """
    long = [seen.word for seen in words if len(seen.word.text) > 3]
    return sum(word.right - word.left < word.height for word in long) > len(long) / 2


def _attempt(picture: "Image", layout: int, turn: int) -> list[Seen]:
    deadline.renew()
    turned = picture.rotate(turn, expand=True)
    buffer = BytesIO()
    turned.save(buffer, "PPM")
    with TemporaryDirectory() as folder:
        options = [
            "-l",
            "+".join(languages()),
            "--dpi",
            str(DOTS_AN_INCH),
            "--psm",
            str(layout),
            "-c",
            "preserve_interword_spaces=1",
            "tsv",
            "txt",
        ]
        _run([_program() or "tesseract", "stdin", str(Path(folder, "page")), *options], buffer.getvalue())
        table, text = (
            path.read_text("utf-8") if path.exists() else ""
            for path in (Path(folder, "page.tsv"), Path(folder, "page.txt"))
        )
    rows = [line.split("\t") for line in table.split("\n")[1:]]
    word_rows = [row for row in rows if len(row) == 12 and row[11].strip()]
    return _words(word_rows, text, turned.size, turn)


def _words(rows: list[list[str]], text: str, size: tuple[int, int], turn: int) -> list[Seen]:
    """Makes words from the rows of Tesseract's TSV table.

    Columns 2 to 4 identify the line. Columns 6 to 11 are the left, top, width, height, confidence and text. The table
    gives each Korean syllable as a word, so only the plain `text` says where the spaces are.
    """
    from rag_core.reading.formats.pdf.lines import Word

    lines = [list(line) for _, line in groupby(rows, key=lambda row: row[2:5])]
    heights = [max(int(row[9]) for row in line) for line in lines]
    usual_height = statistics.median(heights or [1])
    scale = 72 / DOTS_AN_INCH
    words, offset = [], 0
    for line, tallest in zip(lines, heights, strict=True):
        y = -statistics.median(int(row[7]) + int(row[9]) for row in line) * scale
        height = round((tallest if tallest > 1.5 * usual_height else usual_height) * scale * 1.1)
        for row, following in zip(line, [*line[1:], None], strict=False):
            left, top = int(row[6]), int(row[7])
            right, bottom = left + int(row[8]), top + int(row[9])
            offset = max(offset, text.find(row[11], offset) + len(row[11]))
            is_joined = following is not None and not text[offset : offset + 1].isspace()
            spelt = row[11] if following else re.sub(r"(?<=[a-z])-$", "\ufffe", row[11])
            reach = int(following[6]) if following and is_joined else right
            word = Word(spelt, left * scale, reach * scale, y, height, not is_joined, 0)
            box = (left / size[0], top / size[1], right / size[0], bottom / size[1])
            words.append(Seen(word, _turned_back(box, turn), float(row[10])))
    return words


def _turned_back(box: Box, turn: int) -> Box:
    for _ in range(turn // 90):
        box = (1 - box[3], box[0], 1 - box[1], box[2])
    return box


def _run(command: Sequence[str], stdin: bytes = b"") -> str:
    one_thread = os.environ | {"OMP_THREAD_LIMIT": "1"}  # its threads spin, and are slower than one on a busy machine
    try:
        done = subprocess.run(command, input=stdin, capture_output=True, timeout=_SECONDS, env=one_thread, check=True)
    except subprocess.TimeoutExpired as error:
        raise OcrError(say("files.ocr_too_slow", seconds=_SECONDS)) from error
    except subprocess.CalledProcessError as error:
        raise OcrError(say("files.ocr_crashed", status=error.returncode)) from error
    except OSError as error:
        raise OcrError(say("files.ocr_not_started", cause=cause_of(error))) from error
    return done.stdout.decode("utf-8", "replace")
