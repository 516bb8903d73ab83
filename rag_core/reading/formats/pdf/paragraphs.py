"""Joins a page's lines into paragraphs."""

import re
from collections import Counter
from itertools import pairwise

from rag_core.reading.blocks import CAPTION, LIST_MARKER, NUMBERED_OPENING, Block, may_be_heading
from rag_core.reading.formats.pdf.lines import PageLine, Style
from rag_core.reading.looks import type_size

FINISHED = re.compile(r"(?:[.!?:;。—–>*]|\.\s?--?)[\"'”’)\]*]*[⁰¹²³⁴-⁹]*\s*$")
_RUN_IN_TITLE = re.compile(r"\d[A-Z]*\. [A-Z].*\.(?:—|––)")
_FIGURES_AT_END = re.compile(r"(?:\s\$?[(−-]?\d[\d,.]*\)?%?){2}$")
_BREAK_HYPHEN = re.compile(r"([^\W\d]{0,40}+)[\ufffe\x02] ?(\w*)")
_ENDS_IN_HYPHEN = re.compile(r"[a-z]{2}[-\u00ad‐]$")
_KOREAN_WORD_END = re.compile(r"[은는을를의에와과고며서로다도된한할및]$")


def paragraphs(lines: list[PageLine]) -> list[list[PageLine]]:
    drops = [above.bottom - below.y for above, below in pairwise(lines) if above.bottom - below.y > 2]
    pitch = sorted(drops)[len(drops) // 3] if drops else 0.0
    runs: list[list[PageLine]] = []
    for index, line in enumerate(lines):
        column = (near.right for near in lines[max(0, index - 4) : index + 3] if abs(near.left - line.left) < 60)
        if runs and _continues(runs[-1], line, pitch, max(column)):
            runs[-1].append(line)
        else:
            runs.append([line])
    return runs


def _continues(run: list[PageLine], line: PageLine, pitch: float, column_right: float) -> bool:
    """Tells whether a line continues the paragraph in `run`. `pitch` is the usual distance between lines."""
    above = run[-1]
    finished = FINISHED.search(above.text[-12:])
    goes_on = line.text[0].islower()
    if abs(above.size - line.size) > 1 or (len(above.cells) > 1 and _FIGURES_AT_END.search(above.text) and not goes_on):
        return False
    if CAPTION.match(line.text) and (finished or above.right < column_right - 30 or above.bottom - line.y > 2 * pitch):
        return False
    is_indented = 0.8 * line.size < line.left - above.left < 5 * line.size
    if LIST_MARKER.match(line.text) or NUMBERED_OPENING.match(line.text):
        ends_item = (
            finished
            or _RUN_IN_TITLE.search(line.text)
            or re.search(r"[;,] (?:and|or)\]?$|\]$", above.text)
            or above.right < column_right - 30
        )
        if (
            ends_item
            or (not line.text[0].isalnum() and line.text[0] != "(")
            or (is_indented and len(run) > 1)
            or (line.bold and not above.bold)
        ):
            return False
    if not finished and goes_on:
        return True
    if abs(line.left - above.left) > 8 * line.size or (line.text.isupper() and finished and not above.text.isupper()):
        return False
    # Korean has no lower case to show that a sentence goes on, so a full line that ends in Hangul is the sign.
    is_long_korean = len(above.text) > 20 and "가" <= above.text[-1] <= "힣"
    if not finished and is_long_korean and above.right > line.right - line.size:
        return above.bold == line.bold and above.bottom - line.y < 2.6 * line.size
    # If this line's first word would have fitted on the line above, the paragraph ended there.
    room = (len(line.text.split()[0]) + 3) * line.size * 0.6
    is_close = above.bottom - line.y < min(1.35 * max(pitch, line.size), 2.6 * line.size)
    starts_anew = finished and is_indented and len(run) > 1
    return (
        is_close
        and not starts_anew
        and (above.bold == line.bold or _runs_in(above, line))
        and above.right + room > column_right
    )


def _runs_in(above: PageLine, line: PageLine) -> bool:
    """Tells whether `above` is a bold title that the text follows on the same line, after a dash."""
    return above.bold and ("—" in above.text + line.text or "––" in above.text + line.text)


def block_of(run: list[PageLine], text: str, body: Style) -> Block:
    first = run[0]
    is_bold = all(line.bold for line in run)
    is_large = first.size >= 1.15 * body.size
    stands_out = is_large or (is_bold and not body.bold and first.size >= body.size - 1)
    is_short = len(run) <= 3 and not _FIGURES_AT_END.search(text)
    if stands_out and is_short and may_be_heading(text, is_large=first.size >= 1.2 * body.size):
        return Block(text, "heading", type_size=type_size(first.size, is_bold), by_type=True)
    if LIST_MARKER.match(text):
        return Block(re.sub("^[\uf0b7\uf0a7]", "•", text), "item", depth=1)
    return Block(text)


class Joiner:
    """Joins lines, and uses the rest of the document to decide on the spaces and hyphens at their ends."""

    def __init__(self, lines: list[PageLine]) -> None:
        text = "\n".join(line.text for line in lines).lower()
        distinct = " ".join(set(text.split()))
        self._words = set(re.findall(r"[^\W\d]+", distinct))
        self._compounds = set(re.findall(r"\b(?=([^\W\d]+-[^\W\d]+))", distinct))
        self._syllables = Counter(re.findall("(?=([가-힣] ?[가-힣]))", text))
        self._marks_spaces = sum(line.space_follows for line in lines) > len(lines) / 5
        broken = re.findall(r"\b([^\W\d]++)[\ufffe\x02]\n([^\W\d]+)", text)
        with_hyphen = sum(f"{start}-{end}" in self._compounds for start, end in broken)
        without_hyphen = sum(start + end in self._words for start, end in broken)
        self._hyphenates = without_hyphen >= with_hyphen

    def joined(self, run: list[PageLine]) -> str:
        pieces = [run[0].text]
        for above, line in pairwise(run):
            if _ENDS_IN_HYPHEN.search(pieces[-1][-3:]) and line.text[:1].islower():
                pieces[-1] = pieces[-1][:-1] + "\ufffe"  # PDFium marks it only if the next line is stored next
            pieces += [self.gap(above.text, line.text, above.space_follows), line.text]
        return "".join(pieces)

    def gap(self, above: str, below: str, space_follows: bool = False) -> str:
        """Returns what goes between two lines: a space, or nothing. A Korean line may end in the middle of a word."""
        pair = above[-1:] + below[:1]
        if not re.fullmatch("[가-힣]{2}", pair):
            return "" if re.search(r"\w-$|[\u3040-\u30ff\u4e00-\u9fff]$", above[-2:]) else " "
        if self._marks_spaces:
            return " " if space_follows else ""
        together, apart = self._syllables[pair], self._syllables[" ".join(pair)]
        if apart != together:
            return " " if apart > together else ""
        return " " if _KOREAN_WORD_END.search(above) else ""

    def without_break_hyphens(self, text: str) -> str:
        return _BREAK_HYPHEN.sub(self._rejoined, text) if "\ufffe" in text or "\x02" in text else text

    def _rejoined(self, match: re.Match[str]) -> str:
        start, end = match[1], match[2]
        if not start or not end[:1].islower() or f"{start}-{end}".lower() in self._compounds:
            return f"{start}-{end}"
        return start + end if self._hyphenates or (start + end).lower() in self._words else f"{start}-{end}"
