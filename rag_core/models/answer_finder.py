"""An extractive model that points at a question's answer in a passage, or says that it holds none."""

from typing import NamedTuple

import numpy as np

from rag_core.models.loading import LocalModel

_LONGEST_ANSWER = 40


class Finding(NamedTuple):
    margin: float
    """How much better the best span is than no answer at all."""
    start: int
    end: int


class AnswerFinder(LocalModel):
    head = "Pointing"

    def find(self, question: str, text: str) -> Finding:
        with self._running() as model:
            starts, ends, offsets, in_text = model.scores(question, text)
        scores = starts[:, None] + ends[None, :]
        allowed = np.tril(np.triu(np.outer(in_text, in_text)), _LONGEST_ANSWER)
        first, last = divmod(int(np.where(allowed, scores, -1e4).argmax()), len(offsets))
        return Finding(float(scores[first, last] - scores[0, 0]), offsets[first][0], offsets[last][1])
