"""Finds the sentences of a text that bear on a claim."""

import math
import re
from collections import Counter

from rag_core.text.normalising import weight
from rag_core.text.sentences import Span, sentence_spans
from rag_core.text.terms import terms

_SHORT = 300
_ROOM = 750
_LONGEST_SENTENCE = 500


def spans_of(text: str) -> list[Span]:
    """Returns the spans of a text's sentences. A line break ends one, and a very long one is cut between words."""
    spans: list[Span] = []
    for line in re.finditer(r"[^\n]+", text):
        for start, end in sentence_spans(line[0]):
            offset = line.start() + start
            for piece in re.finditer(rf"\S.{{0,{_LONGEST_SENTENCE}}}(?!\S)|\S+", line[0][start:end]):
                spans.append((offset + piece.start(), offset + piece.end()))
    return spans


def bearing_on(claim: str, text: str) -> list[Span]:
    """Returns the spans of the sentences that bear on the claim, best first.

    Each sentence is the one that adds most of the claim's terms to those before it.
    """
    terms_by_span = {span: set(terms(text[slice(*span)])) for span in spans_of(text)}
    sentence_counts = Counter(term for span_terms in terms_by_span.values() for term in span_terms)
    worth = {
        term: math.log(1 + len(terms_by_span) / sentence_counts[term])
        for term in terms(claim)
        if term in sentence_counts
    }
    chosen: list[Span] = []
    room = _ROOM
    while terms_by_span and len(chosen) < 6:
        best = max(terms_by_span, key=lambda span: math.fsum(worth.get(term, 0) for term in terms_by_span[span]))
        best_terms = terms_by_span.pop(best)
        size = weight(text[slice(*best)])
        if not best_terms & worth.keys():
            break
        if size <= room or not chosen:
            chosen.append(best)
            room -= size
            worth |= {term: worth[term] / 4 for term in best_terms & worth.keys()}
    return chosen


def premise(claim: str, text: str) -> str:
    """Returns the part of the text that the entailment model should read.

    The model was trained on a few sentences at a time, and its cost grows with more.
    """
    if weight(text) <= _SHORT:
        return text
    return " ".join(text[start:end] for start, end in sorted(bearing_on(claim, text))) or text[: 2 * _ROOM]


def rows_as_sentences(text: str) -> str:
    """A table's row means nothing without its header, so each cell is given its column's name."""
    lines: list[str] = []
    header: list[str] = []
    for line in text.split("\n"):
        cells = [cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip().strip("|"))]
        if not line.startswith("|"):
            lines.append(line)
            header = []
        elif not header:
            header = cells
        elif line.strip("|-: "):
            lines.append("; ".join(f"{name}: {cell}" for name, cell in zip(header, cells, strict=False) if cell) + ".")
    return "\n".join(lines) or text
