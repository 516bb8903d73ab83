"""What PDFium knows of a page: its words with their places, and whether its text can be trusted."""

import ctypes
import math
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from rag_core.errors import UnreadableFileError
from rag_core.messages import say
from rag_core.reading.formats.pdf.lines import Style, Word
from rag_core.reading.limits import ENCRYPTED

_LOCK = threading.Lock()  # PDFium is not thread-safe
_UNMAPPED = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_WORD = re.compile("[^\\s\ufffe\x02]+[\ufffe\x02]?")  # the two are PDFium's marks for a hyphen at a line's end
_RULE = re.compile(r"_{4,}|(?<!\S)_+(?!\S)|(?:\. ?){5,}")
_MOST_PIXELS = 5000


@contextmanager
def opened(data: bytes) -> Iterator[pdfium.PdfDocument]:
    with _LOCK:
        try:
            document = pdfium.PdfDocument(data)
        except pdfium.PdfiumError as error:
            is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
            raise UnreadableFileError(ENCRYPTED if is_locked else say("files.not_a_pdf")) from error
        with closing(document):
            yield document


def picture_of(page: pdfium.PdfPage, dots_an_inch: int) -> Image.Image:
    bitmap = page.render(scale=min(dots_an_inch / 72, _MOST_PIXELS / max(page.get_size())))
    with closing(bitmap):
        picture: Image.Image = bitmap.to_pil().copy()
    return picture


class PageText:
    """Places are those of the page turned so that most of its text is upright, with y rising to the top."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page, self.layer = page, page.get_textpage()
        self.text: str = self.layer.get_text_range()
        if len(self.text) != self.layer.count_chars():  # an offset in the text must be a character's index
            codes = (raw.FPDFText_GetUnicode(self.layer, n) for n in range(self.layer.count_chars()))
            self.text = "".join(chr(code if code <= 0x10FFFF else 0xFFFD) for code in codes)
        self._x, self._y, self._box = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()
        turns = Counter(self._turn(n) for n in range(0, len(self.text), 23) if not self.text[n].isspace())
        self._upright = turns.most_common(1)[0][0] if turns else 0

    def close(self) -> None:
        self.layer.close()

    def is_garbled(self) -> bool:
        sample = range(0, len(self.text), 7)
        unmapped = sum(raw.FPDFText_HasUnicodeMapError(self.layer, index) == 1 for index in sample)
        # Old fonts often lack a map and still use the usual codes, which shows in their common words.
        reads_well = len(re.findall(r"\b(?:the|of|and|to|in|is)\b", self.text, re.I)) > len(self.text) / 300
        is_noise = len(_UNMAPPED.findall(self.text)) > 0.3 * len(self.text)
        return is_noise or (unmapped > 0.5 * len(sample) and not reads_well)

    def is_picture(self) -> bool:
        """A scan may carry a stamp or a page number as real text, so a few words do not prove that it was read."""
        if len(self.text.strip()) > 100:
            return False
        drawn = list(self._page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]))
        boxes = [item.get_bounds() for item in drawn if item.type == raw.FPDF_PAGEOBJ_IMAGE]
        if not self.text.strip():
            return bool(boxes) or len(drawn) > 50
        area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
        return bool(area > 0.3 * math.prod(self._page.get_size()))

    def words(self) -> tuple[list[Word], str]:
        """The upright words in stored order, and any text that runs sideways, such as a stamp in the margin."""
        text = _RULE.sub(lambda rule: " " * len(rule[0]), self.text)
        words, sideways = [], []
        for line in re.finditer(r"\S[^\r\n]*", text):
            if self._turn(line.start()) != self._upright and self._turn(line.end() - 1) != self._upright:
                sideways.append(line[0])
                continue
            for word in _WORD.finditer(text, *line.span()):
                words += self._pieces(*word.span())
        return words, " ".join(sideways)

    def glyphs(self) -> list[tuple[str, tuple[float, float, float, float]]]:
        """Each character with its box on the page as it is shown, in shares of the width and height."""
        x, y, scale = ctypes.c_int(), ctypes.c_int(), 10_000

        def shown(across: float, up: float) -> tuple[float, float]:
            raw.FPDF_PageToDevice(self._page, 0, 0, scale, scale, 0, across, up, x, y)
            return x.value / scale, y.value / scale

        found = []
        for index in (n for n, character in enumerate(self.text) if not character.isspace()):
            left, bottom, right, top = self.layer.get_charbox(index, loose=True)
            across, down = zip(shown(left, bottom), shown(right, top), strict=True)
            found.append((self.text[index], (min(across), min(down), max(across), max(down))))
        return found

    def filled_in(self) -> list[str]:
        """A form's fields and the notes stuck on a page are no part of its text."""
        found = []
        for index in range(raw.FPDFPage_GetAnnotCount(self._page)):
            note = raw.FPDFPage_GetAnnot(self._page, index)
            kind = raw.FPDFAnnot_GetSubtype(note)
            if kind == raw.FPDF_ANNOT_WIDGET and (value := _string(note, b"V")) not in ("", "Off"):
                found.append(f"{_string(note, b'TU') or _string(note, b'T')}: {value}".removeprefix(": "))
            elif kind in (raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_TEXT) and (value := _string(note, b"Contents")):
                found.append(f"Comment: {value}")
            raw.FPDFPage_CloseAnnot(note)
        return found

    def style(self, word: Word) -> Style:
        """Many files set every font at size 1 and scale it by the text matrix."""
        matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
        raw.FPDFText_GetMatrix(self.layer, word.index, matrix)
        raw.FPDFText_GetFontInfo(self.layer, word.index, name, len(name), None)
        size = abs(raw.FPDFText_GetFontSize(self.layer, word.index)) * math.hypot(matrix.c, matrix.d)
        is_bold = re.search(rb"bold|black|heavy|cmbx|-medi\b", name.value, re.I) is not None
        return Style(round(size * 2) / 2 or word.height, is_bold)

    def _pieces(self, start: int, end: int) -> list[Word]:
        """A footnote's number is part of the word before or after it, but stands higher."""
        left, y = self._origin(start)
        right, height = self._reach(end - 1)
        text = self.text[start:end]
        if (text[0].isdigit() or text[-1].isdigit()) and abs(self._origin(end - 1)[1] - y) > 0.15 * height:
            cut = next(n for n in range(start, end) if abs(self._origin(n)[1] - y) > 0.15 * height)
            return self._pieces(start, cut) + self._pieces(cut, end)
        return [Word(text, left, max(left, right), y, height, self.text[end : end + 1] in (" ", "\u00a0", "\t"), start)]

    def _turn(self, index: int) -> int:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self.layer, index, matrix)
        return round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4

    def _origin(self, index: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self.layer.raw, index, self._x, self._y)
        x, y = self._x.value, self._y.value
        return ((x, y), (y, -x), (-x, -y), (-y, x))[self._upright]

    def _reach(self, index: int) -> tuple[float, float]:
        """Where a character ends, and how high it is."""
        box = self._box
        raw.FPDFText_GetLooseCharBox(self.layer.raw, index, box)
        height = box.right - box.left if self._upright % 2 else box.top - box.bottom
        return (box.right, box.top, -box.left, -box.bottom)[self._upright], max(height, 1.0)


def _string(annotation: object, key: bytes) -> str:
    buffer = (raw.FPDF_WCHAR * (raw.FPDFAnnot_GetStringValue(annotation, key, None, 0) // 2 + 1))()
    raw.FPDFAnnot_GetStringValue(annotation, key, buffer, ctypes.sizeof(buffer))
    return bytes(buffer).decode("utf-16-le", "ignore").rstrip("\0").strip()
