"""Requests that go through documents one by one: "in each", "which of these", "compare" and "every mention"."""

from dataclasses import replace

from rag_core.feature import Question, Request
from rag_core.library.corpus import Corpus
from rag_core.library.tools import ModelTool
from rag_core.quoting.drafts import Draft
from rag_core.review.cross_references import followed
from rag_core.review.survey import Survey, surveyed
from rag_core.review.tool import ReviewCall
from rag_core.search.evidence import Evidence
from rag_core.search.naming import ANY_CONTRACT, ANY_DOCUMENT, KINDS_OF_DOCUMENT, each_named, name_terms
from rag_core.search.versions_named import versions_named, without_versions
from rag_core.storage.records import LiveRevision
from rag_core.text.terms import terms

TOOLS: list[type[ModelTool]] = [ReviewCall]


def recognise(question: Question, corpus: Corpus) -> Survey | None:
    """Recognises a request to go through documents one by one. It covers every version, unless one is named."""
    if question.label not in ("each", "which", "lacking", "compare", "mentions"):
        return None
    versions = versions_named(corpus, question.text)
    subject = question.classification.subject
    documents = _documents_meant(list(question.classification.names), versions.without_rivals(corpus))
    if question.label != "mentions":
        documents = [document for document in documents if not document.sheets]
    if not terms(subject) or len(documents) < (1 if question.label == "mentions" else 2):
        return None
    return Survey(question, without_versions(subject) if versions.named else subject, documents)


def _documents_meant(names: list[str], corpus: Corpus) -> list[LiveRevision]:
    """Returns the documents that the names mean. A name that is no document's, as in "each employee", gives none."""
    words = set(terms(" ".join(names))) - ANY_DOCUMENT
    if words and words <= ANY_CONTRACT:
        contracts = [
            document for document in corpus.documents if document.kind == "act" or name_terms(document) & ANY_CONTRACT
        ]
        return contracts if len(contracts) > 1 else corpus.documents
    named = each_named(corpus, names)
    if not named:
        return corpus.documents if words <= KINDS_OF_DOCUMENT else []
    if len(named) == 1:
        return named[0].documents
    return list({document.id: document for match in named for document in match.likeliest}.values())


def answer(request: Survey, evidence: Evidence, corpus: Corpus) -> Draft | None:
    """A longer phrase that occurs nowhere was probably a description, and is left to the search."""
    draft = surveyed(request, corpus)
    if draft.refused and request.question.label == "mentions" and len(request.subject.split()) > 2:
        return None
    return replace(draft, kind="each_document")


def amend(draft: Draft, request: Request, evidence: Evidence, corpus: Corpus) -> Draft:
    """A clause comes with the section that it is subject to, and with a term that the document defines."""
    if draft.kind != "passage" or draft.certainty != "sure" or not evidence.is_about_a_clause:
        return draft
    already_quoted = {line.text for line in draft.lines}
    more = followed(evidence.sentences[0].unit, already_quoted, corpus, request.question.language)
    return replace(draft, lines=draft.lines + more)
