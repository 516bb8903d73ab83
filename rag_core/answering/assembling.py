"""From the workflow's final state to an `Answer`."""

from dataclasses import replace
from itertools import groupby

from rag_core.answering.state import State
from rag_core.messages import joined, say
from rag_core.quoting.drafts import Draft, numbered
from rag_core.schemas import Answer, Notice, Passage, ReadingReport, Route, Trace
from rag_core.search.hybrid import TOP
from rag_core.search.law.tracing import acts_of, reference_trace
from rag_core.search.second_hop import merged
from rag_core.storage.records import LiveRevision
from rag_core.text.markdown import as_markdown

_MOST_FILE_NOTICES = 5


def assemble(state: State, seconds: float) -> Answer:
    draft, language = state.draft, state.request.question.language
    assert draft is not None
    sentences, citations = numbered(draft.lines)
    notices = [*state.corpus.log.notices, *draft.notices, *_file_notices(draft, state)]
    return Answer(
        answer=as_markdown(sentences, language),
        refused=draft.refused,
        certainty=draft.certainty,
        route=_route(draft, state),
        sentences=sentences,
        citations=citations,
        passages=_passages(draft, state),
        acts=acts_of(state.evidence.inquiry, state.evidence.lookup, draft.cited()),
        notices=list(dict.fromkeys(notice.in_language(language) for notice in notices)),
        computation=draft.computation,
        choices=draft.choices,
        surveyed=draft.surveyed,
        trace=_trace(draft, state),
        seconds=seconds,
    )


def _route(draft: Draft, state: State) -> Route:
    route = state.request.question.classification.route
    if route.type == "chitchat" and draft.certainty is not None:
        confidence = round(state.evidence.chance, 3) or route.confidence
        return Route(type="question", confidence=confidence, reason=say("routes.not_small_talk"))
    return route


def _passages(draft: Draft, state: State) -> list[Passage]:
    """Gives the best twenty, and then any other that is cited."""
    cited = [passage.public() for passage in draft.cited()]
    if draft.kind == "small_talk":
        return []
    if draft.read:
        read = [passage.public() for passages in draft.read for passage in passages[:TOP]]
        return list(dict.fromkeys([*cited, *read]))[: max(TOP, len(cited))]
    results, given = state.evidence.results, state.agent.sources.values()
    for later in state.agent.found:
        results = merged(results, replace(later, hits=[hit for hit in later.hits if hit.passage in given]))
    best = [hit.public() for hit in results.top()]
    ids = {passage.passage_id for passage in best}
    return best + [passage for passage in cited if passage.passage_id not in ids]


def _file_notices(draft: Draft, state: State) -> list[Notice]:
    """Says what was not read of the cited documents or, for a refusal, of any searched: the answer may be there."""
    cited_pages: dict[int, set[int | None]] = {}
    for passage in draft.cited():
        cited_pages.setdefault(passage.revision, set()).add(passage.page)
    notices = [
        Notice(code=notice.code, message=joined([document.source, notice.message], ": "))
        for document in (state.evidence.searched if draft.refused else state.corpus.documents)
        if draft.refused or document.id in cited_pages
        for notice in _warnings(document, None if draft.refused else cited_pages[document.id])
    ]
    if len(notices) <= _MOST_FILE_NOTICES:
        return notices
    message = say("answers.more_warnings", count=len(notices) - _MOST_FILE_NOTICES)
    return [*notices[:_MOST_FILE_NOTICES], Notice(code="pages_unread", message=message)]


def _warnings(document: LiveRevision, pages: set[int | None] | None) -> list[Notice]:
    notices = [Notice(**stored) for stored in document.notices]
    if document.report and "doubts" in document.report:
        notices += ReadingReport(**document.report).warnings(pages)
    return notices


def _trace(draft: Draft, state: State) -> Trace:
    question, evidence, log = state.request.question, state.evidence, state.corpus.log
    messages = {notice.code: notice.message for notice in log.notices}
    references = reference_trace(
        evidence.inquiry,
        evidence.lookup,
        draft.cited(),
        evidence.results.hits[:TOP],
        graph_error=messages.get("graph_failed"),
        vector_error=messages.get("vector_failed"),
    )
    return Trace(
        question=question.text,
        language=question.language,
        searched=_as_ranges(sorted(document.id for document in evidence.searched)),
        newest_revision=max(state.corpus.readable, default=0),
        route_probabilities=question.classification.probabilities,
        standalone_question=question.query.text if question.query.context or question.is_rewritten else None,
        rephrased_question=evidence.rephrased,
        shape=draft.kind,
        label=question.label,
        tool_calls=log.tool_calls,
        searches=log.searches,
        evidence=evidence.signals,
        references=references,
        model=state.corpus.settings.llm,
        model_calls=log.model_calls,
        checks=log.checks,
        steps=log.steps,
    )


def _as_ranges(numbers: list[int]) -> list[tuple[int, int]]:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0]))
    return [(run[0], run[-1]) for run in runs]
