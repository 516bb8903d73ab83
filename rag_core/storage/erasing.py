"""Takes the text of erased or closed documents out of saved answers, their traces, test cases and reviews."""

import re
from collections.abc import Mapping, Set
from typing import NamedTuple

from sqlalchemy import Connection, delete, select, update

from rag_core.messages import known, say
from rag_core.schemas import Answer, Case, Citation, Notice, Passage, Run, SearchTrace, Sentence, Trace
from rag_core.storage.database import Database
from rag_core.storage.jobs import delete_jobs
from rag_core.storage.schema import cases, exchange_sources, exchanges, jobs, passages, review_cells, revisions, runs
from rag_core.text.markdown import as_markdown
from rag_core.text.normalising import letters, numbers
from rag_core.text.particulars import names

_QUOTING_NOTICES = ("rows_sampled", "rows_left_out", "sections_skipped")
_SHORTEST_QUOTE = 8


class Erased(NamedTuple):
    """Identifies the erased passages: all those of `documents`, except those in `spared`.

    Where a document loses only earlier revisions, `spared` has the passages of the revisions that stay.
    """

    documents: Set[str]
    spared: Set[str] = frozenset()

    def has(self, document_id: str | None, passage_id: str | None) -> bool:
        return document_id in self.documents and passage_id not in self.spared

    def touches(self, source: Passage | Citation) -> bool:
        return any(self.has(document, source.passage_id) for document in source.document_ids)


def erase_from_saved_work(database: Database, documents: Set[int]) -> None:
    """Erases these documents' text from all saved work. Call it once the revisions that go are marked as removed."""
    with database.transaction(write=True) as connection:
        staying = select(revisions.c.id).where(revisions.c.document_id.in_(documents), revisions.c.state != "removed")
        spared = connection.execute(select(passages.c.id, passages.c.text).where(passages.c.revision_id.in_(staying)))
        spared_texts = {f"p{passage}": text for passage, text in spared}
        erased = Erased({f"d{document}" for document in documents}, spared_texts.keys())
        is_of_documents = exchange_sources.c.document_id.in_(documents)
        is_erased_source = is_of_documents & exchange_sources.c.revision_id.not_in(staying)
        affected_exchanges = select(exchange_sources.c.exchange_id).where(is_erased_source).distinct()
        quotes = set()
        for exchange in connection.scalars(affected_exchanges).all():
            quotes |= _erase_from_exchange(connection, exchange, erased)
        connection.execute(delete(exchange_sources).where(is_erased_source))
        _erase_from_cases(connection, erased, quotes, letters("".join(spared_texts.values())))
        gone = documents - set(connection.scalars(staying.with_only_columns(revisions.c.document_id)))
        connection.execute(delete(review_cells).where(review_cells.c.document_id.in_(gone)))
        delete_jobs(connection, jobs.c.document_id.in_(gone))
        _erase_from_cells(connection, documents - gone, erased)


def without_quotes(answer: Answer, erased: Erased) -> Answer:
    """Returns the answer without erased text. If it cited any, only sentences that cite other text alone stay.

    If a language model only saw some, the sentences go that cite nothing and may have come from there.
    """
    erased_citations = {citation.n for citation in answer.citations if erased.touches(citation)}
    erased_passages = {passage.passage_id for passage in answer.passages if erased.touches(passage)}
    was_in_a_prompt = not erased.documents.isdisjoint(answer.trace.shown.values()) or any(
        not erased_passages.isdisjoint(call.sources.values()) for call in answer.trace.model_calls
    )
    if was_in_a_prompt:
        erased_citations |= {citation.n for citation in answer.citations if citation.is_calculation}
    if erased_citations:
        cites_others = (sentence for sentence in answer.sentences if erased_citations.isdisjoint(sentence.citations))
        remaining = [sentence for sentence in cites_others if sentence.citations]
    else:
        remaining = list(answer.sentences)
    if was_in_a_prompt:
        remaining = [sentence for sentence in remaining if not _may_be_from_anywhere(sentence, answer.trace.question)]
    if not erased_citations and remaining == answer.sentences:
        return without_passages(answer, erased)
    language = known(answer.trace.language)
    still_cited = {n for sentence in remaining for n in sentence.citations}
    why = say("library.partly_erased" if remaining else "library.answer_erased", language)
    sentences = [Sentence(text=why, support="framing"), *remaining]
    shortened = {
        "answer": as_markdown(sentences, language),
        "refused": not remaining,
        "certainty": "unsure" if remaining else "none",
        "sentences": sentences,
        "citations": [citation for citation in answer.citations if citation.n in still_cited],
        "acts": [],
        "notices": [],
        "computation": None,
        "choices": [],
    }
    return without_passages(answer.model_copy(update=shortened), erased)


def _may_be_from_anywhere(sentence: Sentence, question: str) -> bool:
    """Says whether a model's sentence is tied to no source, and is unconfirmed or has a name or figure of its own."""
    if sentence.citations and sentence.support != "unsupported":
        return False
    particulars = [*names(sentence.text), *numbers(sentence.text), *re.findall(r"\S+\.[a-z]{2,4}\b", sentence.text)]
    return sentence.support != "framing" or any(letters(word) not in letters(question) for word in particulars)


def without_passages(answer: Answer, erased: Erased) -> Answer:
    """Returns the answer without the erased passages.

    Anything in the trace that may have been copied from a passage goes too, since the trace does not say from which.
    """
    trace = answer.trace
    cited = {citation.passage_id for citation in answer.citations}
    remaining = [
        passage
        for passage in answer.passages
        if not erased.touches(passage) and (passage.passage_id in cited or not passage.is_calculation)
    ]
    remaining_ids = {passage.passage_id for passage in remaining}
    searches = [_without_candidates(search, answer, erased, remaining_ids) for search in trace.searches]
    emptied = {
        "standalone_question": None,
        "rephrased_question": None,
        "references": None,
        "searches": searches,
        "tool_calls": [call.model_copy(update={"subject": ""}) for call in trace.tool_calls],
        "model_calls": [call.model_copy(update={"prompt": "", "reply": ""}) for call in trace.model_calls],
        "checks": [check.model_copy(update={"reason": ""}) for check in trace.checks if check.text in answer.answer],
    }
    notices = [notice for notice in answer.notices if notice.code not in _QUOTING_NOTICES]
    return answer.model_copy(
        update={"passages": remaining, "notices": notices, "trace": trace.model_copy(update=emptied)}
    )


def _without_candidates(search: SearchTrace, answer: Answer, erased: Erased, remaining: set[str]) -> SearchTrace:
    """The candidates that stay keep the ranks that they had. An older trace does not say whose each one is."""
    unknown = [other for other in search.candidates if not other.document_id and other.passage_id not in remaining]
    candidates = [
        candidate.model_copy(update={"rank": answer.place_of(candidate.passage_id)[0]})
        for candidate in search.candidates
        if candidate not in unknown and not erased.has(candidate.document_id, candidate.passage_id)
    ]
    query = search.query if search.query == answer.trace.question else ""
    is_incomplete = search.is_incomplete or bool(unknown)
    return search.model_copy(update={"query": query, "candidates": candidates, "is_incomplete": is_incomplete})


def _erase_from_exchange(connection: Connection, exchange: int, erased: Erased) -> set[str]:
    """Rewrites an exchange's saved answer, and returns the sentences with citations that were taken out of it."""
    is_this_exchange = exchanges.c.id == exchange
    stored = connection.execute(select(exchanges.c.answer).where(is_this_exchange)).scalar_one()
    answer = Answer.model_validate_json(stored)
    cleaned = without_quotes(answer, erased)
    connection.execute(
        update(exchanges).where(is_this_exchange).values(answer=cleaned.stored_json(), reply=cleaned.answer)
    )
    return {sentence.text for sentence in answer.sentences if sentence.citations and sentence not in cleaned.sentences}


def _erase_from_cases(connection: Connection, erased: Erased, quotes: set[str], spared_text: str) -> None:
    """Erases quotes from test cases and their runs. A case keeps its question, and any quote in `spared_text`."""
    quotes = {quote for quote in quotes if len(quote) >= _SHORTEST_QUOTE}
    for row_id, content in connection.execute(select(cases.c.id, cases.c.content)).all():
        case = cleaned = Case(**content)
        erased_sources = [
            source
            for source in case.evidence
            if source.document_id in erased.documents and source.text and letters(source.text) not in spared_text
        ]
        if erased_sources:
            evidence = [
                source.model_copy(update={"text": None, "passage": None}) if source in erased_sources else source
                for source in case.evidence
            ]
            cleaned = cleaned.model_copy(
                update={"evidence": evidence, "answers": [], "kept_answer": "", "kept_claim": ""}
            )
        if case.history:
            turns = [
                turn
                for turn in case.history
                if turn.role == "user" or not any(quote in turn.content for quote in quotes)
            ]
            cleaned = cleaned.model_copy(update={"history": turns})
        if cleaned != case:
            connection.execute(
                update(cases).where(cases.c.id == row_id).values(content=cleaned.model_dump(mode="json"))
            )
    for row_id, content in connection.execute(select(runs.c.id, runs.c.content)).all():
        run = Run(**content)
        if (emptied := run.without_answers_from(erased.documents)) != run:
            connection.execute(update(runs).where(runs.c.id == row_id).values(content=emptied.stored()))


def _erase_from_cells(connection: Connection, documents: Set[int], erased: Erased) -> None:
    """Cleans the review cells of documents that lose only earlier revisions.

    A correction that a person typed stays, without its quote.
    """
    for cell in connection.execute(select(review_cells).where(review_cells.c.document_id.in_(documents))).all():
        answer = without_quotes(Answer.model_validate_json(cell.answer), erased)
        decision = cell.decision
        if decision and decision["passage_id"] and erased.has(f"d{cell.document_id}", decision["passage_id"]):
            typed = decision["answer"] if decision["is_correction"] else ""
            decision = decision | {"answer": typed, "quote": "", "passage_id": None, "page": None}
        update_cell = update(review_cells).filter_by(
            review_id=cell.review_id, document_id=cell.document_id, question=cell.question
        )
        connection.execute(update_cell.values(answer=answer.stored_json(), decision=decision))


class Closed(NamedTuple):
    """The documents that a person may not read."""

    documents: Set[str]
    """The ids of the closed documents."""
    sources: Mapping[int, str]
    """The names of the closed documents, by the id of each one's live revision."""
    binned: Set[str] = frozenset()
    """The ids of the documents that are closed only because they are in the bin."""


def as_open(answer: Answer, closed: Closed) -> Answer:
    """Returns a saved answer as a person may see it, given the documents that are closed to them.

    An answer consists of its quotes, so one that cites or names a closed document is withheld whole.
    """
    trace = answer.trace
    sources = {passage.source for passage in answer.passages if passage.document_id in closed.documents}
    sources |= {
        name
        for revision, name in closed.sources.items()
        if any(first <= revision <= last for first, last in trace.searched)
    }
    shown = closed.documents & set(trace.shown.values())
    cited = closed.documents & {document for citation in answer.citations for document in citation.document_ids}
    if cited and cited <= closed.binned:
        return _withheld(answer, say("library.answer_in_bin", known(trace.language)))
    if not sources and not shown and not cited:
        return answer
    if cited or any(name in answer.answer for name in sources) or (answer.acts and not answer.citations):
        return _withheld(answer, say("access.answer_withheld", known(trace.language)))
    rest = without_quotes(answer, Erased(closed.documents))
    notices = [notice for notice in rest.notices if not any(name in notice.message for name in sources)]
    notices.append(Notice(code="access_withdrawn", message=say("access.partly_withheld", known(trace.language))))
    trace = rest.trace.model_copy(update={"searched": [], "shown": {}})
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
