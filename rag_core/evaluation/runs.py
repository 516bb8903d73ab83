"""Makes test cases, runs them, and holds the figures to thresholds."""

import hashlib
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from difflib import get_close_matches
from typing import Any

from pydantic import BaseModel, model_validator
from pydantic_core import PydanticCustomError

from rag_core.answering.assistant import Assistant
from rag_core.errors import DocumentNotFoundError, InputError
from rag_core.evaluation.verdicts import verdicts
from rag_core.library.library import Library
from rag_core.messages import say
from rag_core.reading.decoding import parse_rows
from rag_core.schemas import Case, CaseResult, Exchange, ExpectedSource, Passage, Run, Scope, Turn
from rag_core.text.normalising import letters

_SLIP = 0.8
_NEED = re.compile(r"\s*(found|attempted|correct|declined|median_seconds|broken)\s*(>=|<=)\s*(\d*\.?\d+)\s*")


def case_from(exchange: Exchange, history: list[Turn], scope: Scope, right_source: Passage | None = None) -> Case:
    """The answer as it stands is right, unless the `right_source` is given."""
    assert exchange.answer is not None
    places = (
        [(right_source, right_source.text)]
        if right_source
        else [(citation, citation.quote) for citation in exchange.answer.citations]
    )
    evidence = [
        ExpectedSource(source=at.source, document_id=at.document_id, page=at.page, text=text) for at, text in places
    ]
    figures = [
        sentence.text for sentence in exchange.answer.sentences if sentence.support == "computed" and not right_source
    ]
    return Case(
        id=str(exchange.exchange_id),
        question=exchange.question,
        history=history,
        answerable=bool(right_source) or not exchange.answer.refused,
        answers=figures[:1] if exchange.answer.sentences[0].support == "computed" else [],
        evidence=evidence,
        scope=scope,
        kept_answer="" if right_source or not evidence else exchange.answer.answer,
    )


class _Row(Case):
    """A line may have fields for other tools. One that is a slip for a field of ours would go untested in silence."""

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
    fields = shape.model_fields.keys()
    for name in sorted(given.keys() - fields) if isinstance(given, dict) else []:
        for meant in get_close_matches(name.lower(), fields - given.keys(), 1, _SLIP):
            raise PydanticCustomError(
                "misspelt", "{cause}", {"cause": say("commands.field_misspelt", name=name, meant=meant)}
            )


def parse_cases(data: bytes, name: str) -> list[Case]:
    rows = enumerate(parse_rows(data, name, _Row), 1)
    return [Case(**row.model_dump() | {"id": row.id or str(n)}) for n, row in rows]


def stamp_of(library: Library) -> str:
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
    results, stamp = [], stamp_of(assistant.library)
    for case in cases:
        results.append(_result(assistant, case))
        if on_progress:
            on_progress(len(results), len(cases))
    return Run(finished=datetime.now(UTC), results=results, stamp=stamp)


def _result(assistant: Assistant, case: Case) -> CaseResult:
    try:
        answer = assistant.ask(case.question, case.history, **case.scope.within())
    except (InputError, DocumentNotFoundError) as error:  # its scope names something that has gone
        return CaseResult(
            id=case.id, question=case.question, verdicts=verdicts(case, None), seconds=0, error=str(error)
        )
    judged = verdicts(case, answer)
    if judged.get("correct") and not case.answers and not _still_stands(case, assistant.library):
        judged["correct"] = False
    return CaseResult(
        id=case.id,
        question=case.question,
        verdicts=judged,
        seconds=answer.seconds,
        answer=answer.answer,
        documents=sorted({passage.document_id for passage in answer.passages}),
    )


def _still_stands(case: Case, library: Library) -> bool:
    """A kept quote must be in its document word for word: "25 days" and "12 days" share all their other words."""
    for source in case.evidence:
        if source.document_id and source.text:
            same = [f"d{document.document}" for document in library.scope() if document.source == source.source]
            texts = ("".join(letters(passage.text) for passage in library.passages(name)) for name in same)
            if not any(letters(source.text) in text for text in texts):
                return False
    return True


def shortfalls(figures: dict[str, float], needs: Iterable[str]) -> list[str]:
    """A need is such as `found>=0.9`. One on a figure that was not measured is not met."""
    missed = []
    for need in needs:
        if not (match := _NEED.fullmatch(need)):
            raise InputError(say("commands.threshold_not_valid", need=need))
        name, sign, bound = match.groups()
        if name not in figures or not {">=": operator.ge, "<=": operator.le}[sign](figures[name], float(bound)):
            key = "commands.need_missed" if name in figures else "commands.need_unmeasured"
            missed.append(say(key, name=name, value=round(figures.get(name, 0), 3), sign=sign, bound=bound))
    return missed
