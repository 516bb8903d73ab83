"""Whether reading stays linear on repetitive text, which is where a pattern backtracks.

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
_SHORT, _TIMES = 2000, 8
_NOISE = 0.15


def repeated_pieces(seed: int, count: int) -> Iterator[str]:
    chance = random.Random(seed)
    yield from PIECES
    for _ in range(count):
        yield "".join(chance.choices(PIECES, k=chance.randint(2, 3)))


def read_through(name: str, text: str) -> None:
    with suppress(UnreadableFileError):
        for chunk in parse(name, ("Subject: x\n\n" * name.endswith("eml") + text).encode()).chunks:
            sentences(without_unticked(standing(chunk.text)))


def _seconds(name: str, piece: str, length: int) -> float:
    start = time.process_time()
    read_through(name, f"Start {piece * (length // len(piece))}x end.")
    return time.process_time() - start


def main() -> None:
    """Exits with 1 if eight times the text takes more than sixteen times as long."""
    worse = 0
    for n, piece in enumerate(repeated_pieces(seed=1, count=300)):
        for name in NAMES if piece in PIECES else [NAMES[n % len(NAMES)]]:
            short, long = (_seconds(name, piece, length) for length in (_SHORT, _SHORT * _TIMES))
            if long > 2 * _TIMES * short + _NOISE:
                worse += 1
                print(f"{name} {piece!r}: {short:.2f} s, then {long:.2f} s", flush=True)
    print(f"{worse} grew faster than their length")
    raise SystemExit(bool(worse))


if __name__ == "__main__":
    main()
