"""Gives a page's words as a person sees them: invisible words dropped, struck words marked, and fields filled in."""

from bisect import bisect_left, bisect_right
from itertools import groupby

from rag_core.reading.formats.pdf.annotations import Annotations, Field
from rag_core.reading.formats.pdf.drawn import Drawn
from rag_core.reading.formats.pdf.lines import NOT_STORED, Rect, Word
from rag_core.reading.formats.pdf.pdfium import PageText
from rag_core.reading.looks import box
from rag_core.text.marks import EMPTY_BOX, TICKED_BOX

_LEAST_CONTRAST = 16
_STRIKE_HEIGHTS = (0.14, 0.55)
"""How far above the baseline a strike may be, in shares of the word's height. An underline is lower."""


def visible(words: list[Word], text: PageText, drawn: Drawn) -> tuple[list[Word], int]:
    """Returns the words that can be seen, and the number of stretches that were left out.

    A word is unseen if its place in the page's picture is blank. That spares white text on a dark ground, and a scan's
    layer of text. The page is drawn only if some of its words are faint or covered.
    """
    covers = [text.upright(cover) for cover in drawn.covers]
    suspects = text.faint(words) | {word for cover in covers for word in words if cover.holds(word.rect.middle)}
    if not suspects:
        return words, 0

    def is_blank(word: Word) -> bool:
        darkest, lightest = text.extremes(word)
        return word.height <= 1 or lightest - darkest < _LEAST_CONTRAST

    runs = [
        (is_unseen, list(run))
        for is_unseen, run in groupby(words, key=lambda word: word in suspects and is_blank(word))
    ]
    shown = [word for is_unseen, run in runs if not is_unseen for word in run]
    return shown, sum(is_unseen and any(word.text.isalnum() for word in run) for is_unseen, run in runs)


def with_strikes(words: list[Word], text: PageText, drawn: Drawn, notes: Annotations) -> list[Word]:
    """Marks the words, or the parts of words, that a drawn line or a reviewer's annotation strikes out."""
    lines = [line for line in map(text.upright, drawn.lines) if line.width > max(3, 2 * line.height)]
    if not lines and not notes.struck:
        return words
    by_height = sorted(words, key=lambda word: word.y)
    heights = [word.y for word in by_height]
    candidates = [(line, True) for line in lines] + [(text.upright(rect), False) for rect in notes.struck]
    strikes: dict[Word, list[Rect]] = {}
    for line, is_drawn in candidates:
        y = line.middle[1]
        crossed = [
            word
            for word in by_height[bisect_left(heights, y - 30) : bisect_right(heights, y)]
            if _crosses(line, word, is_drawn)
        ]
        if crossed and (not is_drawn or _keeps_to(line, crossed)):
            for word in crossed:
                strikes.setdefault(word, []).append(line)
    marked: list[Word] = []
    for word in words:
        marked += _struck(word, strikes[word], text) if word in strikes else [word]
    return marked


def _crosses(line: Rect, word: Word, is_drawn: bool) -> bool:
    if line.left >= word.right - 1 or line.right <= word.left + 1:
        return False
    rise = (line.middle[1] - word.y) / word.height
    lowest = _STRIKE_HEIGHTS[0] if is_drawn else 0
    return lowest < rise < _STRIKE_HEIGHTS[1]


def _keeps_to(line: Rect, words: list[Word]) -> bool:
    """Tells whether a line ends near the words that it crosses. A chart's or a table's rule runs on past a label."""
    slack = 1.5 * words[0].height
    left, right = min(word.left for word in words), max(word.right for word in words)
    return line.left > left - slack and line.right < right + slack


def _struck(word: Word, lines: list[Rect], text: PageText) -> list[Word]:
    def is_under(letter: Word) -> bool:
        return any(line.left <= letter.rect.middle[0] <= line.right for line in lines)

    runs = ((is_struck, list(run)) for is_struck, run in groupby(text.letters(word), key=is_under))
    return [
        run[-1]._replace(text="".join(letter.text for letter in run), left=run[0].left, is_struck=is_struck)
        for is_struck, run in runs
    ]


def field_words(words: list[Word], text: PageText, drawn: Drawn, notes: Annotations) -> tuple[list[Word], list[str]]:
    """Returns the words with each field's value on its label's line, and the values that have no label beside them."""
    fields = [field._replace(rect=text.upright(field.rect)) for field in notes.fields]
    ticks = [text.upright(rect).middle for rect in [*drawn.small, *drawn.lines]] if drawn.squares else []
    for square in dict.fromkeys(map(text.upright, drawn.squares)):
        inside = [word for word in words if square.holds(word.rect.middle)]
        is_field = any(field.rect.holds(square.middle) for field in fields)
        if not is_field and all(word.text in "xX✓✔✗✘4" for word in inside) and _is_before_words(square, words):
            inner = Rect(square.left + 2, square.bottom + 2, square.right - 2, square.top - 2)
            fields.append(Field(square, box(bool(inside) or any(map(inner.holds, ticks)))))
            words = [word for word in words if word not in inside]
    placed, unlabelled = [], []
    for field in fields:
        if label := _label(field, words):
            left = field.rect.left
            right = min(field.rect.right, left + len(field.value) * label.height * 0.6)
            placed.append(Word(field.value, left, right, label.y, label.height, True, NOT_STORED))
        else:
            unlabelled.append(f"{field.name}: {field.value}".removeprefix(": "))
    return words + placed, unlabelled


def _is_before_words(square: Rect, words: list[Word]) -> bool:
    return any(0 < word.left - square.right < 15 and square.bottom - 2 < word.y < square.top - 3 for word in words)


def _label(field: Field, words: list[Word]) -> Word | None:
    """Returns the nearest word that is level with a field. Only a tick box may have its label to the right."""
    rect = field.rect
    is_box = field.value in (EMPTY_BOX, TICKED_BOX)
    level = [word for word in words if rect.bottom - 3 < word.y < rect.top - 2 and (is_box or word.left < rect.left)]
    return min(level, key=lambda word: abs(word.rect.middle[0] - rect.left) + rect.top - word.y, default=None)
