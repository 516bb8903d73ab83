"""The search agent: the model answers, or asks for another search, a limited number of times."""

from dataclasses import dataclass, replace
from itertools import islice

from rag_core.answering.writing import instructions
from rag_core.answering.writing.writer import Written
from rag_core.guardrails.citing import Checker
from rag_core.retrieval.searching import Results
from rag_core.storage.records import StoredPassage

_STRONGEST = 4


@dataclass(frozen=True)
class Agent:
    sources: dict[int, StoredPassage]
    """By citation number, strongest first. A passage keeps its number through every step."""
    steps: int = 0
    searched: tuple[str, ...] = ()
    wants: str | None = None
    """The search that it has just asked for."""
    is_repairing: bool = False
    has_repaired: bool = False
    has_evidence: bool = False
    declines: bool = False
    answer: Written | None = None
    answer_text: str = ""
    checker: Checker | None = None

    def with_results(self, results: Results, count: int) -> "Agent":
        """New and old passages alternate in strength, so that trimming keeps the best of each search."""
        known = {passage.id for passage in self.sources.values()}
        found = [hit.passage for hit in results.hits[: 2 * count] if hit.passage.id not in known][:count]
        new, old = list(enumerate(found, len(self.sources) + 1)), list(self.sources.items())
        merged = [each for n in range(len(new) + len(old)) for each in (*new[n : n + 1], *old[n : n + 1])]
        return replace(self, sources=dict(merged), wants=None)

    def task(self, language: str, *, may_search: bool) -> str:
        parts = [instructions.ANSWER_TASK.format(language=instructions.LANGUAGE_NAMES[language])]
        if any(passage.kind for passage in islice(self.sources.values(), _STRONGEST)):
            parts.append(instructions.LEGAL_TASK)
        if self.searched:
            parts.append(f"The sources include the results of your searches for: {'; '.join(self.searched)}.")
        if self.steps and not may_search:
            parts.append(instructions.LAST_STEP)
        elif self.is_repairing:
            parts.append(instructions.REPAIR)
        return " ".join(parts)
