"""Takes the text of erased or closed documents out of saved answers, their traces, test cases and reviews."""

from collections.abc import Mapping, Set
from typing import NamedTuple

from sqlalchemy import Connection, delete, select, update

from rag_core.messages import known, say
from rag_core.schemas import Answer, Case, Notice, Run, Sentence, Trace
from rag_core.storage.database import Database
from rag_core.storage.jobs import delete_jobs
from rag_core.storage.schema import cases, exchange_sources, exchanges, jobs, passages, review_cells, revisions, runs
from rag_core.text.markdown import as_markdown
from rag_core.text.normalising import letters

_QUOTING_NOTICES = ("rows_sampled", "rows_left_out", "sections_skipped")
_SHORTEST_QUOTE = 8


class Erased(NamedTuple):
    """The passages of some documents. Where only earlier revisions go, the passages of the others are `spared`."""

    documents: Set[str]
    spared: Set[str] = frozenset()

    def has(self, document_id: str | None, passage_id: str | None) -> bool:
        return document_id in self.documents and passage_id not in self.spared


def erase_from_saved_work(database: Database, documents: Set[int]) -> None:
    """Call it once the revisions that go are marked as removed."""
    with database.transaction(write=True) as connection:
        staying = select(revisions.c.id).where(revisions.c.document_id.in_(documents), revisions.c.state != "removed")
        spared = connection.execute(select(passages.c.id, passages.c.text).where(passages.c.revision_id.in_(staying)))
        texts = {f"p{passage}": text for passage, text in spared}
        erased = Erased({f"d{document}" for document in documents}, texts.keys())
        theirs = exchange_sources.c.document_id.in_(documents) & exchange_sources.c.revision_id.not_in(staying)
        quotes = set()
        for exchange in connection.scalars(select(exchange_sources.c.exchange_id).where(theirs).distinct()).all():
            quotes |= _erase_from_exchange(connection, exchange, erased)
        connection.execute(delete(exchange_sources).where(theirs))
        _erase_from_cases(connection, erased, quotes, letters("".join(texts.values())))
        gone = documents - set(connection.scalars(staying.with_only_columns(revisions.c.document_id)))
        connection.execute(delete(review_cells).where(review_cells.c.document_id.in_(gone)))
        delete_jobs(connection, jobs.c.document_id.in_(gone))
        _erase_from_cells(connection, documents - gone, erased)


def without_quotes(answer: Answer, erased: Erased) -> Answer:
    """Of an answer that drew on erased text, only the sentences stay that cite other text alone."""
    lost = {citation.n for citation in answer.citations if erased.has(citation.document_id, citation.passage_id)}
    gone = {passage.passage_id for passage in answer.passages if erased.has(passage.document_id, passage.passage_id)}
    was_in_a_prompt = any(not gone.isdisjoint(call.sources.values()) for call in answer.trace.model_calls)
    has_uncited_writing = was_in_a_prompt and any(not sentence.citations for sentence in answer.sentences)
    if not lost and not has_uncited_writing:
        return without_passages(answer, erased)
    language = known(answer.trace.language)
    left = [sentence for sentence in answer.sentences if sentence.citations and lost.isdisjoint(sentence.citations)]
    still_cited = {n for sentence in left for n in sentence.citations}
    why = say("library.partly_erased" if left else "library.answer_erased", language)
    sentences = [Sentence(text=why, support="framing"), *left]
    shortened = {
        "answer": as_markdown(sentences, language),
        "refused": not left,
        "certainty": "unsure" if left else "none",
        "sentences": sentences,
        "citations": [citation for citation in answer.citations if citation.n in still_cited],
        "acts": [],
        "notices": [],
        "computation": None,
        "choices": [],
    }
    return without_passages(answer.model_copy(update=shortened), erased)


def without_passages(answer: Answer, erased: Erased) -> Answer:
    """Whatever in a trace may have been copied from a passage goes too, since it does not say from which."""
    trace = answer.trace
    left = [passage for passage in answer.passages if not erased.has(passage.document_id, passage.passage_id)]
    ids = {passage.passage_id for passage in left}
    searches = [
        search.model_copy(
            update={
                "query": search.query if search.query == trace.question else "",
                "candidates": [candidate for candidate in search.candidates if candidate.passage_id in ids],
            }
        )
        for search in trace.searches
    ]
    emptied = {
        "standalone_question": None,
        "rephrased_question": None,
        "references": None,
        "searches": searches,
        "tool_calls": [call.model_copy(update={"subject": ""}) for call in trace.tool_calls],
        "model_calls": [call.model_copy(update={"reply": ""}) for call in trace.model_calls],
        "checks": [check.model_copy(update={"reason": ""}) for check in trace.checks if check.text in answer.answer],
    }
    notices = [notice for notice in answer.notices if notice.code not in _QUOTING_NOTICES]
    return answer.model_copy(update={"passages": left, "notices": notices, "trace": trace.model_copy(update=emptied)})


def _erase_from_exchange(connection: Connection, exchange: int, erased: Erased) -> set[str]:
    """Gives the sentences that went."""
    this = exchanges.c.id == exchange
    answer = Answer.model_validate_json(connection.execute(select(exchanges.c.answer).where(this)).scalar_one())
    left = without_quotes(answer, erased)
    connection.execute(update(exchanges).where(this).values(answer=left.stored_json(), reply=left.answer))
    return {sentence.text for sentence in answer.sentences if sentence.citations and sentence not in left.sentences}


def _erase_from_cases(connection: Connection, erased: Erased, quotes: set[str], spared_text: str) -> None:
    """A case keeps its question, and any quote that a revision which stays has too."""
    quotes = {quote for quote in quotes if len(quote) >= _SHORTEST_QUOTE}
    for number, content in connection.execute(select(cases.c.id, cases.c.content)).all():
        case = left = Case(**content)
        lost = [
            source
            for source in case.evidence
            if source.document_id in erased.documents and source.text and letters(source.text) not in spared_text
        ]
        if lost:
            evidence = [s.model_copy(update={"text": None, "passage": None}) if s in lost else s for s in case.evidence]
            left = left.model_copy(update={"evidence": evidence, "answers": [], "kept_answer": ""})
        if case.history:
            turns = [t for t in case.history if t.role == "user" or not any(quote in t.content for quote in quotes)]
            left = left.model_copy(update={"history": turns})
        if left != case:
            connection.execute(update(cases).where(cases.c.id == number).values(content=left.model_dump(mode="json")))
    for number, content in connection.execute(select(runs.c.id, runs.c.content)).all():
        run = Run(**content)
        if (emptied := run.without_answers_from(erased.documents)) != run:
            connection.execute(update(runs).where(runs.c.id == number).values(content=emptied.stored()))


def _erase_from_cells(connection: Connection, documents: Set[int], erased: Erased) -> None:
    """For documents that lose only earlier revisions. What a person typed stays, without its quote."""
    for cell in connection.execute(select(review_cells).where(review_cells.c.document_id.in_(documents))).all():
        answer, decision = without_quotes(Answer.model_validate_json(cell.answer), erased), cell.decision
        if decision and decision["passage_id"] and erased.has(f"d{cell.document_id}", decision["passage_id"]):
            typed = decision["answer"] if decision["is_correction"] else ""
            decision = decision | {"answer": typed, "quote": "", "passage_id": None, "page": None}
        this = update(review_cells).filter_by(
            review_id=cell.review_id, document_id=cell.document_id, question=cell.question
        )
        connection.execute(this.values(answer=answer.stored_json(), decision=decision))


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
    names = {passage.source for passage in answer.passages if passage.document_id in closed.documents}
    names |= {name for n, name in closed.sources.items() if any(first <= n <= last for first, last in trace.searched)}
    cited = {citation.document_id for citation in answer.citations if citation.document_id in closed.documents}
    if cited and cited <= closed.binned:
        return _withheld(answer, say("library.answer_in_bin", known(trace.language)))
    if not names and not cited:
        return answer
    if cited or any(name in answer.answer for name in names) or (answer.acts and not answer.citations):
        return _withheld(answer, say("access.answer_withheld", known(trace.language)))
    rest = without_passages(answer, Erased(closed.documents))
    notices = [notice for notice in rest.notices if not any(name in notice.message for name in names)]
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
