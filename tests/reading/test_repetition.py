"""No clock is read here, but a pattern that backtracks would not finish. `benchmarks.repetition` times the growth."""

import pytest

from benchmarks.repetition import repeated_pieces
from rag_core.library.parsing import parse
from rag_core.text.sentences import sentences


@pytest.mark.slow
def test_the_words_around_a_long_repetition_are_kept():
    for piece in repeated_pieces(seed=2, count=20):
        chunks = parse("a.txt", f"Start {piece * (20_000 // len(piece))} finish.".encode()).chunks
        found = [sentence for chunk in chunks for sentence in sentences(chunk.text)]
        assert "Start" in found[0] and "finish" in found[-1], piece
