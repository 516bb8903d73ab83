"""What the judge made of a search."""

from dataclasses import dataclass, field
from typing import Literal

from rag_core.retrieval.signals import Candidate
from rag_core.schemas import Certainty
from rag_core.storage.records import Quote

Answerer = Literal["compute", "quote", "write", "decline", "reply"]


@dataclass(frozen=True)
class Verdict:
    certainty: Certainty
    chance: float = 0
    """That the best evidence answers."""
    evidence: list[Candidate] = field(default_factory=list)
    """Best first."""
    signals: dict[str, float] = field(default_factory=dict)
    answering_words: Quote | None = None
    is_near: bool = False
    """Near enough for a language model to try, since it may search for what is missing."""
    is_by_number: bool = False
    """The reference graph has settled it: the provision is there, or it is not."""
    answerer: Answerer = "decline"
    without_model: Answerer = "decline"
    """Who answers if the language model fails."""
