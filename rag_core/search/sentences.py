"""The sentences of the best passages, each with what the reader and the search have made of it."""

import math
import re
from dataclasses import dataclass

from rag_core.models.reader import ReaderText, ReaderVerdict, log_odds_of, log_shares, relevance_of
from rag_core.models.weights import Signals
from rag_core.search.hits import Hit
from rag_core.search.query import Query, coverage
from rag_core.search.units import Unit, quotable
from rag_core.storage.records import Quote
from rag_core.text.normalising import weight
from rag_core.text.terms import terms

_CLOSENESS_OF_ALL_WORDS = 0.6
_COVERAGE_WORTH = 6.0


@dataclass(frozen=True)
class Candidate:
    """A sentence, row or code block that may answer."""

    unit: Unit
    hit: Hit
    signals: Signals
    chance: float = 0
    """The chance that this sentence is the answer, given that one of the sentences that were read is."""
    words: Quote | None = None
    """The words in it that answer, where the reader is clear about them."""


def candidates_in(
    hit: Hit, rank: int, text: ReaderText, verdict: ReaderVerdict, query: Query, rarity: dict[str, float]
) -> list[Candidate]:
    candidates: list[Candidate] = []
    for unit, (start, end), share in zip(quotable(hit.passage), text.sentences, verdict.sentences, strict=True):
        unit_terms = terms(unit.standing)
        signals = {
            "answers": verdict.answers,
            "bears": verdict.bears,
            "in_passage": share,
            "relevance": relevance_of(verdict.answers + share),
            "fused": hit.fused,
            "passage_rank": math.log1p(rank),
            "closeness": closeness_of(hit),
            "coverage": coverage(query.own(rarity), unit_terms),
            "exactness": query.exactness(unit_terms, unit.text),
            "length": math.log(weight(unit.text) + 10),
            "opens_passage": not candidates,
            "is_question": unit.text.rstrip("*_").endswith("?"),
        }
        words = None
        if verdict.words and start <= verdict.words[1] - 1 < end:
            words = _whole_words(unit, max(0, verdict.words[0] - start), verdict.words[1] - start)
        candidates.append(Candidate(unit, hit, signals, words=words))
    return candidates


def closeness_of(hit: Hit) -> float:
    """Without vectors, the share of the question's words stands in for closeness in meaning."""
    return hit.coverage * _CLOSENESS_OF_ALL_WORDS if hit.closeness is None else hit.closeness


def guessed_verdict(hit: Hit, rarity: dict[str, float]) -> ReaderVerdict:
    """Stands in for the reader if that is turned off or has failed."""
    log_odds = log_odds_of((closeness_of(hit) + hit.coverage) / 2)
    scores = [_COVERAGE_WORTH * coverage(rarity, terms(unit.standing)) for unit in quotable(hit.passage)]
    return ReaderVerdict(log_odds, log_odds + 3, log_shares(scores))


def _whole_words(unit: Unit, start: int, end: int) -> Quote:
    """A token may be part of a word or a number. Korean keeps its particles out, so only other scripts are widened."""
    text = unit.text
    start += len(text[start:end]) - len(text[start:end].lstrip())
    while start and text[start - 1].isalnum():
        start -= 1
    rest = re.match(r"(?:[A-Za-z0-9]|[.,](?=\d))*", text[end:])
    return Quote(unit.passage, unit.start + start, unit.start + end + (rest.end() if rest else 0))
