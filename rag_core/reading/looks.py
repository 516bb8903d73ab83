"""Text whose look changes its meaning: struck out, raised or lowered. Every reader writes these the same way."""

import re
import textwrap
from collections.abc import Iterable
from typing import NamedTuple

from rag_core.text.marks import EMPTY_BOX, STRUCK, TICKED_BOX
from rag_core.text.sentences import sentences

# These Unicode noncharacters stand for the ends of a struck stretch until its block is whole.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_STRETCH = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")
_SETTING = re.compile("\ufdd3([hs])([0-9]{1,3}(?:\\.[0-9]+)?)\ufdd3")
"""A paragraph's heading level or size of type travels in its text, through whatever library converts it."""
_RAISED = str.maketrans("0123456789+-−=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾")
_LOWERED = str.maketrans("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")
_FIGURES = re.compile(r"[\d+−=(), -]+")
_READS_AS_IT_IS = re.compile(r"st|nd|rd|th|er?|\W.*|.{13,}", re.S)
_LONGEST_STRETCH = 200
"""A longer struck stretch is marked in pieces, so that a passage can end between two of them."""
_WINGDINGS = {0x6F: EMPTY_BOX, 0x71: EMPTY_BOX, 0xA8: EMPTY_BOX, 0x78: TICKED_BOX, 0xFD: TICKED_BOX, 0xFE: TICKED_BOX}
_WINGDINGS_2 = {0xA3: EMPTY_BOX, 0x2A: EMPTY_BOX, 0x52: TICKED_BOX, 0x53: TICKED_BOX, 0x54: TICKED_BOX}
OFFICE_SHIFTS = {"superscript": 1, "subscript": -1}
"""The shift for each value of `vertAlign` in Word and Excel files."""


class Look(NamedTuple):
    is_struck: bool = False
    is_hidden: bool = False
    shift: float = 0
    """This is above zero for a superscript, and below zero for a subscript."""

    def of(self, text: str) -> str:
        if self.shift > 0:
            text = raised(text)
        elif self.shift < 0:
            text = lowered(text)
        if self.is_hidden:
            return ""
        return struck(text) if self.is_struck else text


def type_size(points: float, is_bold: bool) -> float:
    """Returns how far type stands out. Bold counts for less than the next size up."""
    return points + 0.25 * is_bold


def heading_mark(level: int) -> str:
    return f"\ufdd3h{level}\ufdd3"


def type_mark(runs: Iterable[tuple[str, float]]) -> str:
    """Returns the mark for a paragraph whose runs have these texts and sizes. Its least prominent words decide."""
    sizes = [size for text, size in runs if any(map(str.isalpha, text))]
    return f"\ufdd3s{min(*sizes, 999):.2f}\ufdd3" if sizes else ""


def settings_in(text: str) -> tuple[str, dict[str, float]]:
    """Returns the text without its marks, and their values under "h" for a level and "s" for a size."""
    if "\ufdd3" not in text:
        return text, {}
    return _SETTING.sub("", text), {kind: float(value) for kind, value in _SETTING.findall(text)}


def struck(text: str) -> str:
    return _OPEN + text.replace(_OPEN, "").replace(_CLOSE, "") + _CLOSE if text.strip() else text


def raised(text: str) -> str:
    """Writes text as a superscript. Without this, 10⁶ would read as 106, and a price of $40 with a footnote as $401."""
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
    """Returns the tick box that a symbol font draws for a code, or "" if it draws none."""
    name = font.lower().replace(" ", "")
    if "wingdings2" in name:
        return _WINGDINGS_2.get(code & 0xFF, "")
    if "wingdings" in name:
        return _WINGDINGS.get(code & 0xFF, "")
    return ""


def in_notation(text: str) -> str:
    """Writes struck stretches as `~~text~~`.

    Each struck sentence gets marks of its own, so that no quote of it can leave them behind.
    """
    if "~~" in text:
        # Tildes that were typed, as round a Korean notice's title, strike nothing out. Look-alikes stand in.
        text = STRUCK.sub(r"∼∼\1∼∼", text)
    if _OPEN not in text and _CLOSE not in text:
        return text
    text = _STRETCH.sub(_marked, re.sub(f"{_CLOSE}(\\s*){_OPEN}", r"\1", text))
    return text.replace(_OPEN, "").replace(_CLOSE, "")


def _marked(stretch: re.Match[str]) -> str:
    text = stretch[1].replace("~~", "~")
    pieces = (piece for sentence in sentences(text) for piece in textwrap.wrap(sentence, _LONGEST_STRETCH))
    marked = " ".join(f"~~{piece}~~" for piece in (piece.strip("~ ") for piece in pieces) if piece)
    space_before = " " if text[:1].isspace() else ""
    space_after = " " if text[-1:].isspace() else ""
    return space_before + marked + space_after
