"""Looks provisions up in the reference graph, and answers from them."""

from dataclasses import replace
from functools import partial

from rag_core.answering.drafts import Draft, Line
from rag_core.answering.legal import cases, provisions
from rag_core.answering.legal.provisions import Section
from rag_core.answering.legal.wording import say
from rag_core.answering.nodes.falling_back import without_graph
from rag_core.answering.quoting.composing import compose
from rag_core.answering.state import State, Tools, revisions_in
from rag_core.answering.wording import say as say_generally
from rag_core.errors import StorageError
from rag_core.retrieval import graph_lookup
from rag_core.retrieval.asked_references import Asked, Reference
from rag_core.retrieval.counterparts import counterpart
from rag_core.retrieval.graph_lookup import Lookup
from rag_core.schemas import Notice

_LEAST_ROOM = 350
_MENTIONS_SHOWN = 3
_OWN_QUESTION = 4
"""With this many words of subject, it asks more than what the provision says."""


def look_up_graph(state: State, tools: Tools) -> State:
    asked, intent, language = state["plan"].references, state["plan"].intent, state["language"]
    if not (asked and asked.references):
        return {}
    look_up = partial(
        graph_lookup.look_up,
        state["graph"],
        scope=set(revisions_in(state)),
        wants_citing=intent.wants_citing,
    )
    try:
        lookup = look_up(asked.references)
        others, notices = _counterparts(lookup, asked, state, tools) if intent.wants_counterpart else ([], [])
        lookup = look_up([*others, *asked.references]) if others else lookup
    except StorageError as error:
        return without_graph(error, state)
    if len(asked.references) > graph_lookup.MOST_REFERENCES:
        notices.append(
            Notice(code="list_cut_short", message=say("too_many", language, count=graph_lookup.MOST_REFERENCES))
        )
    if not lookup.revisions:
        notices.append(
            Notice(
                code="graph_fallback",
                message=say("fallback", language, references="; ".join(map(str, asked.references))),
            )
        )
    return {"lookup": lookup, "notices": notices}


def _counterparts(lookup: Lookup, asked: Asked, state: State, tools: Tools) -> tuple[list[Reference], list[Notice]]:
    """In each act that is named with no number of its own."""
    numbered = {entry.target.act for entry in lookup.entries}
    acts = [
        act for name in asked.named for act in name.acts if act not in numbered and act.revision in revisions_in(state)
    ]
    found = [(entry, act, counterpart(tools.library, entry, act)) for entry in lookup.found for act in acts]
    messages = (
        say(
            "counterpart" if other else "no_counterpart",
            state["language"],
            other=other,
            act=act.title,
            provision=entry.target,
        )
        for entry, act, other in found
    )
    return [other for *_, other in found if other], [
        Notice(code="counterpart", message=message) for message in messages
    ]


def list_cases(state: State, tools: Tools) -> Draft:
    catalog, language = tools.library.store.catalog, state["language"]
    sections = [cases.listing(entry, state["scope"], catalog, language) for entry in state["lookup"].entries]
    missing = [
        provisions.absence(entry, state["graph"], language)
        for entry in state["lookup"].entries
        if entry.is_missing and not entry.citing
    ]
    return _draft([Section(missing), *sections], state)


def quote_provisions(state: State, tools: Tools) -> Draft:
    lookup, language, asked, intent = state["lookup"], state["language"], state["plan"].references, state["plan"].intent
    assert asked is not None
    subject, found = intent.subject, lookup.found
    sections = [Section(absences(state))]
    if len({entry.target.act for entry in found}) > 1 and not any(each.act_name for each in asked.references):
        sections.append(Section([Line(say("in_several", language))]))
    asks_more = intent.is_about_cases or len(subject) >= _OWN_QUESTION or (subject and not found)
    from_cases = _from_cases(state, tools) if asks_more else None
    room = _LEAST_ROOM if from_cases else max(_LEAST_ROOM, provisions.ROOM // max(1, len(found)))
    for entry in found:
        focus = provisions.best_unit(entry, asked.rest, tools.reranker) if subject else None
        sections.append(provisions.quoted(entry, room, language, focus))
    if len(found) == 1 and lookup.followed and not from_cases:
        sections.append(Section([Line(say("refers_to", language, provision=found[0].target.label))]))
        sections += [
            Section(provisions.quoted(other, _LEAST_ROOM // 2, language).lines) for _, other in lookup.followed
        ]
    if from_cases:
        sections.insert(1 if intent.is_about_cases else len(sections), from_cases)
    for entry in (
        entry for entry in lookup.entries if not entry.is_missing and cases.citing_documents(entry, state["scope"])
    ):
        most = 0 if entry.provision or from_cases else _MENTIONS_SHOWN
        sections.append(
            Section(cases.listing(entry, state["scope"], tools.library.store.catalog, language, most).lines)
        )
    return _draft(sections, state)


def absences(state: State) -> list[Line]:
    return [
        provisions.absence(entry, state["graph"], state["language"])
        for entry in state["lookup"].entries
        if not entry.provision
    ]


def _from_cases(state: State, tools: Tools) -> Section | None:
    if any(entry.is_missing for entry in state["lookup"].entries) and not state["lookup"].found:
        return None
    verdict = state["verdict"]
    if verdict.certainty == "none" or (verdict.certainty == "unsure" and not state["plan"].intent.is_about_cases):
        return None
    revision = verdict.evidence[0].unit.passage.revision
    evidence = [each for each in verdict.evidence if each.unit.passage.revision == revision]
    draft = compose(replace(verdict, evidence=evidence), state["results"], tools.library.store.catalog)
    name = next(cases.name_of(each) for each in state["scope"] if each.id == revision)
    return Section([Line(name, layout="heading"), *draft.lines], draft.notices)


def _draft(sections: list[Section], state: State) -> Draft:
    lines = [line for section in sections for line in section.lines]
    refused = not any(line.quotes for line in lines)
    opening = [Line(say_generally("refusal", state["language"]))] if refused else []
    return Draft(
        opening + lines, "none" if refused else "sure", [each for section in sections for each in section.notices]
    )
