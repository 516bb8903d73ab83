"""The answers that are made of quotes, and need no language model."""

from dataclasses import replace

from rag_core.answering import surveying
from rag_core.answering.drafts import Draft
from rag_core.answering.nodes import references
from rag_core.answering.quoting.composing import compose
from rag_core.answering.quoting.reading_on import quote_again, read_on
from rag_core.answering.state import State, Tools
from rag_core.answering.wording import say
from rag_core.retrieval.second_step import completing
from rag_core.schemas import Notice


def quote(state: State, tools: Tools) -> State:
    plan, draft = state["plan"], _quoted(state, tools)
    codes = ["needs_model"] if plan.wants_writing and not tools.writer else []
    codes += ["loose_match"] if draft.certainty == "unsure" and draft.cited()[0].kind == "act" else []
    notices = [Notice(code=code, message=say(code, plan.language)) for code in codes]
    return {"draft": replace(draft, notices=draft.notices + notices)}


def survey(state: State, tools: Tools) -> State:
    """One entry for each document."""
    return {"draft": surveying.answer(state["plan"], tools)}


def _quoted(state: State, tools: Tools) -> Draft:
    plan, verdict, catalog = state["plan"], state["verdict"], tools.library.store.catalog
    if plan.shape == "more":
        return read_on(plan.standalone, catalog, plan.language)
    if plan.shape == "last_answer":
        return quote_again(plan.standalone)
    if verdict.is_by_number:
        return (references.list_cases if plan.intent.wants_citing else references.quote_provisions)(state, tools)
    results = state["results"]
    second = completing(verdict.evidence[0], results, state["second_step"]) if "second_step" in state else None
    return compose(verdict, results, catalog, second)
