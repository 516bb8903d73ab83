"""The entailment model, which judges whether one text follows from another."""

from pathlib import Path
from typing import Any, NamedTuple

from rag_core.errors import ModelError
from rag_core.models.loading import LocalModel


class Entailment(NamedTuple):
    follows: float
    contradicts: float


class Entailer(LocalModel):
    def judge(self, premise: str, claim: str) -> Entailment:
        with self._running() as model:
            scores = model.predict([(premise, claim)], apply_softmax=True, show_progress_bar=False)[0]
            chances = {label.lower(): float(scores[int(n)]) for n, label in model.config.id2label.items()}
        if "entailment" not in chances:
            raise ModelError(f"The model {self.name} is not an entailment model: it has no label `entailment`.")
        return Entailment(chances["entailment"], chances.get("contradiction", 0.0))

    def _load(self, folder: Path) -> Any:
        from sentence_transformers import CrossEncoder

        return CrossEncoder(str(folder), max_length=512, local_files_only=True, model_kwargs={"dtype": "float32"})
