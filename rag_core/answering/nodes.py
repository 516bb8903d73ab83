"""The steps of the workflow. Each is a function of the state and the tools, and returns what it adds."""

from dataclasses import replace

from rag_core.answering import follow_ups, routing
from rag_core.answering.drafts import Draft, own_words
from rag_core.answering.evidence import weigh
from rag_core.answering.quoting.choosing import choose
from rag_core.answering.quoting.composing import compose
from rag_core.answering.quoting.reading_on import read_on
from rag_core.answering.small_talk import small_talk
from rag_core.answering.state import State, Tools
from rag_core.answering.summaries import summarising
from rag_core.answering.wording import listed, say
from rag_core.retrieval import searching
from rag_core.retrieval.query import parse
from rag_core.retrieval.spelling import corrected
from rag_core.schemas import Notice, Route

_LIKELY_QUESTION = 0.15


def classify(state: State, tools: Tools) -> State:
    return {"classification": routing.classify(state["question"])}


def reply(state: State, tools: Tools) -> State:
    return {"draft": small_talk(state["question"], state["language"])}


def read_through(state: State, tools: Tools) -> State:
    """Leaves no draft where the request names a subject that only a search can find."""
    request, scope, language = state["question"], state["scope"], state["language"]
    if not scope:
        return {"draft": _declined(state)}
    documents = summarising.documents_meant(request, state["history"], scope, state["is_selection"], tools.library)
    readings = summarising.read_through(request, documents, tools.library)
    if not readings:
        return (
            {} if documents or summarising.names_subject(request) else {"draft": summarising.ask_which(scope, language)}
        )
    skipped = [document.source for document in documents[summarising.MOST_DOCUMENTS :]]
    message = say("documents_skipped", language, names=listed(skipped, language))
    return {
        "draft": summarising.quoted_summary(readings, language),
        "passages_read": [passage for reading in readings for passage in reading.passages],
        "notices": [Notice(code="documents_skipped", message=message)] if skipped else [],
    }


def make_standalone(state: State, tools: Tools) -> State:
    standalone = follow_ups.make_standalone(state["question"], state["history"], tools.library, _revisions(state))
    return {"standalone": standalone}


def search(state: State, tools: Tools) -> State:
    """After a rephrasing, the second search stands only if it did better than the first."""
    standalone = state["standalone"]
    query = parse(
        state.get("rephrased") or standalone.own_words,
        state["language"],
        context=standalone.context,
        focus=frozenset(passage.document for passage in standalone.last_cited),
    )
    results = searching.search(tools.library, tools.reranker, query, _revisions(state))
    evidence = weigh(results, is_a_request=_is_a_request(state))
    found: State = {"searches": [results.trace()], "notices": results.notices}
    if "evidence" in state and evidence.strength <= state["evidence"].strength:
        return found | {"rephrased": None}
    return found | {"results": results, "evidence": evidence}


def rephrase(state: State, tools: Tools) -> State:
    asked = state["standalone"].own_words
    mended = corrected(tools.library, asked, _revisions(state))
    return {"rephrased": mended if mended != asked else None}


def write(state: State, tools: Tools) -> State:
    standalone, catalog, language = state["standalone"], tools.library.store.catalog, state["language"]
    if standalone.reads_on and standalone.last_cited:
        return {"draft": read_on(standalone, catalog, language)}
    if not state["evidence"].is_enough:
        return {"draft": _declined(state)}
    choices = choose(state["results"], tools.reranker, standalone.already_said)
    if not choices:
        return {"draft": _declined(state)}
    written: State = {"draft": compose(choices, state["results"].query, catalog)}
    if rephrased := state.get("rephrased"):
        written["notices"] = [Notice(code="rephrased", message=say("spelling", language, query=rephrased))]
    if state["classification"].route.type == "chitchat":
        reason = "It read as small talk, but the documents answer it."
        route = Route(type="question", confidence=round(state["evidence"].confidence, 3), reason=reason)
        written["classification"] = state["classification"]._replace(route=route)
    return written


def _declined(state: State) -> Draft:
    if not state["scope"]:
        keys = ["refusal", "empty_library"]
    elif state["classification"].route.type == "unknown":
        keys = ["refusal", "what_did_you_mean"]
    else:
        keys = ["refusal", "no_evidence", "rephrase", *(["closest"] if state["results"].hits else [])]
    return replace(own_words(*(say(key, state["language"]) for key in keys)), refused=True)


def _is_a_request(state: State) -> bool:
    route, chances = state["classification"]
    is_likely = chances["question"] >= _LIKELY_QUESTION and len(state["question"].split()) >= 3
    return route.type in ("question", "summary") or is_likely


def _revisions(state: State) -> list[int]:
    return [revision.id for revision in state["scope"]]
