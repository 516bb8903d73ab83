"""The answers that are made of quotes, and need no language model."""

from dataclasses import replace

from rag_core.answering.quoting.composing import compose
from rag_core.answering.quoting.cross_references import followed
from rag_core.answering.quoting.other_versions import with_other_versions
from rag_core.answering.quoting.reading_on import quote_again, read_on
from rag_core.answering.state import State, Tools
from rag_core.drafting.drafts import Draft
from rag_core.legal.legal_answers import answer_by_number
from rag_core.messages import say
from rag_core.retrieval.second_hop import completing
from rag_core.schemas import Notice


def quote(state: State, tools: Tools) -> State:
    plan, draft = state["plan"], with_other_versions(_quoted(state, tools), state, tools)
    codes = ["needs_model"] if plan.wants_writing and not tools.writer else []
    codes += ["loose_match"] if draft.certainty == "unsure" and draft.cited()[0].kind == "act" else []
    notices = [Notice(code=code, message=say(f"answers.{code}", plan.language)) for code in codes]
    return {"draft": replace(draft, notices=draft.notices + notices)}


def compute(state: State, tools: Tools) -> State:
    """The figures were worked out in finding whether the question fits a sheet."""
    return {"draft": state["tables"]}


def _quoted(state: State, tools: Tools) -> Draft:
    plan, verdict, catalog = state["plan"], state["verdict"], tools.library.store.catalog
    if plan.shape == "more":
        return read_on(plan.standalone, catalog, plan.language)
    if plan.shape == "last_answer":
        return quote_again(plan.standalone)
    if verdict.is_by_number:
        return answer_by_number(state["lookup"], catalog, tools.reranker, lambda: _best_document(state, tools))
    results = state["results"]
    second = completing(verdict.evidence[0], results, state["second_step"]) if "second_step" in state else None
    draft = compose(verdict, results, catalog, second)
    if "clause" not in state or draft.certainty != "sure":
        return draft
    said = {line.text for line in draft.lines}
    return replace(draft, lines=draft.lines + followed(verdict.evidence[0].unit, said, catalog, plan.language))


def _best_document(state: State, tools: Tools) -> Draft | None:
    if (verdict := state["verdict"]).certainty == "none":
        return None
    best = verdict.evidence[0].unit.passage.revision
    evidence = [each for each in verdict.evidence if each.unit.passage.revision == best]
    return compose(replace(verdict, evidence=evidence), state["results"], tools.library.store.catalog)
