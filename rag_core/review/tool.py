"""`review`: one question put to each document by itself."""

from dataclasses import dataclass

from rag_core.library.corpus import Corpus
from rag_core.library.tools import tool
from rag_core.search.evidence import Evidence
from rag_core.search.finding import find
from rag_core.search.query import Query
from rag_core.storage.records import LiveRevision, StoredPassage


@dataclass(frozen=True)
class Findings:
    subject: str
    evidence: dict[int, Evidence]
    """It is by revision."""

    @property
    def sources(self) -> list[StoredPassage]:
        return [found.sentences[0].unit.passage for found in self.evidence.values() if found.certainty != "none"]


@tool
def review(corpus: Corpus, query: Query, documents: list[LiveRevision]) -> Findings:
    evidence = {}
    for document in documents:
        corpus.log.check_wanted()
        evidence[document.id] = find(corpus.only([document.id]), query)
    return Findings(query.text, evidence)
