"""The workflow's first step."""

from dataclasses import replace

from rag_core.answering.fallbacks import or_the_passages, usable_writer, without_graph, without_model
from rag_core.answering.planning import requests, routing
from rag_core.answering.planning.follow_ups import make_standalone
from rag_core.answering.planning.plan import Plan, Shape
from rag_core.answering.planning.surveys import Listing, Survey, listing_in, survey_in
from rag_core.answering.planning.versions_asked import Pair, pair_asked, versions_asked
from rag_core.answering.state import State, Tools, kinds_in, revisions_in, then
from rag_core.answering.writing import small_tasks
from rag_core.errors import ChatError, StorageError
from rag_core.legal.inquiry import read_inquiry
from rag_core.library.reference_graph import Graph
from rag_core.messages import say
from rag_core.references.mentions import find_mentions
from rag_core.retrieval.named_documents import narrowed_by_name
from rag_core.schemas import Route
from rag_core.tables.sheet_answers import answer_from_sheets
from rag_core.text.names import names
from rag_core.text.terms import terms
from rag_core.versions.families import families_in

_UNSURE = 0.6
_SURELY_SMALL_TALK = 0.9
_LONGEST_SMALL_TALK = 9


def classify(state: State, tools: Tools) -> State:
    return then(
        state,
        tools,
        _read,
        _against_sheets,
        _asking_the_model,
        _shaped,
        _with_versions,
        _as_survey,
        _rewritten,
        _with_named_documents,
        _with_inquiry,
    )


def _read(state: State, tools: Tools) -> State:
    question = state["question"]
    subject = requests.without_writing_task(routing.without_pleasantries(question))
    standalone = make_standalone(subject, state["history"], tools.library, revisions_in(state), tools.weights)
    return {
        "plan": Plan(
            routing.classify(question),
            standalone,
            state["language"],
            has_names=bool(names(question)),
            wants_writing=requests.needs_writing(question),
        )
    }


@or_the_passages
def _against_sheets(state: State, tools: Tools) -> State:
    if "given" in state:
        return {"plan": replace(state["plan"], from_sheet=state["given"])}
    if not any(revision.sheets for revision in state["scope"]) or _names_a_provision(state):
        return {}
    *earlier, question = map(
        routing.without_pleasantries, [*(t.content for t in state["history"] if t.role == "user"), state["question"]]
    )
    found = answer_from_sheets(question, earlier, state["scope"], tools.library, state["language"])
    return {"plan": replace(state["plan"], from_sheet=found)}


def _asking_the_model(state: State, tools: Tools) -> State:
    local, writer = state["plan"].classification, usable_writer(state, tools)
    if writer is None or local.route.confidence >= _UNSURE or state["plan"].is_settled:
        return {}
    try:
        label = small_tasks.classify(writer.model, state["question"])
    except ChatError as error:
        return without_model(error, state)
    if label is None:
        return {}
    route = Route(type=label, confidence=_UNSURE, reason=say("routes.model_chose"))
    return {"plan": replace(state["plan"], classification=local._replace(route=route))}


def _shaped(state: State, tools: Tools) -> State:
    return {"plan": replace(state["plan"], shape=_shape(state))}


@or_the_passages
def _with_versions(state: State, tools: Tools) -> State:
    if state["plan"].shape in ("small_talk", "recap") or state["plan"].is_settled:
        return {}
    families = families_in(state["scope"], tools.library.store.catalog)
    return {"plan": replace(state["plan"], versions=versions_asked(state["question"], families))}


@or_the_passages
def _as_survey(state: State, tools: Tools) -> State:
    """A survey has every version in it, unless one is named. Anything else searches one of each."""
    plan, question, scope, library = state["plan"], state["question"], state["scope"], tools.library
    if plan.shape not in ("figure", "passage", "summary") or plan.is_settled:
        return {}
    versions = plan.versions
    unnamed = [one for each in versions.named for one in (versions.others(each.id) or (None, []))[1]]
    every, rest = (
        [each for each in scope if each in versions.named or each not in unnamed],
        versions.question or question,
    )
    survey: Survey | Listing | Pair | None = pair_asked(
        question, versions, scope, state["is_selection"], state["revision_before"]
    )
    if not survey and not _names_a_provision(state):
        survey = listing_in(rest, versions.narrowed(scope)) or (
            None if plan.shape == "summary" else survey_in(rest, every, library)
        )
    if survey:
        return {"plan": replace(plan, shape="each_document", survey=survey)}
    if plan.shape == "summary" or not versions.families:
        return {}
    standalone = replace(plan.standalone, question=rest) if versions.named else plan.standalone
    return {"plan": replace(plan, standalone=standalone), "scope": versions.narrowed(scope)}


def _shape(state: State) -> Shape:
    """Taking a question for small talk loses its answer, so doubtful small talk is searched for first."""
    question, plan = state["question"], state["plan"]
    route, standalone = plan.classification.route, plan.standalone
    if plan.is_settled:
        return "figure"
    if requests.asks_for_recap(question):
        return "recap"
    if standalone.reads_on and standalone.last_cited:
        return "more"
    if plan.wants_writing and standalone.last_cited and not terms(standalone.question):
        return "last_answer"
    if _names_a_provision(state):
        return "passage"
    if plan.from_sheet and not plan.from_sheet.draft.refused:
        return "figure"
    is_sure = route.confidence >= _SURELY_SMALL_TALK and len(question.split()) <= _LONGEST_SMALL_TALK
    if route.type == "chitchat" and is_sure:
        return "small_talk"
    if route.type == "summary":
        return "summary"
    return "figure" if plan.from_sheet else "passage"


def _names_a_provision(state: State) -> bool:
    """ "Summarise section 4" asks for the provision, and "bns 304" is no small talk."""
    question, is_chat = state["question"], state["plan"].classification.route.type == "chitchat"
    return bool(kinds_in(state)) and (bool(find_mentions(question)) or (is_chat and any(map(str.isdigit, question))))


def _rewritten(state: State, tools: Tools) -> State:
    plan, writer = state["plan"], usable_writer(state, tools)
    if (
        writer is None
        or plan.is_settled
        or not plan.standalone.context
        or plan.shape not in ("figure", "passage", "last_answer")
    ):
        return {}
    try:
        question = small_tasks.standalone(writer.model, plan.standalone.question, state["history"])
    except ChatError as error:
        return without_model(error, state)
    if not question:
        return {}
    return {
        "plan": replace(plan, standalone=replace(plan.standalone, question=question, context="", is_rewritten=True))
    }


@or_the_passages
def _with_named_documents(state: State, tools: Tools) -> State:
    plan = state["plan"]
    if plan.shape in ("small_talk", "each_document"):
        return {}
    documents = None if plan.standalone.context else narrowed_by_name(plan.standalone.text, state["scope"])
    plan = replace(plan, documents=documents if documents and terms(documents.question) else None)
    return {"plan": plan}


@or_the_passages
def _with_inquiry(state: State, tools: Tools) -> State:
    plan, standalone, library = state["plan"], state["plan"].standalone, tools.library
    if plan.shape in ("small_talk", "each_document") or not kinds_in(state):
        return {}
    try:
        graph = Graph(library.store, state["visible"] - plan.versions.left_out_of(state["scope"]))
    except StorageError as error:
        return without_graph(error, state)
    context = "" if standalone.reads_on else standalone.context
    last = next((turn.content for turn in reversed(state["history"]) if turn.role == "user"), "")
    inquiry = read_inquiry(standalone.own_words, context, last, graph, state["scope"], plan.language, library.embedder)
    return {"plan": replace(plan, inquiry=inquiry), "notices": inquiry.notices}
