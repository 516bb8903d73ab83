"""The smallest things that can be quoted: sentences, table rows and code blocks."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rag_core.answering.drafts import Line
from rag_core.reading.blocks import LIST_MARKER
from rag_core.schemas import Layout
from rag_core.storage.records import Part, Quote, StoredPassage
from rag_core.text.sentences import sentence_spans


@dataclass(frozen=True)
class Unit(Quote):
    part: Part
    opens_part: bool

    @property
    def kind(self) -> str:
        return self.part.kind

    @property
    def place(self) -> tuple[int, int, int]:
        """Sorts in reading order."""
        return self.passage.revision, self.passage.position, self.start

    @property
    def is_prose(self) -> bool:
        return self.kind in ("paragraph", "item", "note")

    def shares_block(self, other: "Unit") -> bool:
        return self.passage.id == other.passage.id and self.part == other.part


def units_of(passage: StoredPassage) -> list[Unit]:
    return [unit for part in passage.parts for unit in _units(passage, part)]


def _units(passage: StoredPassage, part: Part) -> Iterator[Unit]:
    if part.kind not in ("paragraph", "item", "note"):
        yield Unit(passage, part.start, part.end, part, opens_part=True)
        return
    marker = LIST_MARKER.match(passage.text, part.start, part.end) if part.kind == "item" else None
    offset = marker.end() if marker and marker.end() < part.end else part.start
    for n, (start, end) in enumerate(sentence_spans(passage.text[offset : part.end])):
        yield Unit(passage, offset + start, offset + end, part, opens_part=n == 0)


def as_lines(units: Iterable[Unit]) -> list[Line]:
    """Units that follow one another in a paragraph, list or table share one quote."""
    runs: list[list[Unit]] = []
    for unit in units:
        if runs and _adjoins(runs[-1][-1], unit):
            runs[-1].append(unit)
        else:
            runs.append([unit])
    lines: list[Line] = []
    previous: Unit | None = None
    for run in runs:
        quote = Quote(run[0].passage, run[0].start, run[-1].end)
        for unit in run:
            lines.append(Line(unit.text, "quoted", (quote,), *_layout(unit, previous, is_in_run=len(run) > 1)))
            previous = unit
    return lines


def _adjoins(unit: Unit, following: Unit) -> bool:
    if unit.passage.id != following.passage.id or following.start < unit.end:
        return False
    between = unit.passage.text[unit.end : following.start].strip()
    if following.kind == "item" and following.opens_part and unit.is_prose:
        return not between or LIST_MARKER.fullmatch(f"{between} ") is not None
    return not between and (unit.shares_block(following) or following.kind == "row" or unit.kind == "label")


def _layout(unit: Unit, previous: Unit | None, is_in_run: bool) -> tuple[Layout, str]:
    text = unit.passage.text
    if unit.kind == "code":
        return "code", re.sub(r"(?s).*`", "", text[: unit.start]).strip()
    if unit.kind in ("row", "header_row"):
        return ("row" if unit.kind == "row" else "header_row"), ""
    if unit.kind == "label":
        return "heading", ""
    if unit.kind == "item" and unit.opens_part:
        marker = text[unit.part.start : unit.start].strip()
        is_nested = is_in_run and previous is not None and previous.kind == "item" and unit.part.depth > 1
        return "item", "  " * is_nested + (f"{marker} " if re.search(r"\w", marker) else "- ")
    runs_on = previous is not None and previous.shares_block(unit) and previous.start < unit.start
    return ("continuation" if runs_on else "paragraph"), ""
