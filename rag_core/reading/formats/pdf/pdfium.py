"""What PDFium knows of a page: its words with their places, and whether its text can be trusted."""

import copy
import ctypes
import math
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from typing import cast

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from rag_core.errors import UnreadableFileError
from rag_core.messages import say
from rag_core.reading.colours import WHITE, Colour
from rag_core.reading.formats.pdf.fonts import prefer_fonts_with_hangul
from rag_core.reading.formats.pdf.lines import NOT_STORED, Rect, Style, Word
from rag_core.reading.formats.pdf.wrong_letters import has_wrong_letters
from rag_core.reading.limits import ENCRYPTED
from rag_core.reading.looks import box_in_font

_LOCK = threading.Lock()  # PDFium is not thread-safe
_UNMAPPED = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_WORD = re.compile("[^\\s\ufffe\x02]+[\ufffe\x02]?")  # the two are PDFium's marks for a hyphen at a line's end
_RULE = re.compile(r"_{4,}|(?<!\S)_+(?!\S)|(?:\. ?){5,}")
_BOLD = re.compile(rb"bold|black|heavy|cmbx|-medi\b", re.I)
_MOST_PIXELS = 5000
SLANTED = -1
"""The turn of text that runs along neither edge of the page."""
_LEAST_SLANT = 0.1


@contextmanager
def opened(data: bytes) -> Iterator[pdfium.PdfDocument]:
    with _LOCK:
        prefer_fonts_with_hangul()
        try:
            document = pdfium.PdfDocument(data)
        except pdfium.PdfiumError as error:
            is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
            raise UnreadableFileError(ENCRYPTED if is_locked else say("files.not_a_pdf")) from error
        with closing(document):
            document.init_forms()
            yield document


def picture_of(page: pdfium.PdfPage, dots_an_inch: int) -> Image.Image:
    bitmap = page.render(scale=min(dots_an_inch / 72, _MOST_PIXELS / max(page.get_size())))
    with closing(bitmap):
        picture: Image.Image = bitmap.to_pil().copy()
    return picture


class PageText:
    """A page's text. Positions are those of the page turned so that most text is upright, with y rising to the top."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page = page
        self.layer = page.get_textpage()
        self.text: str = self.layer.get_text_range()
        if len(self.text) != self.layer.count_chars():  # an offset in the text must be a character's index
            codes = (raw.FPDFText_GetUnicode(self.layer, n) for n in range(self.layer.count_chars()))
            self.text = "".join(chr(code if code <= 0x10FFFF else 0xFFFD) for code in codes)
        # PDFium writes its results into these, and they are reused from call to call.
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._box = raw.FS_RECTF()
        self._channels = [ctypes.c_uint() for _ in range(4)]
        turns = Counter(self._turn(n) for n in range(0, len(self.text), 23) if not self.text[n].isspace())
        self._upright = next((turn for turn, _ in turns.most_common() if turn != SLANTED), 0)
        self._is_mixed = bool(turns.keys() - {self._upright})

    def turned(self, turn: int) -> "PageText":
        """Returns the same page, turned so that the text with this many quarter turns is upright."""
        other = copy.copy(self)
        other._upright, other._is_mixed = turn, True
        return other

    def close(self) -> None:
        self.layer.close()

    def is_garbled(self) -> bool:
        if len(_UNMAPPED.findall(self.text)) > 0.3 * len(self.text) or has_wrong_letters(self.text):
            return True
        # Old fonts often lack a map and still use the usual codes, which shows in their common words.
        if len(re.findall(r"\b(?:the|of|and|to|in|is)\b", self.text, re.I)) > len(self.text) / 300:
            return False
        sample = range(0, len(self.text), 7)
        return sum(raw.FPDFText_HasUnicodeMapError(self.layer.raw, index) == 1 for index in sample) > 0.5 * len(sample)

    def words(self) -> tuple[list[Word], dict[int, list[str]]]:
        """Returns the upright words in stored order, and the other words by their turn."""
        text = _RULE.sub(lambda rule: " " * len(rule[0]), self.text)
        words: list[Word] = []
        others: dict[int, list[str]] = {}
        for line in re.finditer(r"\S(?:[^\r\n]*\S)?", text):
            is_upright = not self._is_mixed and self._turn(line.start()) == self._turn(line.end() - 1) == self._upright
            for word in _WORD.finditer(text, *line.span()):
                if is_upright or (turn := self._turn(word.start())) == self._upright:
                    words += self._pieces(*word.span())
                else:
                    others.setdefault(turn, []).append(word[0])
        return words, others

    def glyphs(self) -> list[tuple[str, tuple[float, float, float, float]]]:
        """Returns each character with its box on the page as it is shown, in shares of the width and height."""
        x, y = ctypes.c_int(), ctypes.c_int()
        scale = 10_000

        def shown(across: float, up: float) -> tuple[float, float]:
            raw.FPDF_PageToDevice(self._page, 0, 0, scale, scale, 0, across, up, x, y)
            return x.value / scale, y.value / scale

        glyphs = []
        for index in (n for n, character in enumerate(self.text) if not character.isspace()):
            left, bottom, right, top = self.layer.get_charbox(index, loose=True)
            across, down = zip(shown(left, bottom), shown(right, top), strict=True)
            glyphs.append((self.text[index], (min(across), min(down), max(across), max(down))))
        return glyphs

    def letters(self, word: Word) -> list[Word]:
        if word.index == NOT_STORED:
            return [word]
        letters = []
        for index, letter in enumerate(word.text, word.index):
            left, right = self._origin(index)[0], self._reach(index)[0]
            letters.append(word._replace(text=letter, left=left, right=right, index=index, space_follows=False))
        return [*letters[:-1], letters[-1]._replace(space_follows=word.space_follows)]

    def ink(self, word: Word) -> Colour:
        """Returns a word's colour as it would be on white paper. One that is not painted is white."""
        if self.is_unpainted(word):
            return WHITE
        raw.FPDFText_GetFillColor(self.layer.raw, word.index, *self._channels)
        red, green, blue, opacity = [channel.value for channel in self._channels]
        if opacity == 255:
            return red, green, blue
        red, green, blue = (255 - (255 - channel) * opacity // 255 for channel in (red, green, blue))
        return red, green, blue

    def is_unpainted(self, word: Word) -> bool:
        mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(self.layer.raw, word.index))
        return bool(mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE)

    def mark_of(self, word: Word) -> int:
        """Returns the id by which the page's tags refer to a word."""
        return int(raw.FPDFPageObj_GetMarkedContentID(raw.FPDFText_GetTextObject(self.layer.raw, word.index)))

    @property
    def bounds(self) -> Rect:
        return self.upright(Rect(*self._page.get_bbox()))

    def extremes(self, word: Word) -> tuple[int, int]:
        """Returns the darkest and the lightest shade where a word stands."""
        rect = word.rect._replace(bottom=word.y, top=word.y + 0.55 * word.height)
        rect = rect._replace(left=rect.left + rect.width / 8, right=rect.right - rect.width / 8)
        return cast(tuple[int, int], self._in_grey.crop(self.pixels(rect, self._in_grey.size)).getextrema() or (0, 255))

    def picture(self, dots_an_inch: int) -> Image.Image:
        return picture_of(self._page, dots_an_inch)

    def upright(self, rect: Rect) -> Rect:
        if not self._upright:
            return rect
        return Rect.between(_turned(*rect[:2], self._upright), _turned(*rect[2:], self._upright))

    def pixels(self, rect: Rect, size: tuple[int, int]) -> tuple[int, int, int, int]:
        """Returns the box in pixels that an upright rectangle has in a picture of the page of this size."""
        x, y = ctypes.c_int(), ctypes.c_int()
        corners = []
        for corner in (rect[:2], rect[2:]):
            raw.FPDF_PageToDevice(self._page, 0, 0, *size, 0, *_turned(*corner, -self._upright), x, y)
            corners.append((min(max(x.value, -2), size[0] + 2), min(max(y.value, -2), size[1] + 2)))
        left, top, right, bottom = map(int, Rect.between(*corners))
        return left, top, right, bottom

    def shown_at(self, box: tuple[float, float, float, float]) -> Rect:
        """Returns the upright rectangle of a box that is given in shares of the page's picture."""
        corners = []
        scale = 10_000
        for across, down in (box[:2], box[2:]):
            raw.FPDF_DeviceToPage(
                self._page, 0, 0, scale, scale, 0, int(across * scale), int(down * scale), self._x, self._y
            )
            corners.append(_turned(self._x.value, self._y.value, self._upright))
        return Rect.between(*corners)

    @property
    def area(self) -> float:
        return float(math.prod(self._page.get_size()))

    @cached_property
    def _in_grey(self) -> Image.Image:
        return self.picture(100).convert("L")

    def style(self, word: Word) -> Style:
        """Returns a word's size and boldness.

        The size allows for the text matrix, since many files set every font at size 1 and scale it by that.
        """
        if word.index == NOT_STORED:
            return Style(round(word.height), False)
        layer = self.layer.raw
        matrix = raw.FS_MATRIX()
        font = ctypes.create_string_buffer(128)
        raw.FPDFText_GetMatrix(layer, word.index, matrix)
        raw.FPDFText_GetFontInfo(layer, word.index, font, len(font), None)
        size = abs(raw.FPDFText_GetFontSize(layer, word.index)) * math.hypot(matrix.c, matrix.d)
        # A font with no bold face, as most Korean ones are, is made bold by drawing its outline too.
        mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(layer, word.index))
        is_bold = mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE or _BOLD.search(font.value) is not None
        return Style(round(size * 2) / 2 or word.height, is_bold)

    def _pieces(self, start: int, end: int) -> list[Word]:
        """Returns the word between two offsets, cut into pieces where its baseline shifts.

        A footnote's number is stored as part of the word before or after it, but stands higher.
        """
        left, y = self._origin(start)
        right, height = self._reach(end - 1)
        text = self.text[start:end]
        if len(text) == 1 and (text in "oqx" or not text.isascii()):
            font = ctypes.create_string_buffer(128)
            raw.FPDFText_GetFontInfo(self.layer, start, font, len(font), None)
            text = box_in_font(font.value.decode("latin-1"), ord(text)) or text
        if (text[0].isdigit() or text[-1].isdigit()) and abs(self._origin(end - 1)[1] - y) > 0.15 * height:
            cut = next(n for n in range(start, end) if abs(self._origin(n)[1] - y) > 0.15 * height)
            return self._pieces(start, cut) + self._pieces(cut, end)
        return [Word(text, left, max(left, right), y, height, self.text[end : end + 1] in (" ", "\u00a0", "\t"), start)]

    def _turn(self, index: int) -> int:
        """Returns the number of quarter turns by which a character is rotated, or `SLANTED`."""
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self.layer.raw, index, matrix)
        quarters = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        return round(quarters) % 4 if abs(quarters - round(quarters)) < _LEAST_SLANT else SLANTED

    def _origin(self, index: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self.layer.raw, index, self._x, self._y)
        return _turned(self._x.value, self._y.value, self._upright) if self._upright else (self._x.value, self._y.value)

    def _reach(self, index: int) -> tuple[float, float]:
        """Returns where a character ends on the right, and how high it is."""
        box = self._box
        raw.FPDFText_GetLooseCharBox(self.layer.raw, index, box)
        height = box.right - box.left if self._upright % 2 else box.top - box.bottom
        return (box.right, box.top, -box.left, -box.bottom)[self._upright], max(height, 1.0)


def _turned(x: float, y: float, quarters: int) -> tuple[float, float]:
    return ((x, y), (y, -x), (-x, -y), (-y, x))[quarters]
