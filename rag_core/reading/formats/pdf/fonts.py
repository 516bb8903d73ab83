"""Chooses the font for Korean text whose own font is neither in the PDF nor on the machine.

Left to itself, PDFium takes any font that claims Korean. Droid Sans Fallback, which many Linux systems have, claims it
and has no Hangul, so the page comes out blank.
"""

from functools import cache
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_WITH_HANGUL = (b"NanumGothic", b"Noto Sans CJK KR", b"Noto Sans KR", b"Malgun Gothic", b"Apple SD Gothic Neo")


class _KoreanFirst(pdfium.PdfSysfontBase):  # type: ignore[misc]
    def MapFont(self, _: Any, weight: int, italic: int, charset: int, pitch: int, face: Any, exact: Any) -> Any:
        if charset == raw.FXFONT_HANGEUL_CHARSET:
            for name in (face, *_WITH_HANGUL):
                if font := self.default.GetFont(self.default, name):
                    return font
        return self.default.MapFont(self.default, weight, italic, charset, pitch, face, exact)


@cache
def prefer_fonts_with_hangul() -> None:
    _KoreanFirst().setup()
