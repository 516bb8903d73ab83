"""The requests that are answered by reading in order."""

from rag_core.documents.conversation import Again, More, Recap, quote_again, read_on, recap
from rag_core.documents.listing import Listing, listing, listing_asked
from rag_core.documents.summaries import Summary, summary, summary_asked
from rag_core.documents.tool import LookCall, ReadCall
from rag_core.feature import Question, Request
from rag_core.library.corpus import Corpus
from rag_core.library.tools import ModelTool
from rag_core.quoting.drafts import Draft
from rag_core.search.evidence import Evidence

TOOLS: list[type[ModelTool]] = [ReadCall, LookCall]


def recognise(question: Question, corpus: Corpus) -> Request | None:
    match question.label:
        case "summary":
            return summary_asked(question, corpus)
        case "list":
            return listing_asked(question, corpus)
        case "recap":
            return Recap(question)
        case "more" if question.last_cited:
            return More(question)
        case "rework" if question.last_cited:
            return Again(question)
    return None


def answer(request: Summary | Listing | Recap | More | Again, evidence: Evidence, corpus: Corpus) -> Draft | None:
    match request:
        case Summary():
            return summary(request, corpus)
        case Listing():
            return listing(request, corpus)
        case Recap():
            return recap(request.question, corpus)
        case More():
            return read_on(request.question, corpus)
        case Again():
            return quote_again(request.question, corpus)


def amend(draft: Draft, request: Request, evidence: Evidence, corpus: Corpus) -> Draft:
    return draft
