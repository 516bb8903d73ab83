"""The answers that cite nothing: small talk, and a refusal."""

from dataclasses import replace

from rag_core.answering.drafts import Draft, Line, own_words
from rag_core.answering.nodes.falling_back import usable_writer, without_model
from rag_core.answering.small_talk import small_talk
from rag_core.answering.state import State, Tools
from rag_core.answering.wording import listed, say
from rag_core.answering.writing import asides
from rag_core.errors import ChatError

_MOST_NAMED = 3


def reply(state: State, tools: Tools) -> State:
    stock, writer = small_talk(state["question"], state["language"]), usable_writer(state, tools)
    try:
        written = asides.small_talk(writer.model, state["question"], state["language"]) if writer else None
    except ChatError as error:
        return without_model(error, state) | {"draft": replace(stock, certainty=None)}
    return {"draft": replace(own_words(written) if written else stock, certainty=None)}


def decline(state: State, tools: Tools) -> State:
    """Says what was searched, and what to try."""
    language = state["language"]
    if not state["scope"]:
        words = [say("empty_scope" if state["visible"] else "empty_library", language)]
    elif state["plan"].classification.route.type == "unknown":
        words = [_searched(state), say("what_did_you_mean", language)]
    else:
        words = [_searched(state), say("rephrase", language)]
        words += [say("widen", language)] if len(state["scope"]) < len(state["visible"]) else []
        words += [say("closest", language)] if state["results"].hits else []
    return _with_general_answer(own_words(say("refusal", language), *words, refused=True), state, tools)


def _searched(state: State) -> str:
    scope, language = state["scope"], state["language"]
    where = listed([each.source for each in scope], language)
    where = where if len(scope) <= _MOST_NAMED else say("documents", language, count=len(scope))
    return say("searched", language, where=where)


def _with_general_answer(refusal: Draft, state: State, tools: Tools) -> State:
    writer, plan = usable_writer(state, tools), state["plan"]
    if not (writer and tools.library.settings.general_answers and plan.classification.route.type == "question"):
        return {"draft": refusal}
    try:
        general = asides.general_answer(writer.model, plan.standalone.text, plan.language)
    except ChatError as error:
        return without_model(error, state) | {"draft": refusal}
    extra = [Line(say("general", plan.language), layout="heading"), Line(general, "unsupported")] if general else []
    return {"draft": replace(refusal, lines=refusal.lines + extra)}
