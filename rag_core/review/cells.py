"""What a cell shows: a person's decision if there is one, and else the answer in short."""

from datetime import UTC, datetime
from typing import NamedTuple

from rag_core.messages import Language, say
from rag_core.schemas import Answer, Citation, Decision, Passage, ReviewRow, Trace

_PASSAGES_KEPT = 8
_TITLE_WORDS = 5
_WRITTEN = ("supported", "inferred")


class Cell(NamedTuple):
    answer: str
    """The answer in a few words. It is empty where the quote must speak for itself."""
    quote: str
    page: int | None
    passage_id: str | None
    status: str
    """The status is sure, unsure, none, waiting, confirmed, corrected, outdated or reworded."""
    decision: Decision | None = None

    def status_in(self, language: Language) -> str:
        return say(f"reviews.status_{self.status}", language)


def cells_of(row: ReviewRow, language: Language) -> list[Cell]:
    decisions = row.decisions or [None] * len(row.cells)
    return [cell_of(answer, decision, language) for answer, decision in zip(row.cells, decisions, strict=True)]


def cell_of(answer: Answer | None, decision: Decision | None, language: Language) -> Cell:
    if decision:
        return Cell(decision.answer, decision.quote, decision.page, decision.passage_id, _status(decision), decision)
    if answer is None:
        return Cell("", "", None, None, "waiting")
    if answer.refused or not answer.citations:
        return Cell(say("reviews.none", language), "", None, None, "none")
    gist = next((sentence.around_emphasis()[1] for sentence in answer.sentences if sentence.emphasis), "")
    written = " ".join(sentence.text for sentence in answer.sentences if sentence.support in _WRITTEN)
    computed = next((sentence.text for sentence in answer.sentences if sentence.support == "computed"), "")
    cited = lead_citation(answer)
    return Cell(written or gist or computed, cited.quote, cited.page, cited.passage_id, answer.certainty or "none")


def _status(decision: Decision) -> str:
    if decision.is_outdated:
        return "outdated"
    if decision.asked_as:
        return "reworded"
    return "corrected" if decision.is_correction else "confirmed"


def lead_citation(answer: Answer) -> Citation:
    """Returns the first citation that is longer than a clause's title, or else the first of all."""
    return next(
        (citation for citation in answer.citations if len(citation.quote.split()) > _TITLE_WORDS), answer.citations[0]
    )


def confirmation(cell: Cell, by: str) -> Decision:
    """Returns a decision that confirms what the cell shows. A confirmed correction is still a correction."""
    return Decision(
        by=by,
        at=datetime.now(UTC),
        is_correction=bool(cell.decision and cell.decision.is_correction),
        answer=cell.answer,
        quote=cell.quote,
        passage_id=cell.passage_id,
        page=cell.page,
    )


def correction(answer: str, passage: Passage | None, by: str, quote: str = "") -> Decision:
    """Returns a decision that corrects a cell. With no passage, it says that the document has nothing on it."""
    place = {"quote": quote or passage.text, "passage_id": passage.passage_id, "page": passage.page} if passage else {}
    return Decision.model_validate(
        {"by": by, "at": datetime.now(UTC), "is_correction": True, "answer": answer, **place}
    )


def slimmed(answer: Answer) -> Answer:
    """Drops most of an answer's trace and passages, since a review stores hundreds and nobody inspects them."""
    cited = {citation.passage_id for citation in answer.citations}
    passages = [
        passage for n, passage in enumerate(answer.passages) if n < _PASSAGES_KEPT or passage.passage_id in cited
    ]
    trace = Trace(question=answer.trace.question, language=answer.trace.language)
    return answer.model_copy(update={"passages": passages, "trace": trace})
