"""Colours, as far as they decide whether text can be seen."""

from contextlib import suppress

from PIL import ImageColor

Colour = tuple[int, int, int]
WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)
SMALLEST_SEEN = 2
"""Text of fewer points than this is a speck."""
_LEAST_CONTRAST = 20


def colour_of(written: str) -> Colour | None:
    """Parses a colour's name, its CSS form or its six hexadecimal digits. Anything else gives None."""
    for form in (written, f"#{written}"):
        with suppress(ValueError):
            red, green, blue, *opacity = ImageColor.getrgb(form)
            return (red, green, blue) if opacity in ([], [255]) else None
    return None


def blends_in(ink: Colour | None, ground: Colour | None) -> bool:
    """Tells whether text cannot be told from its ground. None is a colour that is not known, such as a picture's."""
    if ink is None or ground is None:
        return False
    return all(abs(one - other) < _LEAST_CONTRAST for one, other in zip(ink, ground, strict=True))
