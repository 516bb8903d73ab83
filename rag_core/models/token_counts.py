"""Counts a prompt's tokens: exactly where tiktoken's vocabulary is on this machine, otherwise by a high estimate."""

import hashlib
import math
import os
import re
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

Counter = Callable[[str], int]

_VOCABULARY_URL = "https://openaipublic.blob.core.windows.net/encodings/o200k_base.tiktoken"
_VOCABULARY_HASH = "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d"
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


def counter_for(model: str, *, is_small: bool) -> Counter:
    """Returns an exact counter only for OpenAI's models, since tiktoken's count can be far too low for others."""
    is_openai = re.match(r"gpt-(?!3|4(-|$))|chatgpt|o\d", model)
    return (_exact() if is_openai else None) or (estimate if is_small else usual)


def _cost(piece: str) -> int:
    if not piece.isascii():
        return len(piece.encode(errors="replace"))
    return math.ceil(len(piece) / (2 if piece.isupper() else 5))


@cache
def _exact() -> Counter | None:
    """Returns tiktoken's counter, or None unless its vocabulary is cached and intact.

    tiktoken would download a vocabulary that is missing or damaged, with no time-out.
    """
    folder = os.environ.get("TIKTOKEN_CACHE_DIR", os.environ.get("DATA_GYM_CACHE_DIR"))
    cached = Path(tempfile.gettempdir(), "data-gym-cache") if folder is None else Path(folder)
    path = cached / hashlib.sha1(_VOCABULARY_URL.encode(), usedforsecurity=False).hexdigest()
    if folder == "" or not path.is_file() or hashlib.sha256(path.read_bytes()).hexdigest() != _VOCABULARY_HASH:
        return None
    import tiktoken

    encoding = tiktoken.get_encoding("o200k_base")
    return lambda text: len(encoding.encode_ordinary(text))  # A special token in a document counts as ordinary text.
