"""Words to lines, each cut into cells wherever a gap is too wide to be a space."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from rag_core.reading.blocks import LIST_MARKER
from rag_core.text.normalising import superscript

FIGURE = re.compile(
    r"[$€£₩]? ?[(−–+-]?[$€£₩]? ?\d[\d,.]*\s?\)?\s?(?:%|x|pts?|bps)?\s?\)?|[$€£₩]? ?[—–-] ?%?|[Nn]/?[AaMm]"
)
_SIGN_BEFORE = re.compile(r"[$€£₩(]+")
_SIGN_AFTER = re.compile(r"[)%]+")
_CLAUSE_NUMBER = re.compile(r"\d*(?:\.\d+)+\.?|\S{1,3}\[\w+\.|\d+[A-Z]*\.")


class Word(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    """Its baseline."""
    height: float
    space_follows: bool
    index: int  # type: ignore[assignment]
    """Of its first character on the page."""


class Style(NamedTuple):
    size: float
    bold: bool


class Cell(NamedTuple):
    text: str
    left: float
    right: float

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    def with_next(self, other: "Cell", space: str = " ") -> "Cell":
        return Cell(self.text + space + other.text, min(self.left, other.left), max(self.right, other.right))


@dataclass(frozen=True, eq=False)
class Line:
    cells: tuple[Cell, ...]
    y: float
    size: float
    bold: bool = False
    space_follows: bool = False
    depth: float = 0
    """How far its cells reach below `y`, in a table row whose cells wrap."""

    @cached_property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)

    @property
    def left(self) -> float:
        return self.cells[0].left

    @property
    def right(self) -> float:
        return self.cells[-1].right

    @property
    def bottom(self) -> float:
        return self.y - self.depth


def lines_of(words: list[Word], style_of: Callable[[Word], Style]) -> list[Line]:
    runs: list[list[Word]] = []
    for word in words:
        last = runs[-1][-1] if runs else word
        height = max(last.height, word.height)
        if runs and abs(word.y - last.y) < 0.6 * height and word.left > last.right - height:
            runs[-1].append(word)
        else:
            runs.append([word])
    return [_line(run, style_of) for run in runs]


def _line(words: list[Word], style_of: Callable[[Word], Style]) -> Line:
    solid = [word for word in words if len(word.text) > 2] or words
    styles = [style_of(word) for word in dict.fromkeys([solid[0], solid[len(solid) // 2], solid[-1]])]
    size = sorted(style.size for style in styles)[len(styles) // 2]
    y = sorted(word.y for word in solid)[len(solid) // 2]
    tallest = max(word.height for word in words)
    words = [
        word._replace(text=superscript(word.text))
        if word.y > y + 0.15 * size and word.height < 0.9 * tallest and word.text.isdigit()
        else word
        for word in words
    ]
    return Line(_cells(words, size), y, size, all(style.bold for style in styles), words[-1].space_follows)


def _cells(words: list[Word], size: float) -> tuple[Cell, ...]:
    gaps = sorted(following.left - word.right for word, following in pairwise(words))
    # A justified line stretches all its spaces alike.
    widest_space = size * 0.9 if len(gaps) < 4 else max(size * 0.9, min(1.8 * gaps[len(gaps) // 4], 2.5 * size))
    cells = [[words[0]]]
    for word, following in pairwise(words):
        gap = following.left - word.right
        parts = gap > widest_space or (
            gap > 0.45 * size
            and word.text[-1] != ","
            and _is_figure(following)
            and (_is_figure(word) or (gap > 0.6 * size and _is_mostly_figures(words)))
        )
        if parts and not _SIGN_BEFORE.fullmatch(word.text) and not _SIGN_AFTER.fullmatch(following.text):
            cells.append([following])
        else:
            cells[-1].append(following)
    found = [_cell(run, size) for run in cells]
    if len(found) == 2 and (LIST_MARKER.fullmatch(f"{found[0].text} ") or _CLAUSE_NUMBER.fullmatch(found[0].text)):
        return (found[0].with_next(found[1]),) if not FIGURE.fullmatch(found[1].text) else tuple(found)
    return tuple(found)


def _is_mostly_figures(words: list[Word]) -> bool:
    return sum(map(_is_figure, words)) > max(2, len(words) / 2)


def _is_figure(word: Word) -> bool:
    return FIGURE.fullmatch(word.text) is not None or word.text in "$€£₩"


def _cell(words: list[Word], size: float) -> Cell:
    text = words[0].text
    for word, following in pairwise(words):
        is_sign = (_SIGN_BEFORE.fullmatch(word.text) and _is_figure(following)) or (
            _SIGN_AFTER.fullmatch(following.text) and _is_figure(word)
        )
        is_apart = word.space_follows or following.left - word.right > 0.15 * size
        text += " " + following.text if is_apart and not is_sign else following.text
    return Cell(text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore"), words[0].left, words[-1].right)
