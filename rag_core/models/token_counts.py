"""Counts a prompt's tokens: exactly for OpenAI's models, and by a high estimate for others."""

import math
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

Counter = Callable[[str], int]

_SECONDS_TO_DOWNLOAD = 3.0
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+| {2,}|[^ ]")


class _Line(NamedTuple):
    ascii_tokens: int
    other_characters: int
    other_bytes: int


def estimate(text: str) -> int:
    """Errs on the high side for any common tokenizer. Some spend a token on each digit and each byte of Korean."""
    return sum(line.ascii_tokens + line.other_bytes for line in map(_measured, text.splitlines(keepends=True)))


def usual(text: str) -> int:
    """Errs a little on the high side for the tokenizers of large models, which spend far less on Korean."""
    lines = map(_measured, text.splitlines(keepends=True))
    return math.ceil(sum(line.ascii_tokens + 1.3 * line.other_characters for line in lines))


def at_least(text: str) -> int:
    """Errs on the low side. A server that reports fewer than this did not read the whole prompt."""
    return len(text.split())


@lru_cache(4096)  # A prompt's lines are counted several times, and the instructions for every question.
def _measured(line: str) -> _Line:
    pieces = _PIECE.findall(line)
    others = "".join(piece for piece in pieces if not piece.isascii())
    ascii_tokens = sum(math.ceil(len(piece) / (2 if piece.isupper() else 5)) for piece in pieces if piece.isascii())
    return _Line(ascii_tokens, len(others), len(others.encode(errors="replace")))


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
