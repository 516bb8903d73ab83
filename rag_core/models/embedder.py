"""Turns passages and questions into vectors."""

import json
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from rag_core.models.loading import LocalModel
from rag_core.models.vectors import Vectors, unit
from rag_core.settings import Runtime

# These pairs have nothing in common, so they show where a model's scale begins.
_UNRELATED = (
    ("how do I descale the kettle", "The orchestra toured Portugal in spring and recorded two symphonies."),
    ("who won the election", "Tighten the bolts by hand before lowering the jack."),
    ("환불 기간이 며칠인가요", "고래는 새끼에게 젖을 먹이며 폐로 숨을 쉰다."),
    ("이 산의 높이는 얼마인가", "Invoices are sent on the first working day of each month."),
)
_MOST_REMEMBERED = 20_000
_remembered: dict[int, Vectors] = {}


class Embedder(LocalModel):
    head = "Embedding"

    def __init__(
        self, name: str, query_prefix: str | None = None, passage_prefix: str | None = None, runtime: Runtime = "auto"
    ) -> None:
        super().__init__(name, runtime)
        self._query_prefix, self._passage_prefix = query_prefix, passage_prefix

    @property
    def key(self) -> str:
        """Names the vectors that this embedder makes. `Embedder.from_key` gives it back."""
        return json.dumps([self.name, self._query_prefix, self._passage_prefix], ensure_ascii=False)

    @classmethod
    def from_key(cls, key: str, runtime: Runtime = "auto") -> "Embedder":
        name, query_prefix, passage_prefix = json.loads(key)
        return cls(name, query_prefix, passage_prefix, runtime)

    def load(self) -> None:
        self.closeness(0)

    def embed_query(self, query: str) -> Vectors:
        return np.asarray(self._recalled([query], self._prefix("query"))[0])

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        return self._embed(texts, self._prefix("passage"))

    def embed_sentences(self, texts: Sequence[str]) -> Vectors:
        return self._recalled(texts, self._prefix("passage"))

    def closeness(self, cosine: float) -> float:
        """Rescales a cosine to about 0 for unrelated texts and 1 for the same text.

        The raw cosine of unrelated texts is anything up to 0.8, depending on the model.
        """
        return (cosine - self._floor) / (1 - self._floor)

    @cached_property
    def _floor(self) -> float:
        queries, passages = zip(*_UNRELATED, strict=True)
        cosines = self._embed(queries, self._prefix("query")) @ self.embed_passages(passages).T
        return float(cosines.mean())

    def _recalled(self, texts: Sequence[str], prefix: str) -> Vectors:
        """Embeds texts through a cache, since every step reads the question, and questions often share passages."""
        keys = {text: hash((self.name, self.runtime, prefix, text)) for text in texts}
        known = {text: vector for text, key in keys.items() if (vector := _remembered.get(key)) is not None}
        if new := [text for text in keys if text not in known]:
            known |= zip(new, self._embed(new, prefix), strict=True)
            if len(_remembered) > _MOST_REMEMBERED:
                _remembered.clear()
            _remembered.update({keys[text]: known[text] for text in new})
        return np.stack([known[text] for text in texts])

    def _embed(self, texts: Sequence[str], prefix: str) -> Vectors:
        with self._running() as model:
            windows = [_windows(model, text) for text in texts]
            vectors = model.vectors([window for of_text in windows for window in of_text], prefix)
        # A text's vector is the average of its windows' vectors.
        starts = np.cumsum([0, *map(len, windows[:-1])])
        return unit(np.add.reduceat(vectors, starts))

    def _prefix(self, role: str) -> str:
        given = self._query_prefix if role == "query" else self._passage_prefix
        if given is not None:
            return given
        with self._running() as model:
            stated: str | None = model.prompts.get(role)
            if not stated and role == "passage":
                stated = model.prompts.get("document")
        if stated:
            return stated
        # E5 models were trained with these prefixes, and do not say so in their files.
        is_e5 = re.search(r"\be5\b", Path(self.name).name.lower())
        return f"{role}: " if is_e5 else ""


def _windows(model: Any, text: str) -> list[str]:
    """Splits a text into parts that fit the model's window, since the model ignores whatever lies past it."""
    room = model.window - 16
    starts = model.token_starts(text) if len(text.encode()) > room else []
    count = -(-len(starts) // room)  # This division rounds up.
    cuts = [0, *(starts[len(starts) * n // count] for n in range(1, count)), len(text)]
    return [text[cuts[n] : cuts[n + 1]] for n in range(len(cuts) - 1)]
