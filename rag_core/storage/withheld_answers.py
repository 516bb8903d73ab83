"""Saved answers, as one sees them who may no longer read all that they drew on. Nothing stored is changed."""

from collections.abc import Mapping, Set
from typing import NamedTuple

from rag_core.messages import known, say
from rag_core.schemas import Answer, Notice, Sentence, Trace
from rag_core.storage.erasing import Erased, without_passages


class Closed(NamedTuple):
    documents: Set[str]
    """Their ids."""
    sources: Mapping[int, str]
    """Their names, by live revision."""
    binned: Set[str] = frozenset()
    """Those of them that are closed only because they are in the bin."""


def as_open(answer: Answer, closed: Closed) -> Answer:
    """An answer is its quotes, so one that cites or names a closed document is withheld whole."""
    trace = answer.trace
    names = {each.source for each in answer.passages if each.document_id in closed.documents}
    names |= {name for n, name in closed.sources.items() if any(first <= n <= last for first, last in trace.searched)}
    cited = {citation.document_id for citation in answer.citations if citation.document_id in closed.documents}
    if cited and cited <= closed.binned:
        return _withheld(answer, say("library.answer_in_bin", known(trace.language)))
    if not names and not cited:
        return answer
    if cited or any(name in answer.answer for name in names) or (answer.acts and not answer.citations):
        return _withheld(answer, say("access.answer_withheld", known(trace.language)))
    rest = without_passages(answer, Erased(closed.documents))
    notices = [each for each in rest.notices if not any(name in each.message for name in names)]
    notices.append(Notice(code="access_withdrawn", message=say("access.partly_withheld", known(trace.language))))
    trace = rest.trace.model_copy(update={"searched": []})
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
