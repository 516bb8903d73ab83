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
    """The evidence from each document, by revision."""

    @property
    def sources(self) -> list[StoredPassage]:
        return [
            evidence.sentences[0].unit.passage for evidence in self.evidence.values() if evidence.certainty != "none"
        ]


@tool
def review(corpus: Corpus, query: Query, documents: list[LiveRevision]) -> Findings:
    evidence = {}
    for document in documents:
        corpus.log.check_wanted()
        evidence[document.id] = find(corpus.only([document.id]), query)
    return Findings(query.text, evidence)
