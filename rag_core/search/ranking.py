"""Ranks the sentences of the best passages, and the passages by their sentences.

Cheap signals make a shortlist: a short one first, and a longer one only if no sentence on the short one is clearly
right. The reranker reads the shortlisted sentences that have a chance. It reads sentences and not passages, because
within one language a whole passage's score adds nothing to the scores of its sentences.
"""

import math
from dataclasses import dataclass, replace

from rag_core.library.corpus import Corpus
from rag_core.messages import say
from rag_core.models.local_models import Reranker
from rag_core.models.weights import Weights, linear_score
from rag_core.reading.blocks import EARLIER
from rag_core.search.candidates import Report
from rag_core.search.conflicts import with_another_figure
from rag_core.search.hits import Hit
from rag_core.search.hybrid import TOP, Results
from rag_core.search.sentences import Candidate, Relevance, candidates_in
from rag_core.text.language import language_of

_FIRST_PASSAGES, _FIRST_SENTENCES = 5, 8
PASSAGES_READ = 24
CLEARLY_RIGHT = 0.7
_READ_FIRST, _READ_AT_ONCE = 6, 2
_WORTH_READING = 0.01
"""An unread sentence is reranked if it has at least this share of the best sentence's chance.

At 0.07, 40% fewer sentences are reranked, and two answers in a hundred stop helping.
"""
_LOOKUP_WEIGHT = 20.0
_NEAR_TIE = 0.4
_PASSAGE_WORTH = 6.0
_BEARS = 0.3
_KEPT_IN_PLACE = 3
_NO_CHANCE = 0.005
"""Passages with less chance than this keep their fused order."""


@dataclass(frozen=True)
class Ranker:
    reranker: Reranker
    weights: Weights
    depth: int
    """The most passages that the reranker reads from. It reads at most twice as many sentences."""
    worth_reading: float = _WORTH_READING

    def __call__(self, results: Results) -> Results:
        report = Report()
        relevance = Relevance(self.reranker, results.query.wordings)
        logits = relevance.logits
        sentences: list[Candidate] = []
        rounds = (_FIRST_PASSAGES, _FIRST_SENTENCES), (max(PASSAGES_READ, self.depth), 2 * self.depth)
        for passage_count, sentence_count in rounds:
            with report.stage("sentences"):
                shortlist = self._shortlist(
                    self.promising(results, passage_count), max(sentence_count, _FIRST_SENTENCES)
                )
            sentences = self._reranked(shortlist, results, relevance, report)
            if report.failures or not sentences or sentences[0].signals["relevance"] >= CLEARLY_RIGHT:
                break
        with report.stage("rerank"):
            if logits and not report.failures:
                sentences = self._tie_broken(sentences, results)
        for sentence in sentences:
            sentence.hit.logit = max(
                (logits[unit] for unit in logits if unit.passage is sentence.hit.passage), default=None
            )
        return replace(
            results,
            hits=_pages_in_turn(_by_sentences(results.hits, sentences)),
            sentences=sentences,
            notices=results.notices + report.notices,
            seconds=results.seconds | report.seconds,
        )

    def promising(self, results: Results, passages: int) -> list[Candidate]:
        """Returns every sentence of the first `passages` hits, the most promising first."""
        rarity = results.query.rarity([hit.terms for hit in results.hits])
        sentences = candidates_in(results.hits[:passages], results.query, rarity, results.embedder)
        sentences = [
            sentence.knowing(promise=linear_score(sentence.signals, self.weights.shortlist)) for sentence in sentences
        ]
        return sorted(sentences, key=lambda sentence: -sentence.signals["promise"] - _as_looked_up(sentence, results))

    def _shortlist(self, promising: list[Candidate], count: int) -> list[Candidate]:
        allowed = list(dict.fromkeys(sentence.hit for sentence in promising))[: self.depth or None]
        return [sentence for sentence in promising if sentence.hit in allowed][:count]

    def _reranked(
        self, shortlist: list[Candidate], results: Results, relevance: Relevance, report: Report
    ) -> list[Candidate]:
        """Ranks the shortlist. If the reranker is off or fails, closeness and coverage stand in for its relevance."""
        with report.stage("rerank", say("answers.rerank_failed")):
            if self.depth and shortlist:
                return self._read_while_in_doubt(shortlist, results, relevance)
        guessed = [
            sentence.knowing(relevance=(sentence.signals["closeness"] + sentence.signals["coverage"]) / 2)
            for sentence in shortlist
        ]
        return self._ranked(guessed, results)

    def _read_while_in_doubt(
        self, shortlist: list[Candidate], results: Results, relevance: Relevance
    ) -> list[Candidate]:
        """Reranks a few sentences at a time, until no unread one is likely to win or may contradict the best."""
        wanted = shortlist[:_READ_FIRST]
        while wanted:
            relevance.read(wanted)
            in_order = self._ranked(relevance.of(shortlist), results)
            lead, unread = in_order[0], relevance.unread(in_order)
            is_in_doubt = unread and unread[0].chance >= self.worth_reading * lead.chance
            wanted = unread[:_READ_AT_ONCE] if is_in_doubt else with_another_figure(lead, unread, results.query)
        return in_order

    def _ranked(self, shortlist: list[Candidate], results: Results) -> list[Candidate]:
        scores = [
            linear_score(sentence.signals, self.weights.sentence) + _as_looked_up(sentence, results)
            for sentence in shortlist
        ]
        scores = _replies_first(shortlist, scores)
        return _with_chances(shortlist, [math.exp(score - max(scores)) for score in scores])

    def _tie_broken(self, sentences: list[Candidate], results: Results) -> list[Candidate]:
        """Breaks a near tie across languages, where no shared word settles it, by reranking the two whole passages."""
        lead = sentences[0]
        rival = next((sentence for sentence in sentences if sentence.hit is not lead.hit), lead)
        if (
            rival is lead
            or rival.chance < _NEAR_TIE * lead.chance
            or language_of(lead.unit.text) == results.query.language
        ):
            return sentences
        logits = self.reranker.logits(
            results.query.text, [sentence.hit.passage.with_heading for sentence in (lead, rival)]
        )
        rival_edge = self.reranker.relevance(logits[1]) - self.reranker.relevance(logits[0])
        rival_factor = math.exp(_PASSAGE_WORTH * rival_edge)
        odds = [sentence.chance * (rival_factor if sentence.hit is rival.hit else 1) for sentence in sentences]
        return _with_chances(sentences, odds)


def ranked(corpus: Corpus, results: Results) -> Results:
    return ranker_of(corpus)(results)


def ranker_of(corpus: Corpus) -> Ranker:
    return Ranker(corpus.models.reranker, corpus.models.weights, corpus.settings.rerank_depth)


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
