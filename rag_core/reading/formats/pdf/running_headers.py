"""Drops page numbers, and the headers and footers that recur from page to page."""

import re
import statistics
from collections import defaultdict

from rag_core.reading.formats.pdf.lines import PageLine

_PAGE_NUMBER = re.compile(r"\W*(?:page)?#(?:(?:of|/)\d+)?\W*", re.I)
_DEEPEST = 3
"""A header or a footer is at most this many lines from the top or the bottom."""
_Shape = tuple[str, int]
"""A line's text with # for its page number, and that number less the page's index. With no #, the second is 0."""


def without_running_lines(pages: list[list[PageLine]], has_more: list[bool]) -> list[list[PageLine]]:
    """`has_more` says which pages hold more than these lines."""
    seen: dict[_Shape, dict[int, float]] = defaultdict(dict)
    for number, page in enumerate(pages):
        top, bottom = _edges(page)
        for level in top + bottom:
            for line in level:
                for shape in _shapes(line, number):
                    seen[shape][number] = line.y

    def recurs(line: PageLine, number: int, *, is_content: bool) -> bool:
        for shape in _shapes(line, number):
            # "Article 7" and "Article 8" may top successive pages by chance, so a numbered line must last longer.
            if "#" in shape[0]:
                reach, needed = 10, min(7, max(3, 0.4 * len(pages)))
            else:
                reach, needed = 4, 3
            heights = [
                seen[shape][other] for other in range(number - reach, number + reach + 1) if other in seen[shape]
            ]
            if len(heights) > 1 and _PAGE_NUMBER.fullmatch(shape[0]):
                return True
            if not is_content and sum(abs(y - line.y) < 8 for y in heights) >= min(needed, max(2, len(pages))):
                return True
        return False

    trimmed_pages = []
    for number, page in enumerate(pages):
        running: set[PageLine] = set()
        is_bare = len(page) <= 2 and not has_more[number]  # What repeats there is its content, as on a slide.
        for edge in _edges(page):
            for level in edge:
                recurring = {
                    line
                    for line in level
                    if recurs(line, number, is_content=is_bare or _is_content(line, page, len(pages)))
                }
                if not recurring:
                    break
                running |= recurring
        trimmed_pages.append([line for line in page if line not in running])
    return trimmed_pages


def _edges(page: list[PageLine]) -> list[list[list[PageLine]]]:
    """Returns the outermost lines of the top and of the bottom, with those that stand level grouped together."""
    levels: list[list[PageLine]] = []
    for line in sorted(page, key=lambda line: -line.y):
        if levels and levels[-1][0].y - line.y < 0.6 * line.size:
            levels[-1].append(line)
        else:
            levels.append([line])
    return [levels[:_DEEPEST], levels[::-1][:_DEEPEST]]


def _shapes(line: PageLine, page: int) -> set[_Shape]:
    """Returns the line as it is, and with each number in turn taken as a page number that keeps step with the page."""
    text = "\t".join(cell.text.replace(" ", "") for cell in line.cells)
    shapes = {(text.replace("\t", ""), 0)}
    for number in re.finditer(r"(?<!\d)\d{1,5}(?!\d)", text):
        before, after = text[: number.start()], text[number.end() :]
        if re.search(r"(?i)(?:^|page|[-\t|])$", before) or after[:1] in ("", "\t"):
            shapes.add((f"{before}#{after}".replace("\t", ""), int(number[0]) - page))
    return shapes


def _is_content(line: PageLine, page: list[PageLine], page_count: int) -> bool:
    """Tells whether a line is content even if it repeats, as a heading or a table's header is."""
    if line.size > statistics.median(other.size for other in page) + 1:
        return True
    beside = [other for other in page if 0.6 * line.size < abs(line.y - other.y) < 2.2 * line.size]
    in_table = len(line.cells) > 1 and sum(len(other.cells) >= len(line.cells) for other in page) > 3
    if in_table and any(len(other.cells) >= len(line.cells) for other in beside):
        return True
    return page_count < 3 and bool(beside)
