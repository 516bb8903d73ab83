"""Turns an encoder's output into a vector, a score, labels or states. `on_torch` has the same four classes."""

import math
from collections.abc import Generator, Sequence
from pathlib import Path

import numpy as np

from rag_core.models.backends.compiled.checkpoint import Floats, Tensors
from rag_core.models.backends.compiled.distances import is_deberta
from rag_core.models.backends.compiled.encoder import Encoder, UnsupportedError, described
from rag_core.models.backends.compiled.tokenizing import Tokens
from rag_core.models.backends.runtime import MOST_TOKENS, READER_WINDOW, ahead, side_by_side
from rag_core.models.vectors import Vectors, unit

_POOLINGS = {"pooling_mode_cls_token": "cls", "pooling_mode_mean_tokens": "mean"}


class Embedding:
    def __init__(self, folder: Path) -> None:
        stated = described(folder / "sentence_bert_config.json")
        pooling = _pooling(folder)
        if pooling not in ("cls", "mean") or stated.get("do_lower_case"):
            raise UnsupportedError
        longest = stated.get("max_seq_length") or described(folder / "tokenizer_config.json").get("model_max_length")
        self._encoder = Encoder(folder, first_token_only=pooling == "cls", threads=1, window=longest or MOST_TOKENS)
        self.window = self._encoder.window
        self.prompts: dict[str, str] = described(folder / "config_sentence_transformers.json").get("prompts") or {}

    def token_starts(self, text: str) -> list[int]:
        return self._encoder.token_starts(text)

    def vectors(self, texts: Sequence[str], prefix: str) -> Vectors:
        def vector(text: str) -> Floats:
            return np.asarray(self._encoder.states(self._encoder.tokens((prefix + text).strip())).mean(0))

        return unit(np.stack(side_by_side(vector, texts)))


class Scoring:
    def __init__(self, folder: Path) -> None:
        is_bert = described(folder / "config.json").get("model_type") == "bert"
        hidden, output = ("pooler.dense", "classifier") if is_bert else ("classifier.dense", "classifier.out_proj")
        if len(described(folder / "modules.json")) > 1:
            raise UnsupportedError
        self._encoder = Encoder(folder, needs=f"{output}.weight", first_token_only=True, threads=1)
        self._hidden = _Dense(self._encoder.weights, hidden)
        self._output = _Dense(self._encoder.weights, output)

    def logits(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        def logit(pair: tuple[str, str]) -> float:
            states = self._encoder.states(self._encoder.tokens((pair[0].strip(), pair[1].strip())))
            return float(self._output(np.tanh(self._hidden(states))).item())

        return side_by_side(logit, pairs)


class Labelling:
    def __init__(self, folder: Path) -> None:
        config = described(folder / "config.json")
        if not is_deberta(config) or config.get("pooler_hidden_act") != "gelu":
            raise UnsupportedError
        self._labels = [config["id2label"][number].lower() for number in sorted(config["id2label"], key=int)]
        self._encoder = Encoder(folder, needs="classifier.weight", first_token_only=False, threads=1)
        self._hidden = _Dense(self._encoder.weights, "pooler.dense")
        self._output = _Dense(self._encoder.weights, "classifier")

    def chances(self, premises: Sequence[str], claim: str) -> list[dict[str, float]]:
        def label_chances(premise: str) -> dict[str, float]:
            states = self._encoder.states(self._encoder.tokens((premise.strip(), claim.strip())))
            pooled = self._hidden(states[:1])
            after_gelu = pooled * (1 + np.vectorize(math.erf)(pooled / math.sqrt(2))) / 2
            odds = np.exp(self._output(after_gelu)[0])
            return dict(zip(self._labels, map(float, odds / odds.sum()), strict=True))

        return side_by_side(label_chances, premises)


class Pointing:
    def __init__(self, folder: Path) -> None:
        self._encoder = Encoder(folder, first_token_only=False, threads=1, window=READER_WINDOW, is_reader=True)
        self._hidden = _Dense(self._encoder.weights, "classifier.dense")

    def encode(self, pairs: Sequence[tuple[str, str]]) -> Generator[tuple[Tokens, Vectors, Vectors], None, None]:
        """Yields each pair's tokens, their states, and the state of the whole."""

        def encoded(pair: tuple[str, str]) -> tuple[Tokens, Vectors, Vectors]:
            tokens = self._encoder.tokens(pair)
            states = self._encoder.states(tokens)
            return tokens, states, np.tanh(self._hidden(states[:1]))[0]

        return ahead(encoded, pairs)


class _Dense:
    def __init__(self, weights: Tensors, name: str) -> None:
        self._matrix, self._bias = weights[f"{name}.weight"], weights[f"{name}.bias"]

    def __call__(self, states: Floats) -> Floats:
        # This avoids `@`, because the threads of NumPy's BLAS would spin on the cores that the next text needs.
        return np.asarray(np.einsum("ti,oi->to", states, self._matrix) + self._bias)


def _pooling(folder: Path) -> str | None:
    modules = {module["type"].rpartition(".")[2]: module["path"] for module in described(folder / "modules.json")}
    if modules.keys() - {"Normalize"} != {"Transformer", "Pooling"} or modules["Transformer"]:
        return None
    stated = described(folder / modules["Pooling"] / "config.json")
    chosen = [_POOLINGS.get(name) for name, is_on in stated.items() if name.startswith("pooling_mode_") and is_on]
    pooling = stated.get("pooling_mode") or (chosen[0] if len(chosen) == 1 else None)
    return pooling if stated.get("include_prompt", True) else None
