"""Text whose look changes its meaning: struck out, raised or lowered. Every reader writes these the same way."""

import re
import textwrap
from typing import NamedTuple

from rag_core.text.marks import EMPTY_BOX, STRUCK, TICKED_BOX
from rag_core.text.sentences import sentences

# Noncharacters, which stand for the ends of a struck stretch until its block is whole.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_STRETCH = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")
_RAISED = str.maketrans("0123456789+-−=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾")
_LOWERED = str.maketrans("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")
_FIGURES = re.compile(r"[\d+−=(), -]+")
_READS_AS_IT_IS = re.compile(r"st|nd|rd|th|er?|\W.*|.{13,}", re.S)
_LONGEST_STRETCH = 200
"""So that a passage can end between two."""
_WINGDINGS = {0x6F: EMPTY_BOX, 0x71: EMPTY_BOX, 0xA8: EMPTY_BOX, 0x78: TICKED_BOX, 0xFD: TICKED_BOX, 0xFE: TICKED_BOX}
_WINGDINGS_2 = {0xA3: EMPTY_BOX, 0x2A: EMPTY_BOX, 0x52: TICKED_BOX, 0x53: TICKED_BOX, 0x54: TICKED_BOX}
OFFICE_SHIFTS = {"superscript": 1, "subscript": -1}
"""By `vertAlign`, in Word and Excel files."""


class Look(NamedTuple):
    is_struck: bool = False
    is_hidden: bool = False
    shift: float = 0
    """Above zero for a superscript, below for a subscript."""

    def of(self, text: str) -> str:
        text = raised(text) if self.shift > 0 else lowered(text) if self.shift < 0 else text
        return "" if self.is_hidden else struck(text) if self.is_struck else text


def struck(text: str) -> str:
    return _OPEN + text.replace(_OPEN, "").replace(_CLOSE, "") + _CLOSE if text.strip() else text


def raised(text: str) -> str:
    """Or 10⁶ would read as 106, and a price of $40 with a footnote as $401."""
    return _shifted(text, _RAISED, "^")


def lowered(text: str) -> str:
    return _shifted(text, _LOWERED, "_")


def _shifted(text: str, forms: dict[int, int], sign: str) -> str:
    if _FIGURES.fullmatch(text):
        return text.translate(forms)
    return text if not text or _READS_AS_IT_IS.fullmatch(text) else sign + text


def box(is_ticked: bool) -> str:
    return TICKED_BOX if is_ticked else EMPTY_BOX


def box_in_font(font: str, code: int) -> str:
    """The tick box that a symbol font draws for a code, if it draws one."""
    name = font.lower().replace(" ", "")
    return (_WINGDINGS_2 if "wingdings2" in name else _WINGDINGS if "wingdings" in name else {}).get(code & 0xFF, "")


def in_notation(text: str) -> str:
    """Each struck sentence gets marks of its own, so that no quote of it can leave them behind."""
    if "~~" in text:
        text = STRUCK.sub(lambda typed: struck(typed[1]), text)
    if _OPEN not in text and _CLOSE not in text:
        return text
    text = _STRETCH.sub(_marked, re.sub(f"{_CLOSE}(\\s*){_OPEN}", r"\1", text))
    return text.replace(_OPEN, "").replace(_CLOSE, "")


def _marked(stretch: re.Match[str]) -> str:
    text = stretch[1].replace("~~", "~")
    pieces = (piece for sentence in sentences(text) for piece in textwrap.wrap(sentence, _LONGEST_STRETCH))
    marked = " ".join(f"~~{piece}~~" for piece in (piece.strip("~ ") for piece in pieces) if piece)
    return " " * text[:1].isspace() + marked + " " * text[-1:].isspace()
