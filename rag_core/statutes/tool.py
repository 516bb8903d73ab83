"""`provision`: a provision by its number, with those that it refers to and the cases that cite it."""

from dataclasses import replace
from typing import ClassVar

from pydantic import Field

from rag_core.library.corpus import Corpus
from rag_core.library.tools import ModelTool, ToolOutput, tool
from rag_core.messages import say
from rag_core.search.law.inquiry import Inquiry, read_inquiry
from rag_core.search.law.lookup import Entry, Lookup, citing_documents, look_up
from rag_core.search.law.references import Reference
from rag_core.search.query import parse
from rag_core.statutes.citing_cases import count_line
from rag_core.statutes.provisions import absence
from rag_core.storage.records import DerivedSource, StoredPassage

_LONGEST_REFERENCE = 1000
_CASES_UNASKED = 3


@tool
def provision(corpus: Corpus, inquiry: Inquiry, references: list[Reference]) -> Lookup:
    return look_up(replace(inquiry, corpus=corpus), references)


class ProvisionCall(ModelTool):
    """Gives a numbered section, article or clause whole, with those that it refers to and the cases that cite it."""

    name: ClassVar[str] = "provision"
    reference: str = Field(description='Such as "section 12(3) of the Rent Act" or "근로기준법 제60조".')
    all_cases: bool = Field(False, description="Quote every case that cites it.")

    @classmethod
    def is_useful(cls, corpus: Corpus) -> bool:
        return bool(corpus.kinds)

    def in_words(self) -> str:
        return say("tools.looking_up", reference=self.reference[:100])

    def run(self, corpus: Corpus) -> ToolOutput:
        query = replace(parse(self.reference[:_LONGEST_REFERENCE]), wants="cases" if self.all_cases else "provision")
        inquiry = read_inquiry(corpus, query)
        if not inquiry.asked.references:
            return ToolOutput(note="That names no provision by its number. Use search or read.")
        lookup = provision(corpus, inquiry, inquiry.asked.references)
        sources: list[StoredPassage] = [entry.named_passages()[0] for entry in lookup.found]
        sources += [account for entry in lookup.entries if (account := _account_of(entry, corpus))]
        mentions = [mention for entry in lookup.entries for _, mention in citing_documents(entry, corpus.documents)]
        cases = corpus.passages(mention.passage for mention in mentions[: None if self.all_cases else _CASES_UNASKED])
        rest = [*lookup.sources, *(referred_to.passages[0] for _, referred_to in lookup.followed)]
        sources += [*cases, *rest] if self.all_cases else [*rest, *cases]
        return ToolOutput(list(dict.fromkeys(sources)))


def _account_of(entry: Entry, corpus: Corpus) -> DerivedSource | None:
    """Says why a provision was not found, and which documents cite it."""
    lines = [] if entry.provision else [absence(entry, corpus.graph, "en").text]
    citing = [document for document, _ in citing_documents(entry, corpus.documents)]
    if citing or "case" in corpus.kinds:
        lines += [count_line(entry, corpus.documents, "en").text, *(document.source for document in citing)]
    act = entry.target.act
    acts = [] if isinstance(act, str) else [corpus.readable[act.revision]]
    return DerivedSource.of([*acts, *citing], say("tools.references"), "\n".join(lines)) if lines else None
