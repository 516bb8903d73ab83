"""Finds the figure that a caption belongs to."""

from rag_core.reading.formats.pdf.lines import Rect

_FARTHEST_FROM_CAPTION = 50
_WIDEST_GAP = 22
_SMALLEST_SIDE = 30


def figure_beside(caption: Rect, drawn: list[Rect], page: Rect) -> Rect | None:
    """Returns the extent of the pictures and shapes that hang together above a caption, or else below it."""
    parts = [part for part in drawn if part.area < 0.8 * page.area]
    above = [part for part in parts if part.bottom > caption.top - 2]
    below = [part for part in parts if part.top < caption.bottom + 2]
    for side in (above, below):
        taken = [part for part in side if _is_near(part, caption, _FARTHEST_FROM_CAPTION)]
        while taken:
            figure = Rect.between(*(corner for part in taken for corner in (part[:2], part[2:])))
            wider = [part for part in side if _is_near(part, figure, _WIDEST_GAP)]
            if len(wider) <= len(taken):
                if min(figure.width, figure.height) > _SMALLEST_SIDE:
                    return figure
                break
            taken = wider
    return None


def _is_near(part: Rect, other: Rect, gap: float) -> bool:
    across = max(part.left, other.left) - min(part.right, other.right)
    down = max(part.bottom, other.bottom) - min(part.top, other.top)
    return across < _WIDEST_GAP / 2 and down < gap
