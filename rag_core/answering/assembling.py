"""From the workflow's final state to an `Answer`."""

from dataclasses import replace
from itertools import groupby

from rag_core.answering.state import State, revisions_in
from rag_core.drafting.drafts import numbered
from rag_core.legal.graph_trace import acts_of, reference_trace
from rag_core.messages import joined, say, translated
from rag_core.retrieval.searching import TOP
from rag_core.retrieval.second_hop import merged
from rag_core.schemas import Answer, Notice, Passage, ReadingReport, Route, Trace
from rag_core.storage.catalog import LiveRevision
from rag_core.tables.sheet_answers import sample_notices
from rag_core.text.markdown import as_markdown

_MOST_FILE_NOTICES = 5


def assemble(state: State, seconds: float, model: str | None) -> Answer:
    draft = state["draft"]
    sentences, citations = numbered(draft.lines)
    return Answer(
        answer=as_markdown(sentences, state["language"]),
        refused=draft.refused,
        certainty=draft.certainty,
        route=_route(state),
        sentences=sentences,
        citations=citations,
        passages=_passages(state),
        acts=acts_of(state["plan"].inquiry, state.get("lookup"), draft.cited()),
        notices=_notices(state),
        computation=draft.computation,
        choices=draft.choices,
        surveyed=draft.surveyed,
        trace=_trace(state, model),
        seconds=seconds,
    )


def _route(state: State) -> Route:
    route = state["plan"].classification.route
    if route.type == "chitchat" and state["draft"].certainty is not None:
        confidence = round(state["verdict"].chance, 3) if "verdict" in state else route.confidence
        return Route(type="question", confidence=confidence, reason=say("routes.not_small_talk"))
    return route


def _passages(state: State) -> list[Passage]:
    cited = [passage.public() for passage in state["draft"].cited()]
    if "results" in state and _route(state).type != "chitchat":
        results, given = state["results"], state["agent"].sources.values() if "agent" in state else ()
        for later in state.get("found_later", []):
            results = merged(results, replace(later, hits=[hit for hit in later.hits if hit.passage in given]))
        listed = [hit.public() for hit in results.top()]
    else:
        read = [passage for reading in state.get("readings", []) for passage in reading.passages]
        others = [passage.public() for passage in read[:TOP]]
        listed = [*cited, *(passage for passage in others if passage not in cited)][: max(TOP, len(cited))]
    ids = {passage.passage_id for passage in listed}
    return listed + [passage for passage in cited if passage.passage_id not in ids]


def _notices(state: State) -> list[Notice]:
    """All in the question's language, though search, the checks and the readers make theirs in English."""
    draft, language = state["draft"], state["language"]
    found = [*state["notices"], *draft.notices]
    if "tables" in state and state["tables"] is not draft:
        found += sample_notices(state["scope"], draft.cited(), language)
    found += _file_notices(state)
    return [Notice(code=each.code, message=translated(each.message, language)) for each in dict.fromkeys(found)]


def _file_notices(state: State) -> list[Notice]:
    """What was not read of the cited documents or, for a refusal, of any in scope: the answer may be there."""
    cited: dict[int, set[int | None]] = {}
    for passage in state["draft"].cited():
        cited.setdefault(passage.revision, set()).add(passage.page)
    found = [
        Notice(code=notice.code, message=joined([revision.source, notice.message], ": "))
        for revision in state["scope"]
        if revision.id in cited or state["draft"].refused
        for notice in _warnings(revision, None if state["draft"].refused else cited[revision.id])
    ]
    if len(found) <= _MOST_FILE_NOTICES:
        return found
    message = say("answers.more_warnings", count=len(found) - _MOST_FILE_NOTICES)
    return [*found[:_MOST_FILE_NOTICES], Notice(code="pages_unread", message=message)]


def _warnings(revision: LiveRevision, pages: set[int | None] | None) -> list[Notice]:
    doubts = ReadingReport(**revision.report).warnings(pages) if revision.report and "doubts" in revision.report else []
    return [*(Notice(**notice) for notice in revision.notices), *doubts]


def _as_ranges(numbers: list[int]) -> list[tuple[int, int]]:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0]))
    return [(run[0], run[-1]) for run in runs]


def _trace(state: State, model: str | None) -> Trace:
    plan = state["plan"]
    standalone, is_joined = plan.standalone, plan.standalone.context and "results" in state
    references = reference_trace(
        plan.inquiry,
        state.get("lookup"),
        state["draft"].cited(),
        state["results"].hits[:TOP] if "results" in state else [],
        graph_error=state.get("graph_error"),
        vector_error=next((notice.message for notice in state["notices"] if notice.code == "vector_failed"), None),
    )
    return Trace(
        question=state["question"],
        language=state["language"],
        searched=_as_ranges(sorted(revisions_in(state))),
        newest_revision=max(state["visible"], default=0),
        route_probabilities=plan.classification.probabilities,
        standalone_question=standalone.text if is_joined or standalone.is_rewritten else None,
        rephrased_question=state.get("rephrased"),
        shape=plan.shape,
        searches=state["searches"],
        evidence=state["verdict"].signals if "verdict" in state else {},
        references=references,
        model=model,
        model_calls=state["model_calls"],
        checks=state["checks"],
        steps=state["steps"],
    )
