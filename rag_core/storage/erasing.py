"""Takes a removed document's text out of saved answers, their traces and the test cases. Answers keep their quotes."""

from collections.abc import Set

from sqlalchemy import delete, select, update

from rag_core.schemas import Answer, Case, Run
from rag_core.storage.database import Database
from rag_core.storage.jobs import delete_jobs
from rag_core.storage.schema import cases, exchange_sources, exchanges, jobs, review_cells, runs


def erase_from_saved_work(database: Database, documents: Set[int]) -> None:
    ids = {f"d{document}" for document in documents}
    theirs = exchange_sources.c.document_id.in_(list(documents))
    with database.transaction(write=True) as connection:
        for exchange in connection.scalars(select(exchange_sources.c.exchange_id).where(theirs).distinct()).all():
            this = exchanges.c.id == exchange
            answer = Answer.model_validate_json(connection.execute(select(exchanges.c.answer).where(this)).scalar_one())
            connection.execute(
                update(exchanges).where(this).values(answer=without_documents(answer, ids).model_dump_json())
            )
        for number, content in connection.execute(select(cases.c.id, cases.c.content)).all():
            case = Case(**content)
            evidence = [
                each.model_copy(update={"text": None, "passage": None}) if each.document_id in ids else each
                for each in case.evidence
            ]
            if evidence != case.evidence:
                content = case.model_copy(update={"evidence": evidence, "kept_answer": ""}).model_dump(mode="json")
                connection.execute(update(cases).where(cases.c.id == number).values(content=content))
        for number, content in connection.execute(select(runs.c.id, runs.c.content)).all():
            if (run := Run(**content)) != (left := run.without_answers_from(ids)):
                connection.execute(update(runs).where(runs.c.id == number).values(content=left.model_dump(mode="json")))
        connection.execute(delete(exchange_sources).where(theirs))
        connection.execute(delete(review_cells).where(review_cells.c.document_id.in_(list(documents))))
        delete_jobs(connection, jobs.c.document_id.in_(list(documents)))


def without_documents(answer: Answer, ids: Set[str]) -> Answer:
    """Whatever in a trace may have been copied from a passage goes, since it does not say from which."""
    trace = answer.trace
    asked = {trace.question, trace.standalone_question}
    left = {passage.passage_id for passage in answer.passages if passage.document_id not in ids}
    searches = [
        each.model_copy(
            update={
                "query": each.query if each.query in asked else "",
                "candidates": [candidate for candidate in each.candidates if candidate.passage_id in left],
            }
        )
        for each in trace.searches
    ]
    emptied = {
        "rephrased_question": None,
        "references": None,
        "searches": searches,
        "model_calls": [call.model_copy(update={"reply": ""}) for call in trace.model_calls],
        "checks": [check.model_copy(update={"reason": ""}) for check in trace.checks if check.text in answer.answer],
    }
    changes = {
        "passages": [passage for passage in answer.passages if passage.passage_id in left],
        "citations": [
            each.model_copy(update={"heading": ""}) if each.document_id in ids else each for each in answer.citations
        ],
        "notices": [
            notice
            for notice in answer.notices
            if notice.code not in ("rows_sampled", "rows_left_out", "sections_skipped")
        ],
        "trace": trace.model_copy(update=emptied),
    }
    return answer.model_copy(update=changes)
