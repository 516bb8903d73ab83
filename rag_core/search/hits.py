"""A passage that search found, with its scores from each stage."""

from dataclasses import dataclass, field

from rag_core.models.local_models import probability
from rag_core.models.vectors import Vectors
from rag_core.schemas import CandidateTrace, Passage
from rag_core.schemas.traces import Placing
from rag_core.storage.records import StoredPassage


@dataclass(eq=False)
class Hit:
    passage: StoredPassage
    terms: frozenset[str]
    keyword_score: float | None = None
    keyword_rank: int | None = None
    vector: Vectors | None = None
    cosine: float | None = None
    vector_rank: int | None = None
    closeness: float | None = None
    """The cosine on a scale that does not depend on the embedder."""
    coverage: float = 0.0
    """The share of the query's terms that the passage contains. Rare terms count for more."""
    exactness: float = 0.0
    """The share of the query's identifiers and quoted phrases that the passage contains."""
    fused: float = 0.0
    fused_rank: int | None = None
    logit: float | None = None
    """The reader's log odds that the passage answers."""
    chance: float | None = None
    placed_by: Placing = "fusion"
    duplicates: list["Hit"] = field(default_factory=list)
    """Copies and translations of the passage, which count as this one hit."""

    def public(self) -> Passage:
        return self.passage.public(self._score())

    def traced(self, duplicate_of: "Hit | None" = None) -> CandidateTrace:
        return CandidateTrace(
            passage_id=f"p{self.passage.id}",
            source=self.passage.source,
            document_id=f"d{self.passage.document}",
            keyword_score=self.keyword_score,
            keyword_rank=self.keyword_rank,
            vector_score=self.cosine,
            vector_rank=self.vector_rank,
            fused_score=self.fused,
            fused_rank=self.fused_rank,
            rerank_score=self._score(),
            duplicate_of=f"p{duplicate_of.passage.id}" if duplicate_of else None,
            chance=self.chance,
            placed_by="copy" if duplicate_of else self.placed_by,
        )

    def _score(self) -> float | None:
        return None if self.logit is None else probability(self.logit)
