"""The answers that need no language model: quotes, an entry for each document, or a refusal."""

from dataclasses import replace

from rag_core.answering import across
from rag_core.answering.asking_for import needs_writing
from rag_core.answering.drafts import Draft, Line, own_words
from rag_core.answering.near_misses import is_answered_by_second, scrutinise
from rag_core.answering.nodes.falling_back import usable_writer, without_model
from rag_core.answering.quoting.choosing import choose, completing
from rag_core.answering.quoting.composing import compose
from rag_core.answering.quoting.reading_on import quote_again, read_on
from rag_core.answering.state import State, Tools, revisions_in
from rag_core.answering.wording import say
from rag_core.answering.writing import asides
from rag_core.errors import ChatError
from rag_core.schemas import Notice


def quote(state: State, tools: Tools) -> State:
    standalone, catalog, language = state["standalone"], tools.library.store.catalog, state["language"]
    if standalone.reads_on and standalone.last_cited:
        return {"draft": read_on(standalone, catalog, language)}
    is_task = needs_writing(state["question"])
    notices = [Notice(code="needs_model", message=say("needs_model", language))] if is_task and not tools.writer else []
    if is_task and standalone.last_cited and (again := quote_again(standalone, state["history"])):
        return {"draft": again, "notices": notices}
    results, evidence = state["results"], state["evidence"]
    choices = choose(results, tools.reranker, standalone.already_said) if evidence.is_enough else []
    if not choices:
        return declined(state, tools)
    rephrased = None if state.get("is_widened") else state.get("rephrased")
    asked = replace(standalone, question=rephrased, has_typing_errors=True) if rephrased else standalone
    scrutiny = scrutinise(asked, results, evidence, choices, tools, revisions_in(state))
    update: State = {"evidence": replace(evidence, measures=evidence.measures | scrutiny.measures)}
    second = completing(scrutiny.choices[0], results, state["second_step"]) if "second_step" in state else None
    if second and not is_answered_by_second(results, scrutiny.choices[0].unit, second, tools):
        second = None
    if scrutiny.why_not and not (is_task or second):
        return update | declined(state, tools, scrutiny.why_not)
    if rephrased:
        notices.append(Notice(code="rephrased", message=say("spelling", language, query=rephrased)))
    lead, *others = scrutiny.choices
    if lead.hit.is_loose_rule:
        notices.append(Notice(code="loose_match", message=say("loose_match", language)))
    draft = compose(
        [lead, *(each for each in others if each.unit.text not in standalone.last_answer)], results, catalog, second
    )
    return update | {"draft": draft, "notices": notices + scrutiny.notices}


def go_through(state: State, tools: Tools) -> State:
    """One entry for each document."""
    request = across.request_in(state["question"], state["scope"], tools.library)
    assert request is not None
    return {"draft": across.answer(request, state["language"], tools.library, tools.reranker)}


def declined(state: State, tools: Tools, why: str | None = None) -> State:
    language = state["language"]
    if not state["scope"]:
        words = [say("empty_scope" if state["visible"] else "empty_library", language)]
    elif state["classification"].route.type == "unknown":
        words = [say("what_did_you_mean", language)]
    else:
        words = [why or say("no_evidence", language), say("rephrase", language)]
        words += [say("closest", language)] if state["results"].hits else []
    return _with_general_answer(own_words(say("refusal", language), *words, refused=True), state, tools)


def _with_general_answer(refusal: Draft, state: State, tools: Tools) -> State:
    writer, language = usable_writer(state, tools), state["language"]
    if not (writer and tools.library.settings.general_answers and state["classification"].route.type == "question"):
        return {"draft": refusal}
    try:
        general = asides.general_answer(writer.model, state["standalone"].text, language)
    except ChatError as error:
        return without_model(error, state) | {"draft": refusal}
    extra = [Line(say("general", language), layout="heading"), Line(general, "unsupported")] if general else []
    return {"draft": replace(refusal, lines=refusal.lines + extra)}
