"""The entailment model, which judges whether one text follows from another."""

from collections.abc import Sequence
from typing import NamedTuple

from rag_core.errors import ModelError
from rag_core.messages import say
from rag_core.models.loading import LocalModel


class Entailment(NamedTuple):
    follows: float
    contradicts: float


class Entailer(LocalModel):
    head = "Labelling"

    def judge(self, premises: Sequence[str], claim: str) -> list[Entailment]:
        """The claim against each premise by itself."""
        distinct = list(dict.fromkeys(premises))
        with self._running() as model:
            found = dict(zip(distinct, model.chances(distinct, claim), strict=True))
        if any("entailment" not in chances for chances in found.values()):
            raise ModelError(say("models.not_a_checker", name=self.name))
        return [Entailment(found[each]["entailment"], found[each].get("contradiction", 0.0)) for each in premises]
