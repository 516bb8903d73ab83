"""The reading check: looks at the text that was read for signs that it is not what the page shows."""

import re
import statistics
from itertools import groupby

from rag_core.reading.blocks import Block
from rag_core.schemas import Doubt, ReadingReport
from rag_core.text.marks import STRUCK

_WITHOUT_ITS_NUMBER = re.compile(
    r"제 ?[조항호][ (]|(?<!\S)(?:년 월|월 일)(?!\S)|(?<![\d ]) (?:%|개월|만원)|[$₩] [a-z]|\( \)"
)
_LOOSE_DIGITS = re.compile(r"(?:(?<!\S)[\d(),.%]{1,6}(?: |$)){5}")
_SPACED_OUT = re.compile(r"(?<!\S)(?:[a-z] ){5}")
_GARBLED = re.compile("[\ufffd\ue000-\uefff]|[ÃÂ][\x80-\xbf]|â€|[\xa1-\xbf][\xc0-\xff][\xa1-\xff]{2}|[ㄱ-ㅎ][ㅏ-ㅣ]")
_PROSE = ("paragraph", "item", "heading", "label", "note")
_FEWEST_SECTIONS = 4
_LONGEST_SECTION = 25_000
"""About ten pages of characters."""
_TIMES_THE_USUAL = 15


def completed(report: ReadingReport, blocks: list[Block], pages: int | None) -> ReadingReport:
    """Adds the page count, the number of struck stretches and any doubts about the text to a reader's report."""
    doubts = list(report.doubts)
    for page, on_page in groupby(blocks, key=lambda block: block.page):
        prose = "\n".join(block.text for block in on_page if block.kind in _PROSE)
        if page and _has_digits_adrift(prose):
            doubts.append(Doubt(page=page, sign="digits_adrift"))
        if _has_broken_words(prose, is_laid_out=page is not None):
            doubts.append(Doubt(page=page, sign="broken_words"))
    marked = (block.text.replace("~~ ~~", " ") for block in blocks if block.kind != "code" and "~~" in block.text)
    struck = sum(len(STRUCK.findall(text)) for text in marked)
    in_order = sorted(dict.fromkeys(doubts), key=lambda doubt: doubt.page or 0)
    return report.model_copy(update={"pages": pages, "struck": struck, "doubts": in_order})


def with_outline_checked(report: ReadingReport, placed: list[Block]) -> ReadingReport:
    """Doubts a heading that runs on far longer than the others, since the headings under it were probably missed."""
    sections = [list(run) for heading, run in groupby(placed, key=lambda block: block.heading) if heading]
    sizes = [sum(len(block.text) for block in run if block.kind in _PROSE and not block.callout) for run in sections]
    if len(sizes) < _FEWEST_SECTIONS:
        return report
    longest = max(_LONGEST_SECTION, _TIMES_THE_USUAL * statistics.median(sizes))
    pages = (block.page for run, size in zip(sections, sizes, strict=True) if size > longest for block in run)
    doubts = [Doubt(page=page, sign="heading_runs_on") for page in dict.fromkeys(pages)]
    return report.model_copy(update={"doubts": [*report.doubts, *doubts]})


def _has_digits_adrift(text: str) -> bool:
    """Tells whether words lack their numbers while other numbers lie about in heaps.

    Both signs are needed: the first alone is a blank form, and the second alone is a chart's labels.
    """
    lacking = len(_WITHOUT_ITS_NUMBER.findall(text))
    return lacking >= 2 and (bool(_LOOSE_DIGITS.search(text)) or len(re.findall(r"(?m)^[\d\W]{1,12}$", text)) >= 3)


def _has_broken_words(text: str, *, is_laid_out: bool) -> bool:
    garbled = len(_GARBLED.findall(text))
    return garbled >= max(3, len(text) / 300) or (is_laid_out and len(_SPACED_OUT.findall(text)) >= 4)
