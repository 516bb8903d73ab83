"""Before any search: what kind of input it is, and what a follow-up refers to."""

from dataclasses import replace

from rag_core.answering import follow_ups, routing
from rag_core.answering.drafts import own_words
from rag_core.answering.nodes.falling_back import usable_writer, without_model
from rag_core.answering.small_talk import small_talk
from rag_core.answering.state import State, Tools, revisions_in
from rag_core.answering.writing import asides
from rag_core.errors import ChatError
from rag_core.schemas import Route

_UNSURE = 0.6


def classify(state: State, tools: Tools) -> State:
    local, writer = routing.classify(state["question"]), usable_writer(state, tools)
    if writer is None or local.route.confidence >= _UNSURE:
        return {"classification": local}
    try:
        label = asides.classify(writer.model, state["question"])
    except ChatError as error:
        return without_model(error, state) | {"classification": local}
    if label is None:
        return {"classification": local}
    route = Route(type=label, confidence=_UNSURE, reason="The language model chose, since the classifier was unsure.")
    return {"classification": local._replace(route=route)}


def reply(state: State, tools: Tools) -> State:
    stock, writer = small_talk(state["question"], state["language"]), usable_writer(state, tools)
    try:
        written = asides.small_talk(writer.model, state["question"], state["language"]) if writer else None
    except ChatError as error:
        return without_model(error, state) | {"draft": stock}
    return {"draft": own_words(written) if written else stock}


def make_standalone(state: State, tools: Tools) -> State:
    local = follow_ups.make_standalone(state["question"], state["history"], tools.library, revisions_in(state))
    writer = usable_writer(state, tools)
    if writer is None or not local.context or local.reads_on:
        return {"standalone": local}
    try:
        rewritten = asides.standalone(writer.model, local.question, state["history"])
    except ChatError as error:
        return without_model(error, state) | {"standalone": local}
    return {"standalone": replace(local, question=rewritten, context="", is_rewritten=True) if rewritten else local}
