"""Gives a page's words as a person sees them: invisible words dropped, struck words marked, and fields filled in."""

import statistics
from bisect import bisect_left, bisect_right
from collections import Counter
from itertools import groupby

from rag_core.reading.colours import BLACK, SMALLEST_SEEN, WHITE, Colour, blends_in
from rag_core.reading.formats.pdf.annotations import Annotations, Field
from rag_core.reading.formats.pdf.drawn import Drawn
from rag_core.reading.formats.pdf.lines import NOT_STORED, Rect, Word
from rag_core.reading.formats.pdf.pdfium import PageText
from rag_core.reading.looks import box
from rag_core.text.marks import EMPTY_BOX, TICKED_BOX

_LEAST_CONTRAST = 16
_PALE = 3 * 165
_FEW_WORDS = 100
"""On a fuller page, every third word's colour is looked at first, and the rest only if one is not black."""
_STRIKE_HEIGHTS = (0.14, 0.55)
"""How far above the baseline a strike may be, in shares of the word's height. An underline is lower."""


def visible(words: list[Word], text: PageText, drawn: Drawn) -> tuple[list[Word], int, list[str]]:
    """Returns the words that can be seen, the number of stretches that cannot, and the words of an upright watermark.

    A word is unseen if its place in the page's picture is blank. That spares white text on a dark ground, and a scan's
    layer of text. The page is drawn only if some of its words are faint or covered.
    """
    inks = {word: text.ink(word) for word in words[::3]}
    if len(set(inks.values())) > 1 or len(words) < _FEW_WORDS or not blends_in(inks[words[0]], BLACK):
        inks = {word: text.ink(word) for word in words}
    watermark = _watermark(inks)
    words = [word for word in words if word not in watermark] if watermark else words
    covers = [text.upright(cover) for cover in drawn.covers]
    suspects = {word for cover in covers for word in words if cover.holds(word.rect.middle)}
    page = text.bounds
    suspects |= {word for word in words if word.height < SMALLEST_SEEN or not page.holds((word.right, word.y))}
    for ink in set(inks.values()):
        grounds = [text.upright(rect) for fill in drawn.grounds if blends_in(ink, fill) for rect in drawn.grounds[fill]]
        for ground in [page] if blends_in(ink, WHITE) else grounds:
            suspects |= {word for word in words if ground.holds(word.rect.middle) and inks.get(word, ink) == ink}
    stamped = [word.text for word in watermark]
    if not suspects:
        return words, 0, stamped

    def is_blank(word: Word) -> bool:
        darkest, lightest = text.extremes(word)
        return word.height < SMALLEST_SEEN or lightest - darkest < _LEAST_CONTRAST

    runs = [
        (is_unseen, list(run))
        for is_unseen, run in groupby(words, key=lambda word: word in suspects and is_blank(word))
    ]
    shown = [word for is_unseen, run in runs if not is_unseen for word in run]
    return shown, sum(is_unseen and any(word.text.isalnum() for word in run) for is_unseen, run in runs), stamped


def _watermark(inks: dict[Word, Colour]) -> dict[Word, None]:
    """Returns the pale words of a page if they are a watermark: a few that are tiled over it, or very large."""
    pale = [word for word, ink in inks.items() if sum(ink) > _PALE and not blends_in(ink, WHITE)]
    dark = [word.height for word, ink in inks.items() if sum(ink) <= _PALE]
    if not pale or not dark:
        return {}
    counts = Counter(word.text for word in pale)
    is_tiled = sum(counts[word.text] > 2 for word in pale) > 0.9 * len(pale) and any(map(str.isalpha, counts))
    large = 3.5 * statistics.median(dark)
    return dict.fromkeys(word for word in pale if is_tiled or word.height > large)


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
        if crossed and (
            not is_drawn or (_keeps_to(line, crossed) and not _is_painted_over(line, crossed, text, drawn))
        ):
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


def _is_painted_over(line: Rect, words: list[Word], text: PageText, drawn: Drawn) -> bool:
    """Tells whether a box hides a line where it crosses words, as when a title stands on a plate over an ornament."""
    place = [*map(text.upright, drawn.lines)].index(line)
    point = words[len(words) // 2].rect.middle[0], line.middle[1]
    return any(before > place and text.upright(box).holds(point) for before, box in drawn.boxes)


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
