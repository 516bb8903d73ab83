"""Has the reader read the best passages, and ranks their sentences, and the passages by their sentences."""

import math
from contextlib import closing
from dataclasses import replace

from rag_core.library.corpus import Corpus
from rag_core.messages import say
from rag_core.models.weights import linear_score
from rag_core.reading.blocks import EARLIER
from rag_core.search.candidates import Report
from rag_core.search.hits import Hit
from rag_core.search.hybrid import TOP, Results, is_aside
from rag_core.search.reader_input import as_asked, as_read
from rag_core.search.sentences import Candidate, candidates_in, closeness_of, guessed_verdict

_ALWAYS_READ = 4
_WORTH_READING = 0.04
"""Reading goes on while the next passage would have this share of the best one's chance, were it a clear answer."""
_CLEAR_ANSWER = 1.0
_GUESSED = 8
_LOOKUP_WEIGHT = 20.0
_ASIDE_COST = 10.0
_BEARS = 0.3
_KEPT_IN_PLACE = 3
_NO_CHANCE = 0.005
"""Passages with less chance than this keep their fused order."""


def ranked(corpus: Corpus, results: Results, most: int | None = None, *, reads_all: bool = False) -> Results:
    """Reads `most` passages at most, or as many as the settings allow. It stops early if one clearly answers."""
    report, query = Report(), results.query
    depth = min(corpus.settings.rerank_depth, most or len(results.hits), len(results.hits))
    rarity = query.rarity([hit.terms for hit in results.hits])
    sentences: list[Candidate] = []
    with report.stage("rerank", say("answers.rerank_failed")):
        sentences = _read(corpus, results, depth, rarity, reads_all) if depth else []
    if report.failures or not depth:
        sentences = [
            sentence
            for rank, hit in enumerate(results.hits[:_GUESSED])
            for sentence in candidates_in(hit, rank, as_read(hit.passage), guessed_verdict(hit, rarity), query, rarity)
        ]
    if sentences:
        scores = _replies_first(sentences, [_score(sentence, results, corpus) for sentence in sentences])
        sentences = _with_chances(sentences, [math.exp(score - max(scores)) for score in scores])
    return replace(
        results,
        hits=_pages_in_turn(_by_sentences(results.hits, sentences)),
        sentences=sentences,
        notices=results.notices + report.notices,
        seconds=results.seconds | report.seconds,
    )


def _read(corpus: Corpus, results: Results, depth: int, rarity: dict[str, float], reads_all: bool) -> list[Candidate]:
    query, hits = results.query, results.hits[:depth]
    texts = [as_read(hit.passage) for hit in hits]
    asked = as_asked(query.own_words, query.context or query.last_question)
    sentences: list[Candidate] = []
    lead = None
    with closing(corpus.models.reader.read(asked, texts)) as verdicts:
        for rank, (hit, text) in enumerate(zip(hits, texts, strict=True)):
            if lead and rank >= _ALWAYS_READ and not reads_all and _is_settled(lead, results, rank, corpus):
                break
            verdict = next(verdicts)
            hit.logit = verdict.answers
            own = candidates_in(hit, rank, text, verdict, query, rarity)
            sentences += own
            lead = max([lead, *own] if lead else own, key=lambda one: _score(one, results, corpus), default=None)
    return sentences


def _score(sentence: Candidate, results: Results, corpus: Corpus) -> float:
    score = linear_score(sentence.signals, corpus.models.weights.sentence) + _as_looked_up(sentence, results)
    return score - _ASIDE_COST if is_aside(sentence.hit, results.query) else score


def _is_settled(lead: Candidate, results: Results, done: int, corpus: Corpus) -> bool:
    following = results.hits[done]
    place = {"fused": following.fused, "passage_rank": math.log1p(done), "closeness": closeness_of(following)}
    at_best = Candidate(lead.unit, following, {**lead.signals, **place, "answers": _CLEAR_ANSWER, "in_passage": 0})
    return _score(at_best, results, corpus) - _score(lead, results, corpus) < math.log(_WORTH_READING)


def _with_chances(sentences: list[Candidate], odds: list[float]) -> list[Candidate]:
    total = sum(odds)
    in_order = [
        replace(sentence, chance=sentence_odds / total) for sentence, sentence_odds in zip(sentences, odds, strict=True)
    ]
    return sorted(in_order, key=lambda sentence: -sentence.chance)


def _replies_first(shortlist: list[Candidate], scores: list[float]) -> list[float]:
    """Lowers the scores of the text that a message quotes to below the message's own words, which may correct it.

    This applies only where the message's own words bear on the question.
    """
    best_reply: dict[int, float] = {}
    for sentence, score in zip(shortlist, scores, strict=True):
        if sentence.unit.part.callout != EARLIER and sentence.signals["relevance"] >= _BEARS:
            revision = sentence.unit.passage.revision
            best_reply[revision] = max(score, best_reply.get(revision, score))
    adjusted = []
    for sentence, score in zip(shortlist, scores, strict=True):
        if sentence.unit.part.callout == EARLIER:
            score = min(score, best_reply.get(sentence.unit.passage.revision, math.inf) - 1)
        adjusted.append(score)
    return adjusted


def _as_looked_up(candidate: Candidate, results: Results) -> float:
    """Returns the bonus for containing the code or quoted phrase that is looked up. It outweighs all other signals."""
    if not results.query.is_lookup:
        return 0.0
    return _LOOKUP_WEIGHT * (candidate.signals["exactness"] + candidate.hit.exactness)


def _by_sentences(hits: list[Hit], sentences: list[Candidate]) -> list[Hit]:
    """Sorts passages by the total chance of their sentences, with the best sentence's passage first."""
    chances = {hit: sum(sentence.chance for sentence in sentences if sentence.hit is hit) for hit in hits}
    lead = sentences[0].hit if sentences else None
    for hit, chance in chances.items():
        hit.chance = chance or None
        if hit is lead:
            hit.placed_by = "best_sentence"
        elif chance > _NO_CHANCE:
            hit.placed_by = "chance"
        else:
            hit.placed_by = "fusion"
    return sorted(hits, key=lambda hit: (hit is not lead, -max(chances[hit], _NO_CHANCE)))


def _pages_in_turn(hits: list[Hit]) -> list[Hit]:
    """Moves passages from a page that is already listed to the end of the top hits. The best few keep their places.

    A passage opens its whole page, so another page is worth more than the same one again.
    """
    seen: set[tuple[int, int | None, str]] = set()
    repeats = set()
    for rank, hit in enumerate(hits):
        place = hit.passage.revision, hit.passage.page, hit.passage.provision
        if rank >= _KEPT_IN_PLACE and hit.passage.page and place in seen:
            repeats.add(hit)
            if rank < TOP:
                hit.placed_by = "same_page"
        seen.add(place)
    return sorted(hits[:TOP], key=lambda hit: hit in repeats) + hits[TOP:]
