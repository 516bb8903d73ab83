"""The entailment model, which judges whether one text follows from another."""

from typing import NamedTuple

from rag_core.errors import ModelError
from rag_core.messages import say
from rag_core.models.loading import LocalModel


class Entailment(NamedTuple):
    follows: float
    contradicts: float


class Entailer(LocalModel):
    head = "Labelling"

    def __init__(self, name: str) -> None:
        super().__init__(name, "torch")

    def judge(self, premise: str, claim: str) -> Entailment:
        with self._running() as model:
            chances = model.chances(premise, claim)
        if "entailment" not in chances:
            raise ModelError(say("models.not_a_checker", name=self.name))
        return Entailment(chances["entailment"], chances.get("contradiction", 0.0))
