"""Runs models on torch: on a GPU, for a kind that `compiled` lacks, or when the settings ask for full precision."""

import threading
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from sentence_transformers import CrossEncoder, SentenceTransformer
from tokenizers import Encoding

from rag_core.models.backends.runtime import MOST_TOKENS, READER_WINDOW, device, reader_change
from rag_core.models.vectors import Vectors, unit

_logging: Any = transformers.logging
_logging.set_verbosity_error()
_logging.disable_progress_bar()
_ON_APPLE = threading.Lock()


class _OneCaller:
    def __init__(self) -> None:
        # These tokenizers cannot be shared between threads, and nor can Apple's GPU, even by two models.
        self._lock = _ON_APPLE if device() == "mps" else threading.Lock()
        self._is_on_gpu = device() != "cpu"
        # Half-precision weights are many times slower on most processors.
        self._options: Any = {"local_files_only": True, "device": device(), "model_kwargs": {"dtype": "float32"}}


class Embedding(_OneCaller):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        with self._lock:
            self._model: Any = SentenceTransformer(str(folder), **self._options)
        self.window = self._model.max_seq_length = min(self._model.max_seq_length or MOST_TOKENS, MOST_TOKENS)
        self.prompts = self._model.prompts

    def token_starts(self, text: str) -> list[int]:
        with self._lock:
            encoded = self._model.tokenizer(
                text, add_special_tokens=False, return_offsets_mapping=True, truncation=False
            )
        return [start for start, _ in encoded["offset_mapping"]]

    def vectors(self, texts: Sequence[str], prefix: str) -> Vectors:
        """Embeds in batches and releases the lock between them, so that a question waits for one batch at most."""
        size = 64 if self._is_on_gpu else 4
        vectors: dict[str, Any] = {}
        distinct = sorted(dict.fromkeys(texts), key=len)  # Texts of similar length need less padding.
        for start in range(0, len(distinct), size):
            batch = distinct[start : start + size]
            with self._lock:
                batch_vectors = self._model.encode(batch, prompt=prefix, batch_size=size, show_progress_bar=False)
            vectors.update(zip(batch, batch_vectors, strict=True))
        return unit(np.stack([vectors[text] for text in texts]))


class Scoring(_OneCaller):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        with self._lock:
            self._model: Any = CrossEncoder(str(folder), max_length=MOST_TOKENS, **self._options)

    def logits(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        size = 32 if self._is_on_gpu else 2
        with self._lock:
            scores = self._model.predict(pairs, batch_size=size, activation_fn=lambda x: x, show_progress_bar=False)
        return [float(score) for score in scores]


class Labelling(Scoring):
    def chances(self, premises: Sequence[str], claim: str) -> list[dict[str, float]]:
        with self._lock:
            rows = self._model.predict(
                [(premise, claim) for premise in premises], apply_softmax=True, show_progress_bar=False
            )
        return [{label.lower(): float(row[int(n)]) for n, label in self._model.config.id2label.items()} for row in rows]


class Pointing(_OneCaller):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder)
        kind: Any = transformers.AutoModelForSequenceClassification
        with self._lock, torch.no_grad():
            self._model = kind.from_pretrained(folder, local_files_only=True, dtype=torch.float32)
            for name, tensor in self._model.named_parameters():
                tensor += torch.as_tensor(reader_change(name.removeprefix("roberta.")))
            self._model.to(device())

    def encode(self, pairs: Sequence[tuple[str, str]]) -> Generator[tuple[Encoding, Vectors, Vectors], None, None]:
        size = 32 if self._is_on_gpu else 2
        for start in range(0, len(pairs), size):
            yield from self._encoded(list(pairs[start : start + size]))

    def _encoded(self, pairs: list[tuple[str, str]]) -> list[tuple[Encoding, Vectors, Vectors]]:
        with self._lock, torch.inference_mode():
            inputs = self._tokenizer(
                pairs, truncation=True, max_length=READER_WINDOW, padding=True, return_tensors="pt"
            )
            states = self._model.roberta(**inputs.to(device())).last_hidden_state
            pooled = self._model.classifier.dense(states[:, 0]).tanh()
        return list(zip(inputs.encodings, states.cpu().numpy(), pooled.cpu().numpy(), strict=True))
