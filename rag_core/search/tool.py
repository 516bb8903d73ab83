"""`search`, as a language model calls it."""

from dataclasses import replace
from typing import ClassVar

from pydantic import Field

from rag_core.library.corpus import Corpus
from rag_core.library.tools import ModelTool, ToolOutput
from rag_core.messages import say
from rag_core.search import finding
from rag_core.search.candidates import look_up
from rag_core.search.evidence import Evidence
from rag_core.search.law.by_subject import with_room_for_cases
from rag_core.search.naming import the_document
from rag_core.search.query import parse
from rag_core.storage.records import StoredPassage
from rag_core.text.terms import word_terms, words

_LONGEST_QUERY = 500
_WORDS_LOOKED_UP = 12


class SearchCall(ModelTool):
    """Finds the passages that best match some words, by keyword and by meaning. One subject a call. If little is found,
    try the words that the document itself would use."""

    name: ClassVar[str] = "search"
    query: str = Field(min_length=1)
    documents: list[str] = Field([], description="File names. Leave out to search all.")

    def in_words(self) -> str:
        return say("tools.searching", query=self.query[:100])

    def run(self, corpus: Corpus) -> ToolOutput:
        query = parse(self.query[:_LONGEST_QUERY])
        if self.documents:
            corpus = corpus.only(the_document(corpus, name).id for name in self.documents)
            query = replace(query, wants_every_version=True)
        evidence = finding.search(corpus, query)
        absent = _absent_words(query.text, corpus)
        note = f"These words occur nowhere in the documents searched: {', '.join(absent)}." if absent else ""
        return ToolOutput(best_passages(evidence, corpus), note)


def best_passages(evidence: Evidence, corpus: Corpus) -> list[StoredPassage]:
    """Gives the first few hits. Where a provision leads, some cases come with the provisions."""
    count, hits = corpus.settings.passages_per_search, evidence.results.hits
    if corpus.kinds == {"act", "case"} and hits and hits[0].passage.kind == "act":
        return [hit.passage for hit in with_room_for_cases(evidence.results, count, evidence.lookup)]
    return [hit.passage for hit in hits[:count]]


def _absent_words(text: str, corpus: Corpus) -> list[str]:
    if corpus.settings.search == "vector":
        return []
    asked = [word for word in dict.fromkeys(words(text)) if word_terms(word)][:_WORDS_LOOKED_UP]
    return [word for word in asked if not look_up(corpus, word_terms(word), 1)]
