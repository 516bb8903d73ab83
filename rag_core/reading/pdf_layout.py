"""A PDF has only lines. This finds the headings, paragraphs and list items that they form."""

import re
import statistics
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from rag_core.reading.blocks import LIST_MARKER, Block
from rag_core.text.normalising import superscript
from rag_core.text.sentences import sentence_spans

_FINISHED = re.compile(r"[.!?:;。—][\"'”’)\]]*\s*$")
_FIGURES_AT_END = re.compile(r"(?:\s+\$?\s*[(−-]?\d[\d,.]*\)?\s?%?){2,}\s*$")
_PAGE_NUMBER = re.compile(r"\W*(?:page\s*)?#(?:\s*(?:of|/)\s*#)?\W*", re.I)
_KOREAN_WORD_END = re.compile(r"[은는을를의에와과고며서로다도된한할및]$")
_MARGIN_LINES = 2


@dataclass(frozen=True)
class Line:
    text: str
    page: int
    left: float
    right: float
    first_y: float
    last_y: float
    """Differs from `first_y` where PDFium has joined two lines at a hyphen."""
    size: float
    bold: bool


def blocks_from(pages: list[list[Line]]) -> list[Block]:
    pages = _without_running_lines([_whole_lines(page) for page in pages])
    lines = [line for page in pages for line in page]
    if not lines:
        return []
    styles: Counter[tuple[float, bool]] = Counter()
    for line in lines:
        styles[line.size, line.bold] += len(line.text)
    body = styles.most_common(1)[0][0]
    marks_spaces = sum(line.text.endswith(" ") for line in lines) > len(lines) / 5
    paragraphs = [(run[0], _joined(run, marks_spaces), len(run)) for page in pages for run in _runs(page)]
    return _mend_page_breaks([_block(first, text, count, body) for first, text, count in paragraphs])


def _whole_lines(page: list[Line]) -> list[Line]:
    """PDFium starts a new line at a raised mark, such as a footnote's number."""
    lines: list[Line] = []
    for piece in page:
        last = lines[-1] if lines else None
        size = max(piece.size, last.size) if last else 0
        if last and abs(last.last_y - piece.first_y) < 0.7 * size and -size < piece.left - last.right < size:
            text = _raised(last, size) + " " * (piece.left - last.right > 0.15 * size) + _raised(piece, size)
            longer = max(last, piece, key=lambda line: len(line.text))
            lines[-1] = replace(longer, text=text, left=last.left, right=piece.right, first_y=last.first_y)
        else:
            lines.append(piece)
    return lines


def _raised(piece: Line, size: float) -> str:
    return superscript(piece.text) if piece.size < 0.85 * size and piece.text.strip().isdigit() else piece.text


def _without_running_lines(pages: list[list[Line]]) -> list[list[Line]]:
    """Drops page numbers, and lines that recur at the same height in the margin of most pages."""

    def in_margins(page: list[Line]) -> list[Line]:
        by_height = sorted(page, key=lambda line: line.first_y)
        return by_height[:_MARGIN_LINES] + by_height[-_MARGIN_LINES:]

    def shapes(line: Line) -> set[tuple[str, int, int]]:
        """The line as it is, and with each number in turn taken as a page number, which keeps step with the page."""
        text, height = line.text.strip(), round(line.first_y / 10)
        numbered = {
            (f"{text[: n.start()]}#{text[n.end() :]}", height, int(n[0]) - line.page)
            for n in re.finditer(r"(?<!\d)\d{1,5}(?!\d)", text)
            if n.start() == 0 or n.end() == len(text) or re.search(r"(?i)(page|-)\s*$", text[: n.start()])
        }
        return {(text, height, 0), *numbered}

    seen = Counter(shape for page in pages for shape in set().union(*map(shapes, in_margins(page))))

    def is_running(line: Line, page: list[Line]) -> bool:
        if any(
            seen[shape] > 1 and _PAGE_NUMBER.fullmatch(shape[0].replace(str(len(pages)), "#")) for shape in shapes(line)
        ):
            return True
        # What repeats on a page with little else is its content, as on a slide or a form.
        is_larger = line.size > statistics.median(other.size for other in page)
        return (
            len(page) > 2 and not is_larger and any(seen[shape] >= max(3, 0.4 * len(pages)) for shape in shapes(line))
        )

    kept = []
    for page in pages:
        running = [line for line in in_margins(page) if is_running(line, page)]
        kept.append([line for line in page if line not in running])
    return kept


def _runs(page: list[Line]) -> list[list[Line]]:
    drops = [above.last_y - below.first_y for above, below in pairwise(page) if above.last_y - below.first_y > 2]
    pitch = sorted(drops)[len(drops) // 3] if drops else 0.0
    runs: list[list[Line]] = []
    for index, line in enumerate(page):
        column = (near.right for near in page[max(0, index - 4) : index + 3] if abs(near.left - line.left) < 60)
        if runs and _continues(runs[-1][-1], line, pitch, max(column)):
            runs[-1].append(line)
        else:
            runs.append([line])
    return runs


def _continues(above: Line, line: Line, pitch: float, column_right: float) -> bool:
    finished = _FINISHED.search(above.text)
    if abs(above.size - line.size) > 1 or (_FIGURES_AT_END.search(above.text) and not line.text[0].islower()):
        return False
    if LIST_MARKER.match(line.text) and (finished or not line.text[0].isalnum() or above.right < column_right - 30):
        return False
    if not finished and line.text[0].islower():
        return True
    room = (len(line.text.split()[0]) + 3) * line.size * 0.6
    is_close = above.last_y - line.first_y < min(1.35 * max(pitch, line.size), 2.6 * line.size)
    return is_close and above.bold == line.bold and above.right + room > column_right


def _joined(run: list[Line], marks_spaces: bool) -> str:
    pieces = [run[0].text]
    for above, line in pairwise(run):
        pieces += ["" if _breaks_inside_word(above.text, line.text, marks_spaces) else " ", line.text]
    # U+FFFE is PDFium's mark for a hyphen at a line's end. Before a capital or a digit it is a real one.
    return re.sub("[\ufffe\x02](?=[A-Z0-9])", "-", "".join(pieces))


def _breaks_inside_word(above: str, below: str, marks_spaces: bool) -> bool:
    if re.match("[가-힣]{2}", above[-1] + below[0]):
        return marks_spaces or not _KOREAN_WORD_END.search(above)
    return bool(re.search(r"\w-$|[\u3040-\u30ff\u4e00-\u9fff]$", above))


def _block(first: Line, text: str, line_count: int, body: tuple[float, bool]) -> Block:
    body_size, body_is_bold = body
    stands_out = first.size >= 1.15 * body_size or (first.bold and not body_is_bold and first.size >= body_size)
    is_label = (
        len(text) < 150 and line_count <= 3 and re.search(r"[^\W\d]{2}", text) and not re.search(r"[.,;:]\s*$", text)
    )
    if stands_out and is_label and not _FIGURES_AT_END.search(text):
        return Block(text, "heading", depth=1000 - round(first.size * 2), page=first.page)  # larger type, higher level
    if LIST_MARKER.match(text):
        return Block(re.sub("^[\uf0b7\uf0a7]", "•", text), "item", depth=1, page=first.page)
    return Block(text, page=first.page)


def _mend_page_breaks(blocks: list[Block]) -> list[Block]:
    """A sentence that runs over a page's end is kept whole, on the page where it starts."""
    mended: list[Block] = []
    for block in blocks:
        if mended and _runs_over(mended[-1], block):
            end = sentence_spans(block.text)[0][1]
            mended[-1] = replace(mended[-1], text=f"{mended[-1].text} {block.text[:end]}")
            block = replace(block, text=block.text[end:])
        if block.text.strip():
            mended.append(block)
    return mended


def _runs_over(above: Block, block: Block) -> bool:
    if above.page == block.page or above.kind == "heading" or block.kind != "paragraph" or _FINISHED.search(above.text):
        return False
    return block.text[0].islower() or bool(re.search(r"[a-z,가-힣]\s*$", above.text) and len(above.text) > 60)
