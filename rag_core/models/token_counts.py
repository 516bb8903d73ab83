"""Counts a prompt's tokens: exactly for OpenAI's models, and by a high estimate for others."""

import math
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache

Counter = Callable[[str], int]

_SECONDS_TO_DOWNLOAD = 3.0
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+| {2,}|[^ ]")


def estimate(text: str) -> int:
    """Errs on the high side for any common tokenizer. Some spend a token on each digit and each byte of Korean."""
    return sum(map(_cost, _PIECE.findall(text)))


def usual(text: str) -> int:
    """Errs a little on the high side for the tokenizers of large models, which spend far less on Korean."""
    return math.ceil(sum(_cost(piece) if piece.isascii() else 1.3 for piece in _PIECE.findall(text)))


def at_least(text: str) -> int:
    """Errs on the low side. A server that reports fewer than this did not read the whole prompt."""
    return len(text.split())


def _cost(piece: str) -> int:
    if not piece.isascii():
        return len(piece.encode(errors="replace"))
    return math.ceil(len(piece) / (2 if piece.isupper() else 5))


@cache
def exact_counter(model: str) -> Counter | None:
    """Returns tiktoken's counter for one of OpenAI's models. Its count can be far too low for any other model.

    tiktoken downloads the vocabulary once, with no time limit of its own. If that is late or fails, this gives None.
    """
    import tiktoken

    loaded: list[tiktoken.Encoding] = []

    def load() -> None:
        with suppress(KeyError, OSError, ValueError):  # An unknown model, no connection, or a damaged download.
            loaded.append(tiktoken.encoding_for_model(model))

    loading = threading.Thread(target=load, daemon=True)
    loading.start()
    loading.join(_SECONDS_TO_DOWNLOAD)
    if not loaded:
        return None
    return lambda text: len(loaded[0].encode_ordinary(text))  # A special token in a document counts as ordinary text.
