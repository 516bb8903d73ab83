"""Turns words into lines, each cut into cells wherever a gap is too wide to be a space."""

import pickle
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from rag_core.reading.blocks import LIST_MARKER
from rag_core.reading.looks import raised, struck
from rag_core.text.marks import EMPTY_BOX, TICKED_BOX
from rag_core.text.normalising import letters

FIGURE = re.compile(
    r"[$€£₩]? ?[(−–+-]?[$€£₩]? ?\d[\d,.]*\s?\)?\s?(?:%|x|pts?|bps)?\s?\)?|[$€£₩]? ?[—–-] ?%?|[Nn]/?[AaMm]"
)
_SIGN_BEFORE = re.compile(r"[$€£₩(]+")
_SIGN_AFTER = re.compile(r"[)%]+")
_RAISED_MARK = re.compile(r"[−-]?\d+(?:,\d+)*")
_CLAUSE_NUMBER = re.compile(r"\d*(?:\.\d+)+\.?|\S{1,3}\[\w+\.|\d+[A-Z]*\.")


NOT_STORED = -1
"""The index of a word that is no part of the page's text, such as a field's value."""


class Rect(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @staticmethod
    def between(*points: tuple[float, float]) -> "Rect":
        across, up = zip(*points, strict=True)
        return Rect(min(across), min(up), max(across), max(up))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    def holds(self, point: tuple[float, float]) -> bool:
        return self.left <= point[0] <= self.right and self.bottom <= point[1] <= self.top


class Word(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    """The height of its baseline on the page."""
    height: float
    space_follows: bool
    index: int  # type: ignore[assignment]
    """The index of its first character in the page's text."""
    is_struck: bool = False

    @property
    def rect(self) -> Rect:
        return Rect(self.left, self.y - 0.2 * self.height, self.right, self.y + 0.8 * self.height)


class Style(NamedTuple):
    size: float
    bold: bool


class LineCell(NamedTuple):
    text: str
    left: float
    right: float
    packed_words: bytes = b""
    """A file's cells are all held at once, and their words as objects would take three times the memory of the rest."""

    @property
    def words(self) -> list["LineCell"]:
        return [LineCell(*word) for word in pickle.loads(self.packed_words)] if self.packed_words else []

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    def with_next(self, other: "LineCell") -> "LineCell":
        return LineCell(f"{self.text} {other.text}", min(self.left, other.left), max(self.right, other.right))


@dataclass(frozen=True, eq=False)
class PageLine:
    cells: tuple[LineCell, ...]
    y: float
    size: float
    bold: bool = False
    space_follows: bool = False
    depth: float = 0
    """How far its cells reach below `y`, in a table row whose cells wrap."""
    level: int = 0
    """The level of the heading that a bookmark or a tag says it is."""

    @cached_property
    def letters(self) -> str:
        return letters(self.text)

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


def lines_of(runs: list[list[Word]], style_of: Callable[[Word], Style]) -> list[PageLine]:
    return [_line(run, style_of) for run in runs]


def _line(words: list[Word], style_of: Callable[[Word], Style]) -> PageLine:
    # A short word or a field's value may be set differently from the rest, so the other words give the line's style.
    typical = [word for word in words if len(word.text) > 2 and word.index != NOT_STORED] or words
    styles = [style_of(word) for word in dict.fromkeys([typical[0], typical[len(typical) // 2], typical[-1]])]
    size = sorted(style.size for style in styles)[len(styles) // 2]
    y = sorted(word.y for word in typical)[len(typical) // 2]
    tallest = max(word.height for word in words)
    words = [
        word._replace(text=raised(word.text))
        if word.y > y + 0.15 * size and word.height < 0.9 * tallest and _RAISED_MARK.fullmatch(word.text)
        else word
        for word in words
    ]
    is_bold = all(style.bold for style in styles)
    return PageLine(_cells(words, size), y, size, is_bold, words[-1].space_follows)


def _cells(words: list[Word], size: float) -> tuple[LineCell, ...]:
    gaps = sorted(following.left - word.right for word, following in pairwise(words))
    # A justified line stretches all its spaces alike.
    widest_space = size * 0.9 if len(gaps) < 4 else max(size * 0.9, min(1.8 * gaps[len(gaps) // 4], 2.5 * size))
    runs = [[words[0]]]
    for word, following in pairwise(words):
        gap = following.left - word.right
        # Figures in a table's columns may stand closer together than other cells do.
        is_apart = gap > widest_space or (
            gap > 0.45 * size
            and word.text[-1] != ","
            and _is_figure(following)
            and (_is_figure(word) or (gap > 0.6 * size and _is_mostly_figures(words)))
        )
        if is_apart and not _belong_together(word, following):
            runs.append([following])
        else:
            runs[-1].append(following)
    cells = tuple(_cell(run, size) for run in runs)
    if len(cells) == 2:
        first, second = cells
        is_marker = LIST_MARKER.fullmatch(f"{first.text} ") or _CLAUSE_NUMBER.fullmatch(first.text)
        if is_marker and not FIGURE.fullmatch(second.text):
            return (first.with_next(second),)
    return cells


def _belong_together(word: Word, following: Word) -> bool:
    """A tick box or a field's value stays with its label, and a sign with its figure, however wide the gap."""
    return bool(
        word.text in (EMPTY_BOX, TICKED_BOX)
        or NOT_STORED in (word.index, following.index)
        or _SIGN_BEFORE.fullmatch(word.text)
        or _SIGN_AFTER.fullmatch(following.text)
    )


def _is_mostly_figures(words: list[Word]) -> bool:
    return sum(map(_is_figure, words)) > max(2, len(words) / 2)


def _is_figure(word: Word) -> bool:
    return FIGURE.fullmatch(word.text) is not None or word.text in "$€£₩"


def _cell(words: list[Word], size: float) -> LineCell:
    text = _as_seen(words[0])
    for word, following in pairwise(words):
        is_sign = (_SIGN_BEFORE.fullmatch(word.text) and _is_figure(following)) or (
            _SIGN_AFTER.fullmatch(following.text) and _is_figure(word)
        )
        is_apart = word.space_follows or following.left - word.right > 0.15 * size
        if is_apart and not is_sign:
            text += " "
        text += _as_seen(following)
    # The round trip through UTF-16 joins surrogate pairs and drops lone surrogates.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    packed_words = pickle.dumps([(word.text, word.left, word.right) for word in words])
    return LineCell(text, words[0].left, words[-1].right, packed_words)


def _as_seen(word: Word) -> str:
    return struck(word.text) if word.is_struck else word.text
