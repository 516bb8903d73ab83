"""From the workflow's final state to an `Answer`."""

from rag_core.answering.drafts import as_markdown, numbered
from rag_core.answering.state import State
from rag_core.retrieval.searching import TOP
from rag_core.schemas import Answer, Notice, Passage, Trace

_MOST_FILE_NOTICES = 5


def assemble(state: State, seconds: float) -> Answer:
    draft = state["draft"]
    sentences, citations = numbered(draft.lines)
    return Answer(
        answer=as_markdown(sentences),
        refused=draft.refused,
        route=state["classification"].route,
        sentences=sentences,
        citations=citations,
        passages=_passages(state),
        notices=list(dict.fromkeys([*state["notices"], *draft.notices, *_file_notices(state)])),
        trace=_trace(state),
        seconds=seconds,
    )


def _passages(state: State) -> list[Passage]:
    cited = [passage.public() for passage in state["draft"].cited()]
    if "results" in state and state["classification"].route.type != "chitchat":
        listed = [hit.public() for hit in state["results"].top()]
    else:
        others = [passage.public() for passage in state.get("passages_read", [])[:TOP]]
        listed = [*cited, *(passage for passage in others if passage not in cited)][: max(TOP, len(cited))]
    ids = {passage.passage_id for passage in listed}
    return listed + [passage for passage in cited if passage.passage_id not in ids]


def _file_notices(state: State) -> list[Notice]:
    """What was not read of the cited documents or, for a refusal, of any in scope: the answer may be there."""
    cited = {passage.revision for passage in state["draft"].cited()}
    found = [
        Notice(code=notice["code"], message=f"{revision.source}: {notice['message']}")
        for revision in state["scope"]
        if revision.id in cited or state["draft"].refused
        for notice in revision.notices
    ]
    if len(found) <= _MOST_FILE_NOTICES:
        return found
    message = f"There are {len(found) - _MOST_FILE_NOTICES} more such warnings in the list of documents."
    return [*found[:_MOST_FILE_NOTICES], Notice(code="pages_unread", message=message)]


def _trace(state: State) -> Trace:
    standalone = state.get("standalone")
    return Trace(
        question=state["question"],
        language=state["language"],
        route_probabilities=state["classification"].probabilities,
        standalone_question=standalone.text if standalone and standalone.context else None,
        rephrased_question=state.get("rephrased"),
        searches=state["searches"],
        evidence=state["evidence"].measures if "evidence" in state else {},
        steps=state["steps"],
    )
