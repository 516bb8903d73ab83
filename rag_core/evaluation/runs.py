"""Makes test cases, runs them, and holds the figures to thresholds."""

import operator
import re
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime

from rag_core.answering.assistant import Assistant
from rag_core.errors import DocumentNotFoundError, InputError
from rag_core.evaluation.verdicts import verdicts
from rag_core.messages import say
from rag_core.reading.json_lines import parse_rows
from rag_core.schemas import Case, CaseResult, Exchange, Passage, Run, Scope, Source, Turn

_NEED = re.compile(r"\s*(found|attempted|correct|declined|median_seconds|broken)\s*(>=|<=)\s*(\d*\.?\d+)\s*")


def case_from(exchange: Exchange, history: list[Turn], scope: Scope, right_source: Passage | None = None) -> Case:
    """The answer as it stands is right, unless the `right_source` is given."""
    assert exchange.answer is not None
    places = (
        [(right_source, right_source.text)]
        if right_source
        else [(each, each.quote) for each in exchange.answer.citations]
    )
    evidence = [Source(source=at.source, document_id=at.document_id, page=at.page, text=text) for at, text in places]
    figures = [each.text for each in exchange.answer.sentences if each.support == "computed" and not right_source]
    return Case(
        id=str(exchange.exchange_id),
        question=exchange.question,
        history=history,
        answerable=bool(right_source) or not exchange.answer.refused,
        answers=figures[:1] if exchange.answer.sentences[0].support == "computed" else [],
        evidence=evidence,
        scope=scope,
    )


def parse_cases(data: bytes, name: str) -> list[Case]:
    return [case.model_copy(update={"id": case.id or str(n)}) for n, case in enumerate(parse_rows(data, name, Case), 1)]


def evaluate(
    assistant: Assistant, cases: Sequence[Case], on_progress: Callable[[int, int], object] | None = None
) -> Run:
    if not cases:
        raise InputError(say("commands.no_cases"))
    assistant.warm_up()
    results = []
    for case in cases:
        results.append(_result(assistant, case))
        if on_progress:
            on_progress(len(results), len(cases))
    return Run(finished=datetime.now(UTC), results=results)


def _result(assistant: Assistant, case: Case) -> CaseResult:
    try:
        answer = assistant.ask(case.question, case.history, **case.scope.within())
    except (InputError, DocumentNotFoundError) as error:  # its scope names something that has gone
        return CaseResult(
            id=case.id, question=case.question, verdicts=verdicts(case, None), seconds=0, error=str(error)
        )
    return CaseResult(id=case.id, question=case.question, verdicts=verdicts(case, answer), seconds=answer.seconds)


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
