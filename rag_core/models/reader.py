"""The reader says whether a passage answers a question, in which sentence, and in which words.

It is the default reranker with the changes that `training/reader` made to it. Any other reranker can stand in for it.
"""

import math
from collections.abc import Generator, Sequence
from contextlib import closing
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from rag_core.errors import ModelError
from rag_core.messages import say
from rag_core.models.backends.compiled.tokenizing import Tokens
from rag_core.models.backends.runtime import READER_CHANGES
from rag_core.models.loading import LocalModel
from rag_core.models.vectors import Vectors
from rag_core.settings import Runtime, Settings

_LONGEST_ANSWER = 24
"""In tokens."""
_UNREAD = -20.0
_SURE_OF_THE_WORDS = 0.25
_WIDEST = 7.0
"""The reader's log odds seldom go beyond this, either way."""
_READ_BY_SENTENCE = 4
# Each text answers its own question and has nothing to do with the others. They show where a model's scale lies.
_PROBES = {
    "At what temperature does water boil?": "At sea level, water boils at a temperature of 100 degrees Celsius.",
    "Who wrote the novel Emma?": "The novel Emma was written by Jane Austen.",
    "한라산의 높이는 얼마인가요?": "한라산의 높이는 1,947미터이다.",
}

Span = tuple[int, int]


class ReaderText(NamedTuple):
    text: str
    sentences: tuple[Span, ...]
    """Where each sentence, row or block of code is in the text."""

    @classmethod
    def of_one_sentence(cls, text: str) -> "ReaderText":
        return cls(text, ((0, len(text)),))


class ReaderVerdict(NamedTuple):
    answers: float
    """The log odds that the passage answers the question."""
    bears: float
    """The log odds that the passage is on the question's subject."""
    sentences: list[float]
    """For each sentence, the logarithm of the chance that it is the one that answers, if one does."""
    words: Span | None = None
    """The words that answer, in the likeliest sentence, if they are clear."""


Verdicts = Generator[ReaderVerdict, None, None]
"""A verdict for each passage, in order. Closing it stops the reading."""


class TrainedReader(LocalModel):
    head = "Pointing"

    def read(self, question: str, passages: Sequence[ReaderText]) -> Verdicts:
        pairs = [(question, passage.text) for passage in passages]
        with self._running() as model, closing(model.encode(pairs)) as outputs:
            for passage, output in zip(passages, outputs, strict=True):
                yield self._verdict(passage, *output)

    def _verdict(self, passage: ReaderText, tokens: Tokens, states: Vectors, pooled: Vectors) -> ReaderVerdict:
        answers, bears = self._output("whole", pooled[None])[0]
        by_token = self._output("each_token", states)
        places = tokens_in(passage.sentences, tokens)
        scores = [float(by_token[place, 0].mean()) if place else _UNREAD for place in places]
        best = places[scores.index(max(scores))] if places else []
        words = _likeliest_words(by_token[best, 1], by_token[best, 2]) if best else None
        span = words and (tokens.offsets[best[words[0]]][0], tokens.offsets[best[words[1]]][1])
        return ReaderVerdict(float(answers), float(bears), log_shares(scores), span)

    def _output(self, name: str, states: Vectors) -> Vectors:
        # This avoids `@`, because the threads of NumPy's BLAS would spin on the cores that the next text needs.
        return np.asarray(np.einsum("ti,oi->to", states, self._layers[f"{name}.weight"]) + self._layers[f"{name}.bias"])

    @cached_property
    def _layers(self) -> dict[str, Vectors]:
        with np.load(READER_CHANGES) as saved:
            return {name: saved[name] for name in saved.files if name.startswith(("whole", "each_token"))}


class OtherReranker(LocalModel):
    """A reranker of the user's choice. It scores whole texts, so it reads the best passages again by sentence."""

    head = "Scoring"

    def read(self, question: str, passages: Sequence[ReaderText]) -> Verdicts:
        logits = self._log_odds(question, [passage.text for passage in passages])
        best = sorted(logits, reverse=True)[:_READ_BY_SENTENCE]
        for passage, logit in zip(passages, logits, strict=True):
            sentences = [passage.text[start:end] for start, end in passage.sentences]
            is_read_again = logit in best and len(sentences) > 1
            scores = self._log_odds(question, sentences) if is_read_again else [0.0] * len(sentences)
            yield ReaderVerdict(logit - 1, logit + 3, log_shares(scores))

    def _log_odds(self, question: str, texts: list[str]) -> list[float]:
        """Puts the model's scores on the trained reader's scale, so that the same fitted weights serve."""
        lowest, highest = self._scale
        logits = self._logits([(question, text) for text in texts])
        return [log_odds_of((logit - lowest) / (highest - lowest)) for logit in logits]

    def _logits(self, pairs: list[tuple[str, str]]) -> list[float]:
        with self._running() as model:
            return list(model.logits(pairs)) if pairs else []

    @cached_property
    def _scale(self) -> tuple[float, float]:
        logits = self._logits(list(product(_PROBES, _PROBES.values())))
        if min(logits) == max(logits):
            raise ModelError(say("models.same_scores", name=self.name))
        return min(logits), max(logits)


Reader = TrainedReader | OtherReranker


def reader_named(name: str, runtime: Runtime = "auto") -> Reader:
    is_default = name == Settings.model_fields["reranker"].default
    return TrainedReader(name, runtime) if is_default else OtherReranker(name, runtime)


def relevance_of(log_odds: float) -> float:
    """Gives about 0 for an unrelated text, a half for one that answers as likely as not, and 1 for a perfect answer."""
    return (log_odds / _WIDEST + 1) / 2


def log_odds_of(relevance: float) -> float:
    return (2 * relevance - 1) * _WIDEST


def log_shares(scores: Sequence[float]) -> list[float]:
    total = float(np.logaddexp.reduce(scores)) if scores else 0
    return [score - total for score in scores]


def tokens_in(spans: Sequence[Span], tokens: Tokens) -> list[list[int]]:
    """Gives, for each span of the passage's text, the numbers of the tokens that overlap it."""
    of_passage = [
        (n, offsets) for n, (offsets, side) in enumerate(zip(tokens.offsets, tokens.sequence_ids, strict=True)) if side
    ]
    return [[n for n, (start, end) in of_passage if start < last and end > first] for first, last in spans]


def _likeliest_words(starts: Vectors, ends: Vectors) -> tuple[int, int] | None:
    """Gives the first and the last token of the answer, unless they are in doubt."""
    scores = starts[:, None] + ends[None, :] - np.logaddexp.reduce(starts) - np.logaddexp.reduce(ends)
    is_allowed = np.tril(np.triu(np.ones_like(scores, bool)), _LONGEST_ANSWER)
    first, last = divmod(int(np.where(is_allowed, scores, -np.inf).argmax()), len(starts))
    return (first, last) if math.exp(scores[first, last]) >= _SURE_OF_THE_WORDS else None
