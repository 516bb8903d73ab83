"""The labelled questions on sheets: those in `tests/sheets`, on plain tables, and those in `training/sheets`."""

import json
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple


class SheetSet(NamedTuple):
    name: str
    files: list[tuple[str, bytes]]
    answers: dict[str | tuple[str, ...], Any]
    """By question. A follow-up's key has the questions before it too. None means that no sheet can answer."""


def sheet_sets() -> Iterator[SheetSet]:
    for path in sorted(Path("tests/sheets").glob("questions_*.py")):
        module = import_module(f"tests.sheets.{path.stem}")
        yield SheetSet(path.stem, [(sheet.name, sheet.saved()) for sheet in module.SHEETS], module.QUESTIONS)
    for path in sorted(Path("training/sheets").glob("*/questions.jsonl")):
        files = [(file.name, file.read_bytes()) for file in sorted(path.with_name("docs").iterdir())]
        rows = map(json.loads, path.read_text("utf-8").splitlines())
        answers = {
            (*row["after"], row["question"]) if "after" in row else row["question"]: row["value"] for row in rows
        }
        yield SheetSet(path.parent.name, files, answers)
