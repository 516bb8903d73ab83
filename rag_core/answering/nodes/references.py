"""The steps that use the reference graph. A library with no acts and no cases never reaches them."""

from dataclasses import replace
from functools import partial

from rag_core.answering.drafts import Draft, Line
from rag_core.answering.legal import cases, intent, provisions
from rag_core.answering.legal.provisions import Section
from rag_core.answering.legal.translated_names import with_translated_names
from rag_core.answering.legal.wording import say
from rag_core.answering.quoting.choosing import choose
from rag_core.answering.quoting.composing import compose
from rag_core.answering.state import State, Tools, revisions_in
from rag_core.answering.summaries.targets import name_terms
from rag_core.answering.wording import say as say_generally
from rag_core.errors import StorageError, cause_of, without_paths
from rag_core.library.graph import Graph
from rag_core.retrieval import asked_references, graph_lookup
from rag_core.retrieval.asked_references import Reference
from rag_core.retrieval.counterparts import counterpart
from rag_core.retrieval.graph_lookup import Lookup
from rag_core.schemas import Notice
from rag_core.text.terms import terms

_LEAST_ROOM = 350
_MENTIONS_SHOWN = 3
_OWN_QUESTION = 4
"""With this many words of subject, it asks more than what the provision says."""


def parse_references(state: State, tools: Tools) -> State:
    standalone = state["standalone"]
    try:
        graph = Graph(tools.library.store, state["visible"])
    except StorageError as error:
        return _without_graph(error, state)
    compares = intent.wants_counterpart(standalone.own_words)
    earlier = "" if standalone.reads_on else standalone.context
    earlier = earlier or "".join([turn.content for turn in state["history"] if turn.role == "user" and compares][-1:])
    asked = asked_references.parse_references(standalone.own_words, graph.acts, earlier, keeps_acts=compares)
    asked, taken = with_translated_names(asked, standalone.own_words, graph.acts, tools.library.embedder)
    if not asked.named and _names_another_document(asked.rest, state):
        asked = replace(asked, references=[])
    notices = [
        Notice(code="act_assumed", message=say("taken_as", state["language"], name=name, act=act))
        for name, act in taken.items()
    ]
    return {"graph": graph, "asked": asked, "notices": notices}


def _names_another_document(rest: str, state: State) -> bool:
    """A manual has a "section 3" too."""
    asked = set(terms(rest))
    return any(not each.kind and (name := name_terms(each)) and name <= asked for each in state["scope"])


def look_up_graph(state: State, tools: Tools) -> State:
    asked, language = state["asked"], state["language"]
    look_up = partial(
        graph_lookup.look_up,
        state["graph"],
        scope=set(revisions_in(state)),
        wants_citing=intent.wants_citing(asked.rest),
    )
    try:
        lookup = look_up(asked.references)
        others, notices = _counterparts(lookup, state, tools) if intent.wants_counterpart(asked.rest) else ([], [])
        lookup = look_up([*others, *asked.references]) if others else lookup
    except StorageError as error:
        return _without_graph(error, state)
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


def _counterparts(lookup: Lookup, state: State, tools: Tools) -> tuple[list[Reference], list[Notice]]:
    """In each act that is named with no number of its own."""
    numbered = {entry.target.act for entry in lookup.entries}
    acts = [
        act
        for name in state["asked"].named
        for act in name.acts
        if act not in numbered and act.revision in revisions_in(state)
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


def _without_graph(error: StorageError, state: State) -> State:
    cause = without_paths(cause_of(error).rstrip("."))
    return {
        "graph_error": cause,
        "notices": [Notice(code="graph_failed", message=say("graph_failed", state["language"], cause=cause))],
    }


def is_settled_by_graph(state: State) -> bool:
    """Otherwise the graph knows nothing of it, and search may find it in a document that has no provisions."""
    lookup = state.get("lookup")
    if lookup is None:
        return False
    is_named = any(reference.act_name for reference in state["asked"].references)
    could_be_elsewhere = any(not each.kind for each in state["scope"]) and not any(
        entry.is_missing and is_named for entry in lookup.entries
    )
    return bool(lookup.revisions) or not (could_be_elsewhere and state["evidence"].is_enough)


def list_cases(state: State, tools: Tools) -> State:
    catalog, language = tools.library.store.catalog, state["language"]
    sections = [cases.listing(entry, state["scope"], catalog, language) for entry in state["lookup"].entries]
    missing = [
        provisions.absence(entry, state["graph"], language)
        for entry in state["lookup"].entries
        if entry.is_missing and not entry.citing
    ]
    return {"draft": _draft([Section(missing), *sections], state)}


def quote_provisions(state: State, tools: Tools) -> State:
    lookup, language, rest = state["lookup"], state["language"], state["asked"].rest
    subject, found = intent.subject_words(rest), lookup.found
    sections = [Section(absences(state))]
    if len({entry.target.act for entry in found}) > 1 and not any(each.act_name for each in state["asked"].references):
        sections.append(Section([Line(say("in_several", language))]))
    from_cases = (
        _from_cases(state, tools)
        if intent.asks_about_cases(rest) or len(subject) >= _OWN_QUESTION or (subject and not found)
        else None
    )
    room = _LEAST_ROOM if from_cases else max(_LEAST_ROOM, provisions.ROOM // max(1, len(found)))
    for entry in found:
        focus = provisions.best_unit(entry, rest, tools.reranker) if subject else None
        sections.append(provisions.quoted(entry, room, language, focus))
    if len(found) == 1 and lookup.followed and not from_cases:
        sections.append(Section([Line(say("refers_to", language, provision=found[0].target.label))]))
        sections += [
            Section(provisions.quoted(other, _LEAST_ROOM // 2, language).lines) for _, other in lookup.followed
        ]
    if from_cases:
        sections.insert(1 if intent.asks_about_cases(rest) else len(sections), from_cases)
    for entry in (
        entry for entry in lookup.entries if not entry.is_missing and cases.citing_documents(entry, state["scope"])
    ):
        most = 0 if entry.provision or from_cases else _MENTIONS_SHOWN
        sections.append(
            Section(cases.listing(entry, state["scope"], tools.library.store.catalog, language, most).lines)
        )
    return {"draft": _draft(sections, state)}


def absences(state: State) -> list[Line]:
    return [
        provisions.absence(entry, state["graph"], state["language"])
        for entry in state["lookup"].entries
        if not entry.provision
    ]


def _from_cases(state: State, tools: Tools) -> Section | None:
    if any(entry.is_missing for entry in state["lookup"].entries) and not state["lookup"].found:
        return None
    results = replace(state["results"], hits=[hit for hit in state["results"].hits if hit.passage.kind != "act"])
    is_good = results.hits and (results.hits[0].logit or -99) >= (
        -4 if intent.asks_about_cases(state["asked"].rest) else 1
    )
    if not is_good or not (choices := choose(results, tools.reranker)):
        return None
    choices = [choice for choice in choices if choice.unit.passage.revision == choices[0].unit.passage.revision]
    draft = compose(choices, results, tools.library.store.catalog)
    name = next(cases.name_of(each) for each in state["scope"] if each.id == choices[0].unit.passage.revision)
    return Section([Line(name, layout="heading"), *draft.lines], draft.notices)


def _draft(sections: list[Section], state: State) -> Draft:
    lines = [line for section in sections for line in section.lines]
    refused = not any(line.quotes for line in lines)
    opening = [Line(say_generally("refusal", state["language"]))] if refused else []
    return Draft(opening + lines, refused, [notice for section in sections for notice in section.notices])
