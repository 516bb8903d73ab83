"""Saved answers, as one sees them who may no longer read all that they drew on. Nothing stored is changed."""

from collections.abc import Mapping, Set
from typing import NamedTuple

from rag_core.messages import known, say
from rag_core.schemas import Answer, Notice, Sentence, Trace
from rag_core.storage.erasing import without_documents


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
    if is_cited or any(name in answer.answer for name in names) or (answer.acts and not answer.citations):
        return _withheld(answer, say("access.answer_withheld", known(trace.language)))
    rest = without_documents(answer, closed.documents)
    notices = [each for each in rest.notices if not any(name in each.message for name in names)]
    notices.append(Notice(code="access_withdrawn", message=say("access.partly_withheld", known(trace.language))))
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
