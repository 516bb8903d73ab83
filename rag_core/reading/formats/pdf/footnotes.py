"""Takes footnotes and margin notes out of a page's flow, so that they never interrupt a sentence."""

import re
from collections import Counter
from itertools import pairwise

from rag_core.reading.formats.pdf.lines import PageLine

NOTE_MARK = re.compile(r"\d{1,3}(?:[.)]\s*|\s+)(?=\D)|[⁰¹²³⁴-⁹]+|[*∗†‡]+\s*\S")
_SMALLER = 0.75
"""A note's type is at least this many points smaller than the text's."""


def usual_size(lines: list[PageLine]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    return sizes.most_common(1)[0][0] if sizes else 0


def margin_notes(page: list[PageLine]) -> list[list[PageLine]]:
    """Returns the lines of each margin note: a narrow run of small type that stands wholly beside the text."""
    size = usual_size(page)
    body = [line for line in page if line.size > size - _SMALLER and len(line.text) > 50]
    if not body:
        return []
    left, right = min(line.left for line in body), max(line.right for line in body)
    beside = [
        line
        for line in page
        if line.size <= size - _SMALLER
        and (line.right < left or line.left > right)
        and line.right - line.left < (right - left) / 4
    ]
    notes: list[list[PageLine]] = []
    for line in sorted(beside, key=lambda line: (line.left > right, -line.y)):
        above = notes[-1][-1] if notes else line
        is_finished = above.text.endswith(".") and line.text[0].isupper() and not above.text.endswith("etc.")
        if 0 < above.y - line.y < 1.6 * line.size and not is_finished:
            notes[-1].append(line)
        else:
            notes.append([line])
    return notes


def footnotes(page: list[PageLine], body_size: float) -> list[PageLine]:
    """Returns the lines of a page's footnotes.

    They run from a numbered line in smaller type, with nothing of the text's size under it, down to the page's foot.
    """
    note_lines: dict[PageLine, None] = {}
    for index, line in enumerate(page):
        if (
            line in note_lines
            or line.size > body_size - _SMALLER
            or not NOTE_MARK.match(line.text)
            or len(line.cells) > 2
        ):
            continue
        column = [other for other in page if other.left < line.right and other.right > line.left]
        above = sorted((other for other in column if other.y > line.y + 2), key=lambda other: other.y)
        below = [other for other in page[index:] if other.y < line.y + 2 and other in column]
        is_last = all(
            other.size <= body_size - _SMALLER for other in column if other.y < line.y and len(other.text) > 4
        )
        if is_last and usual_size(above) >= line.size + 0.5 and _is_set_off(line, above):
            note_lines |= dict.fromkeys(_with_strays(below, page))
    return list(note_lines)


def _is_set_off(line: PageLine, above: list[PageLine]) -> bool:
    return above[0].size >= line.size + 0.5 or above[0].y - line.y > 1.7 * line.size


def _with_strays(notes: list[PageLine], page: list[PageLine]) -> list[PageLine]:
    """Adds the lines of the footnotes that do not lie under the first one.

    A short first note is narrower than the rest, and may not reach over their indented ends.
    """
    first, last = page.index(notes[0]), page.index(notes[-1])
    between = [line for line in page[first : last + 1] if line.y < notes[0].y + 2]
    for above, line in pairwise(page[last:]):
        if not 0 < above.y - line.y < 1.6 * line.size:
            break
        between.append(line)
    return between
