"""`review`: one question put to each document by itself."""

from dataclasses import dataclass
from typing import ClassVar

from pydantic import Field

from rag_core.library.corpus import Corpus
from rag_core.library.tools import ModelTool, ToolOutput, tool
from rag_core.messages import listed, say
from rag_core.search.evidence import Evidence
from rag_core.search.finding import find
from rag_core.search.naming import the_document
from rag_core.search.query import Query, parse
from rag_core.storage.records import LiveRevision, StoredPassage

_MOST_DOCUMENTS = 40
_LONGEST_QUESTION = 500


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


class ReviewCall(ModelTool):
    """Puts one question to each document by itself, and gives the best passages of each. For "in each" and "which of
    these"."""

    name: ClassVar[str] = "review"
    question: str = Field(min_length=1)
    documents: list[str] = Field([], description="File names. Leave out for all.")

    @classmethod
    def is_useful(cls, corpus: Corpus) -> bool:
        return sum(not document.sheets for document in corpus.documents) > 1

    def in_words(self) -> str:
        return say("tools.reviewing", question=self.question[:100])

    def run(self, corpus: Corpus) -> ToolOutput:
        named = [the_document(corpus, name) for name in self.documents]
        documents = named or [document for document in corpus.documents if not document.sheets]
        findings = review(corpus, parse(self.question[:_LONGEST_QUESTION]), documents[:_MOST_DOCUMENTS])
        likely = [evidence for evidence in findings.evidence.values() if evidence.certainty != "none"]
        unlikely = [evidence for evidence in findings.evidence.values() if evidence.certainty == "none"]
        sources = [passage for evidence in [*likely, *unlikely] for passage in evidence.sources[:1]]
        sources += [passage for evidence in likely for passage in evidence.sources[1:2]]
        note = "A passage is only the nearest in its document, and may not answer."
        if rest := [document.source for document in documents[_MOST_DOCUMENTS:]]:
            note += f" Not asked yet: {listed(rest, 'en', _MOST_DOCUMENTS)}."
        return ToolOutput(sources, note)
