"""From the workflow's final state to an `Answer`."""

from itertools import groupby

from rag_core.answering.state import State
from rag_core.messages import joined, say
from rag_core.quoting.drafts import Draft, numbered
from rag_core.schemas import Answer, Notice, Passage, ReadingReport, Route, Trace
from rag_core.search.hybrid import TOP
from rag_core.search.law.tracing import acts_of, reference_trace
from rag_core.storage.records import LiveRevision, StoredPassage
from rag_core.text.markdown import as_markdown

_MOST_FILE_NOTICES = 5


def assemble(state: State, seconds: float) -> Answer:
    draft, language = state.draft, state.request.question.language
    assert draft is not None
    sentences, citations = numbered(draft.lines)
    documents = state.evidence.searched if draft.refused else state.corpus.documents
    logged = without_those_on_one_query(state.corpus.log.notices) if draft.checked_by else state.corpus.log.notices
    notices = [*logged, *draft.notices, *file_notices(draft.cited(), documents, of_all=draft.refused)]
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
        checked_by=draft.checked_by,
        trace=_trace(draft, state),
        seconds=seconds,
    )


def without_those_on_one_query(notices: list[Notice]) -> list[Notice]:
    """How one search was read says nothing of an answer that rests on many, and was then checked."""
    return [notice for notice in notices if notice.code not in ("rephrased", "graph_fallback", "act_assumed")]


def _route(draft: Draft, state: State) -> Route:
    route = state.request.question.classification.route
    if route.type == "chitchat" and draft.certainty is not None:
        confidence = round(state.evidence.chance, 3) or route.confidence
        return Route(type="question", confidence=confidence, reason=say("routes.not_small_talk"))
    return route


def _passages(draft: Draft, state: State) -> list[Passage]:
    """Gives the best twenty, and then any other that is cited."""
    cited = [passage.public() for passage in draft.cited()]
    if draft.certainty is None and draft.kind in ("small_talk", "written"):
        return []
    if draft.read:
        read = [passage.public() for passages in draft.read for passage in passages[:TOP]]
        return list(dict.fromkeys([*cited, *read]))[: max(TOP, len(cited))]
    best = [hit.public() for hit in state.evidence.results.top()]
    ids = {passage.passage_id for passage in best}
    return best + [passage for passage in cited if passage.passage_id not in ids]


def file_notices(cited: list[StoredPassage], documents: list[LiveRevision], *, of_all: bool) -> list[Notice]:
    """Says what was not read of the cited documents or, where something was not found, of all: it may be there."""
    cited_pages: dict[int, set[int | None]] = {}
    for passage in cited:
        for revision in passage.origins:
            cited_pages.setdefault(revision, set()).add(passage.page)
    notices = [
        Notice(code=notice.code, message=joined([document.source, notice.message], ": "))
        for document in documents
        if of_all or document.id in cited_pages
        for notice in _warnings(document, None if of_all else cited_pages[document.id])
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
        question=state.text,
        language=question.language,
        searched=as_ranges(sorted(document.id for document in evidence.searched)),
        newest_revision=max(state.corpus.readable, default=0),
        route_probabilities=question.classification.probabilities,
        standalone_question=question.query.text if question.query.context else None,
        rephrased_question=evidence.rephrased,
        shape=draft.kind,
        label=question.label,
        tool_calls=log.tool_calls,
        searches=log.searches,
        evidence=evidence.signals,
        references=references,
        model=state.corpus.settings.llm,
        model_calls=log.model_calls,
        shown=log.shown,
        checks=log.checks,
        steps=log.steps,
    )


def as_ranges(numbers: list[int]) -> list[tuple[int, int]]:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0]))
    return [(run[0], run[-1]) for run in runs]
