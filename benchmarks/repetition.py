"""Checks that reading takes linear time on repetitive text, which is where a regular expression backtracks.

python -m benchmarks.repetition
"""

import random
import time
from collections.abc import Iterator
from contextlib import suppress

from rag_core.errors import UnreadableFileError
from rag_core.library.parsing import parse
from rag_core.text.marks import standing, without_unticked
from rag_core.text.sentences import sentences

PIECES = [*".,;:-—()[]\"'|~*_>#<&\\$☐☒ \n\t1aA가①", "~~", "제1조", "Section ", "of ", "Act ", "1. ", "A. ", "the "]
NAMES = ("a.txt", "a.md", "a.csv", "a.html", "a.eml")
_SHORT_LENGTH = 2000
_GROWTH = 8
_NOISE_SECONDS = 0.15


def repeated_pieces(seed: int, count: int) -> Iterator[str]:
    rng = random.Random(seed)
    yield from PIECES
    for _ in range(count):
        yield "".join(rng.choices(PIECES, k=rng.randint(2, 3)))


def read_through(name: str, text: str) -> None:
    header = "Subject: x\n\n" if name.endswith("eml") else ""
    with suppress(UnreadableFileError):
        for chunk in parse(name, (header + text).encode()).chunks:
            sentences(without_unticked(standing(chunk.text)))


def _seconds(name: str, piece: str, length: int) -> float:
    start = time.process_time()
    read_through(name, f"Start {piece * (length // len(piece))}x end.")
    return time.process_time() - start


def main() -> None:
    """Exits with 1 if eight times the text takes more than sixteen times as long."""
    worse = 0
    for n, piece in enumerate(repeated_pieces(seed=1, count=300)):
        # A single piece is read in every format, and a combination in just one.
        names = NAMES if piece in PIECES else [NAMES[n % len(NAMES)]]
        for name in names:
            short = _seconds(name, piece, _SHORT_LENGTH)
            long = _seconds(name, piece, _SHORT_LENGTH * _GROWTH)
            if long > 2 * _GROWTH * short + _NOISE_SECONDS:
                worse += 1
                print(f"{name} {piece!r}: {short:.2f} s, then {long:.2f} s", flush=True)
    print(f"{worse} grew faster than their length")
    raise SystemExit(bool(worse))


if __name__ == "__main__":
    main()
