"""Makes test cases, runs them, and checks the figures against thresholds."""

import hashlib
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from difflib import get_close_matches
from typing import Any

from pydantic import BaseModel, model_validator

from rag_core.answering.assistant import Assistant
from rag_core.errors import DocumentNotFoundError, InputError
from rag_core.evaluation.objections import claim_of, objection_to
from rag_core.evaluation.verdicts import verdicts
from rag_core.library.library import Library
from rag_core.messages import say
from rag_core.reading.decoding import parse_rows
from rag_core.schemas import Case, CaseResult, Exchange, ExpectedSource, Passage, Run, Scope, Turn

_TYPO_SIMILARITY = 0.8
_NEED = re.compile(r"\s*(found|attempted|correct|declined|median_seconds|broken)\s*(>=|<=)\s*(\d*\.?\d+)\s*")


def case_from(
    exchange: Exchange,
    history: list[Turn],
    scope: Scope,
    right_source: Passage | None = None,
    *,
    is_wrong: bool = False,
) -> Case:
    """Makes a test case from an exchange. Its answer is taken to be right, unless `right_source` corrects it.

    One that `is_wrong`, with no right source, should have been declined.
    """
    answer = exchange.answer
    assert answer is not None
    if is_wrong and not right_source:
        return Case(
            id=str(exchange.exchange_id),
            question=exchange.question,
            history=history,
            scope=scope,
            answerable=False,
            is_correction=True,
        )
    places = (
        [(right_source, right_source.text)]
        if right_source
        else [(citation, citation.quote) for citation in answer.citations if not citation.is_result]
    )
    evidence = [
        ExpectedSource(source=place.source, document_id=place.document_id, page=place.page, text=text)
        for place, text in places
    ]
    lead = answer.sentences[0]
    return Case(
        id=str(exchange.exchange_id),
        question=exchange.question,
        history=history,
        answerable=bool(right_source) or not answer.refused,
        answers=[lead.text] if lead.support == "computed" and not right_source else [],
        evidence=evidence,
        scope=scope,
        kept_answer="" if right_source or not evidence else answer.answer,
        kept_claim="" if right_source or not evidence else claim_of(answer),
        is_correction=bool(right_source),
    )


class _Row(Case):
    """One line of a file of cases.

    It may have fields meant for other programs. A misspelling of one of ours is an error, since it would otherwise be
    ignored and go untested.
    """

    @model_validator(mode="before")
    @classmethod
    def _spelt_right(cls, row: Any) -> Any:
        if isinstance(row, dict):
            sources = row["evidence"] if isinstance(row.get("evidence"), list) else []
            _check_spelling(row, Case)
            _check_spelling(row.get("scope"), Scope)
            for source in sources:
                _check_spelling(source, ExpectedSource)
        return row


def _check_spelling(given: Any, shape: type[BaseModel]) -> None:
    if not isinstance(given, dict):
        return
    fields = shape.model_fields.keys()
    for name in sorted(given.keys() - fields):
        if matches := get_close_matches(name.lower(), fields - given.keys(), 1, _TYPO_SIMILARITY):
            raise ValueError(say("commands.field_misspelt", name=name, meant=matches[0]))


def parse_cases(data: bytes, name: str) -> list[Case]:
    rows = enumerate(parse_rows(data, name, _Row), 1)
    return [Case(**row.model_dump() | {"id": row.id or str(n)}) for n, row in rows]


def stamp_of(library: Library) -> str:
    """Hashes the documents' details and the language model's name, to show whether they have changed since a run."""
    described = [
        (document.id, document.collection, document.document_class, document.author, document.year)
        for document in library.scope()
    ]
    return hashlib.sha256(repr((described, library.settings.llm)).encode()).hexdigest()[:16]


def evaluate(
    assistant: Assistant, cases: Sequence[Case], on_progress: Callable[[int, int], object] | None = None
) -> Run:
    if not cases:
        raise InputError(say("commands.no_cases"))
    assistant.warm_up()
    stamp = stamp_of(assistant.library)
    results = []
    for case in cases:
        results.append(_result(assistant, case))
        if on_progress:
            on_progress(len(results), len(cases))
    return Run(finished=datetime.now(UTC), results=results, stamp=stamp)


def _result(assistant: Assistant, case: Case) -> CaseResult:
    try:
        answer = assistant.ask(case.question, case.history, **case.scope.within())
    except (InputError, DocumentNotFoundError) as error:  # The case's scope names something that has been removed.
        return CaseResult(
            id=case.id, question=case.question, verdicts=verdicts(case, None), seconds=0, error=str(error)
        )
    judged = verdicts(case, answer)
    objection = objection_to(answer, case, assistant.library) if judged.get("correct") else None
    return CaseResult(
        id=case.id,
        question=case.question,
        verdicts=judged | {"correct": False} if objection else judged,
        seconds=answer.seconds,
        error=objection,
        model_failed=any(notice.code == "model_failed" for notice in answer.notices),
        answer=answer.answer,
        documents=sorted({passage.document_id for passage in answer.passages}),
    )


def shortfalls(figures: dict[str, float], needs: Iterable[str]) -> list[str]:
    """Describes each threshold, such as `found>=0.9`, that is missed or whose figure was not measured."""
    missed = []
    for need in needs:
        if not (match := _NEED.fullmatch(need)):
            raise InputError(say("commands.threshold_not_valid", need=need))
        name, sign, bound = match.groups()
        meets = operator.ge if sign == ">=" else operator.le
        if name not in figures or not meets(figures[name], float(bound)):
            key = "commands.need_missed" if name in figures else "commands.need_unmeasured"
            missed.append(say(key, name=name, value=round(figures.get(name, 0), 3), sign=sign, bound=bound))
    return missed
