"""The search agent: the model answers, or asks for another search, a limited number of times."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from rag_core.agent import instructions
from rag_core.agent.writer import Writer, Written
from rag_core.guardrails.citing import Checker
from rag_core.library.corpus import Corpus
from rag_core.search.hybrid import Results
from rag_core.storage.records import StoredPassage

_STRONGEST = 4
_SHARE_OF_WINDOW = 0.7
"""The rest is for the instructions, the conversation and the model's own searches."""
_LABEL_TOKENS = 40
_SHORT_DOCUMENT = 12
"""In passages."""


@dataclass(frozen=True)
class Agent:
    sources: dict[int, StoredPassage] = field(default_factory=dict)
    """By citation number, strongest first. A passage keeps its number through every step."""
    steps: int = 0
    searched: tuple[str, ...] = ()
    wants: str | None = None
    """The search that it has just asked for."""
    is_repairing: bool = False
    has_repaired: bool = False
    has_evidence: bool = False
    found: tuple[Results, ...] = ()
    """What its own searches found."""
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


def with_surroundings(
    best: dict[int, StoredPassage], results: Results, corpus: Corpus, writer: Writer
) -> dict[int, StoredPassage]:
    """Adds to the best passages what else the model should read, as far as its window has room."""
    count, sources = writer.model.count, dict(best)
    room = writer.budget * _SHARE_OF_WINDOW - sum(count(passage.text) + _LABEL_TOKENS for passage in best.values())
    known = {passage.id for passage in best.values()}
    for passage in _by_promise(list(best.values()), results, corpus):
        if passage.id not in known:
            if (room := room - count(passage.text) - _LABEL_TOKENS) < 0:
                break
            known.add(passage.id)
            sources[len(sources) + 1] = passage
    return sources


def _by_promise(best: list[StoredPassage], results: Results, corpus: Corpus) -> Iterator[StoredPassage]:
    found = [hit.passage for hit in results.top()]
    yield from found[: 2 * len(best)]
    for passage in best:
        yield from corpus.passages_near(passage, 1, 1)
    for revision in dict.fromkeys(passage.revision for passage in best):
        if len(whole := corpus.text_of(revision).passages(0, _SHORT_DOCUMENT + 1)) <= _SHORT_DOCUMENT:
            yield from whole
    yield from found
