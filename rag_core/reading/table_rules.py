"""Rubs out the rules of a scanned table. Tesseract takes a ruled table for a picture, or drops its lone digits."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

_DARKEST_TINT = 135
_SHORTEST = 150
_THICKEST = 14
"""A rule's length and thickness are in pixels. Anything thicker is a dark ground, which may have light text on it."""


def without_rules(grey: Image.Image) -> Image.Image:
    pixels = np.array(grey)
    is_dark = pixels < 128
    across = _in_runs(is_dark, _SHORTEST)
    down = _in_runs(is_dark.T, _SHORTEST).T
    rules = (across & ~_in_runs(across.T, _THICKEST).T) | (down & ~_in_runs(down, _THICKEST))
    if not rules.any():
        return grey
    with_edges = np.asarray(Image.fromarray(rules).convert("L").filter(ImageFilter.BoxBlur(2))) > 0
    # A header's cells are often tinted, and Tesseract would take the whole row for ink.
    is_tint = (pixels > _DARKEST_TINT) & (pixels < np.median(pixels) - 15)
    pixels[with_edges | _in_runs(is_tint, _THICKEST) | _in_runs(is_tint.T, _THICKEST).T] = np.median(pixels)
    return Image.fromarray(pixels)


def _in_runs(marked: NDArray[np.bool_], length: int) -> NDArray[np.bool_]:
    """Returns a mask of the marked pixels that are in a run of more than `length` along a row."""
    padded = np.pad(marked, ((0, 0), (1, 1)))
    runs = np.flatnonzero(np.diff(padded.ravel())).reshape(-1, 2) + 1
    mask = np.zeros(padded.size, bool)
    for start, stop in runs[runs[:, 1] - runs[:, 0] > length]:
        mask[start:stop] = True
    return mask.reshape(padded.shape)[:, 1:-1]
