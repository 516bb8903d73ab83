"""Saved answers, as one sees them who may no longer read all that they drew on. Nothing stored is changed."""

from collections.abc import Mapping, Set
from typing import NamedTuple

from rag_core.schemas import Answer, Notice, Sentence, Trace
from rag_core.storage.erasing import without_documents

_WITHHELD = {
    "en": "This answer drew on documents that you may no longer read.",
    "ko": "이 답변은 지금은 읽을 권한이 없는 문서를 바탕으로 했습니다.",
}
_PARTLY = {
    "en": "Some of what was searched for this answer is no longer open to you.",
    "ko": "이 답변을 위해 검색한 문서 중 일부는 지금은 읽을 권한이 없습니다.",
}


class Closed(NamedTuple):
    documents: Set[str]
    """Their ids."""
    sources: Mapping[int, str]
    """Their names, by live revision."""


def as_open(answer: Answer, closed: Closed) -> Answer:
    """An answer is its quotes, so one that cites or names a closed document is withheld whole."""
    trace = answer.trace
    names = {each.source for each in answer.passages if each.document_id in closed.documents}
    names |= {name for n, name in closed.sources.items() if any(first <= n <= last for first, last in trace.searched)}
    is_cited = any(each.document_id in closed.documents for each in answer.citations)
    if not names and not is_cited:
        return answer
    language = "ko" if trace.language == "ko" else "en"
    if is_cited or any(name in answer.answer for name in names) or (answer.acts and not answer.citations):
        return _withheld(answer, _WITHHELD[language])
    rest = without_documents(answer, closed.documents)
    notices = [each for each in rest.notices if not any(name in each.message for name in names)]
    notices.append(Notice(code="access_withdrawn", message=_PARTLY[language]))
    trace = rest.trace.model_copy(update={"standalone_question": None, "searched": []})
    return rest.model_copy(update={"notices": notices, "trace": trace})


def _withheld(answer: Answer, why: str) -> Answer:
    return Answer(
        answer=why,
        refused=True,
        certainty="none",
        route=answer.route.model_copy(update={"reason": ""}),
        sentences=[Sentence(text=why, support="framing")],
        citations=[],
        passages=[],
        notices=[],
        trace=Trace(question=answer.trace.question, language=answer.trace.language),
        seconds=answer.seconds,
    )
