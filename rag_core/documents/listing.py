"""Lists every deadline, amount, date, obligation or exception, going through a document in order."""

import re
from dataclasses import dataclass, replace
from itertools import groupby

from rag_core.documents.tool import read
from rag_core.feature import DirectRequest, Question
from rag_core.library.corpus import Corpus
from rag_core.messages import say
from rag_core.quoting.drafts import Draft, Line
from rag_core.quoting.lines import as_lines
from rag_core.schemas import Notice
from rag_core.search.naming import KINDS_OF_DOCUMENT, each_named, name_terms
from rag_core.search.units import Unit, quotable
from rag_core.search.versions_named import versions_named
from rag_core.storage.records import LiveRevision
from rag_core.text.particulars import PATTERNS
from rag_core.text.terms import terms

_NAMES_OF_KINDS = {
    "deadline": r"deadlines?|time limits?|due dates?|기한|마감",
    "amount": r"amounts?|sums?(?: of money)?|금액",
    "date": r"dates?|날짜",
    "obligation": r"obligations?|dut(?:y|ies)|의무",
    "exception": r"exceptions?|exclusions?|예외",
}
_MOST_DOCUMENTS = 5
_MOST_LISTED = 60


@dataclass(frozen=True)
class Listing(DirectRequest):
    kind: str
    documents: list[LiveRevision]
    subject: frozenset[str]
    """Each item's paragraph or heading must have these terms."""

    @property
    def documents_meant(self) -> list[LiveRevision]:
        return self.documents


def listing_asked(question: Question, corpus: Corpus) -> Listing | None:
    corpus = versions_named(corpus, question.text).narrowed(corpus)
    named = each_named(corpus, list(question.classification.names))
    documents = [document for match in named for document in match.likeliest] or corpus.documents
    if not 0 < len(documents) <= _MOST_DOCUMENTS or any(document.sheets for document in documents):
        return None
    names = {term for document in documents for term in name_terms(document)}
    for kind, pattern in _NAMES_OF_KINDS.items():
        rest, count = re.subn(rf"(?i)(?<![a-z])(?:{pattern})(?![a-z])\S*", " ", question.classification.subject)
        if count:
            return Listing(question, kind, documents, frozenset(terms(rest)) - KINDS_OF_DOCUMENT - names)
    return None


def listing(request: Listing, corpus: Corpus) -> Draft | None:
    """Lists the items of each document. Returns None if none is on the subject, since a search may still find some."""
    language = request.question.language
    kind = say(f"answers.kind_{request.kind}", language)
    lines, notices = [], []
    for document in request.documents:
        passages = read(corpus, document).sources
        items = [unit for passage in passages for unit in quotable(passage) if _is_wanted(unit, request)]
        tally = say("answers.listed_whole", language, name=document.source, kind=kind, count=len(items))
        lines.append(Line(tally, "computed"))
        for heading, units in groupby(items[:_MOST_LISTED], key=lambda unit: unit.heading.rpartition(" > ")[2]):
            if heading:
                lines.append(Line(heading, layout="heading"))
            lines += [_item(unit, request.kind) for unit in units]
        if len(items) > _MOST_LISTED:
            message = say("sheets.shown", count=_MOST_LISTED, total=len(items))
            notices.append(Notice(code="list_cut_short", message=message))
    if any(line.quotes for line in lines):
        return Draft(lines, "sure", notices, kind="list")
    return None if request.subject else Draft(lines, "none", kind="list")


def _is_wanted(unit: Unit, request: Listing) -> bool:
    if not PATTERNS[request.kind].search(unit.standing) or len(unit.text.split()) < 2:
        return False
    paragraph = unit.passage.text[unit.part.start : unit.part.end]
    return request.subject <= set(terms(f"{unit.heading} {paragraph}"))


def _item(unit: Unit, kind: str) -> Line:
    [line] = as_lines([unit])
    match = PATTERNS[kind].search(unit.text)
    emphasis = match.span() if match and kind in ("deadline", "amount", "date") else None
    return replace(line, layout="item", prefix="- ", emphasis=emphasis)
