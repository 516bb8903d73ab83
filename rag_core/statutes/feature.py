"""A question that names a provision by its number."""

from dataclasses import replace

from rag_core.errors import StorageError
from rag_core.feature import Question, Request
from rag_core.library.corpus import Corpus
from rag_core.library.tools import ModelTool
from rag_core.messages import say
from rag_core.quoting.drafts import Draft
from rag_core.search.evidence import Evidence
from rag_core.search.law.inquiry import read_inquiry
from rag_core.search.law.sections import may_name_a_provision
from rag_core.statutes.answers import answer_by_number
from rag_core.statutes.tool import ProvisionCall, provision

TOOLS: list[type[ModelTool]] = [ProvisionCall]


class ProvisionRequest(Request):
    def first_call(self) -> ModelTool:
        return ProvisionCall(reference=self.question.text, all_cases=self.question.label == "cases")

    def suits_a_model_without_tools(self, evidence: Evidence) -> bool:
        """A list of cases needs counting, not writing, and a provision that does not exist leaves nothing to write."""
        if evidence.lookup and evidence.is_by_number:
            return bool(evidence.lookup.found) and not evidence.lookup.inquiry.wants_citing
        return super().suits_a_model_without_tools(evidence)


def recognise(question: Question, corpus: Corpus) -> ProvisionRequest | None:
    if question.label == "recap":
        return None
    try:
        if not may_name_a_provision(corpus, question.query.text):
            return None
        return ProvisionRequest(question) if read_inquiry(corpus, question.query).asked.references else None
    except StorageError:  # the search meets the same error, and reports it
        return ProvisionRequest(question) if question.label == "provision" else None


def answer(request: ProvisionRequest, evidence: Evidence, corpus: Corpus) -> Draft | None:
    """Answers with the references that the search resolved, which include any counterparts that were asked for."""
    if not (evidence.lookup and evidence.is_by_number):
        return None
    inquiry = evidence.lookup.inquiry
    lookup = provision(inquiry.corpus, inquiry, evidence.lookup.references)
    return replace(answer_by_number(lookup, evidence), kind="provision")


def amend(draft: Draft, request: Request, evidence: Evidence, corpus: Corpus) -> Draft:
    cited = draft.cited()
    if draft.kind == "passage" and draft.certainty == "unsure" and cited[0].kind == "act":
        return draft.with_notice("loose_match", say("answers.loose_match"))
    return draft
