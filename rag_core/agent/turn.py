"""The search agent: the model answers, or asks for another search, a limited number of times."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest

from rag_core.agent import instructions
from rag_core.agent.writer import Writer, Written
from rag_core.guardrails.citing import Checker
from rag_core.library.corpus import Corpus
from rag_core.search.hybrid import Results
from rag_core.storage.records import StoredPassage

_STRONGEST = 4
_SHARE_OF_WINDOW = 0.7
"""Passages may fill this share of the budget. The rest is for instructions, the conversation and further searches."""
_LABEL_TOKENS = 40
_SHORT_DOCUMENT = 12
"""A document with at most this many passages may be given to the model whole."""


@dataclass(frozen=True)
class Agent:
    sources: dict[int, StoredPassage] = field(default_factory=dict)
    """The passages by citation number, strongest first. A passage keeps its number through every step."""
    steps: int = 0
    searched: tuple[str, ...] = ()
    wants: str | None = None
    """The query that the model has just asked to search for."""
    is_repairing: bool = False
    has_repaired: bool = False
    has_evidence: bool = False
    found: tuple[Results, ...] = ()
    """The results of the searches that the model asked for."""
    answer: Written | None = None
    answer_text: str = ""
    checker: Checker | None = None

    def with_results(self, results: Results, count: int) -> "Agent":
        """Adds up to `count` new passages. New and old alternate, so that trimming keeps the best of each search."""
        known = {passage.id for passage in self.sources.values()}
        unseen = [hit.passage for hit in results.hits[: 2 * count] if hit.passage.id not in known][:count]
        new = list(enumerate(unseen, len(self.sources) + 1))
        old = list(self.sources.items())
        merged = [source for pair in zip_longest(new, old) for source in pair if source is not None]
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
    count = writer.model.count
    sources = dict(best)
    room = writer.budget * _SHARE_OF_WINDOW - sum(count(passage.text) + _LABEL_TOKENS for passage in best.values())
    known = {passage.id for passage in best.values()}
    for passage in _by_promise(list(best.values()), results, corpus):
        if passage.id not in known:
            room = room - count(passage.text) - _LABEL_TOKENS
            if room < 0:
                break
            known.add(passage.id)
            sources[len(sources) + 1] = passage
    return sources


def _by_promise(best: list[StoredPassage], results: Results, corpus: Corpus) -> Iterator[StoredPassage]:
    """Yields passages, most promising first: the top hits, neighbours, whole short documents, then the other hits."""
    hits = [hit.passage for hit in results.top()]
    yield from hits[: 2 * len(best)]
    for passage in best:
        yield from corpus.passages_near(passage, 1, 1)
    for revision in dict.fromkeys(passage.revision for passage in best):
        passages = corpus.text_of(revision).passages(0, _SHORT_DOCUMENT + 1)
        if len(passages) <= _SHORT_DOCUMENT:
            yield from passages
    yield from hits
