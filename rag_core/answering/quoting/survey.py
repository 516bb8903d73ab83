"""Questions put to every document: "the notice period in each lease", "every mention of Kim"."""

import re

from rag_core.answering.judging.weighing import weigh
from rag_core.answering.planning.plan import Plan
from rag_core.answering.planning.requests import Survey
from rag_core.answering.state import State, Tools
from rag_core.drafting.credits import credit
from rag_core.drafting.drafts import Draft, Line
from rag_core.drafting.excerpts import excerpt, surroundings
from rag_core.drafting.quoted_lines import as_lines
from rag_core.library.library import Library
from rag_core.messages import Language, listed, say
from rag_core.retrieval.candidates import look_up
from rag_core.retrieval.query import parse
from rag_core.retrieval.searching import search
from rag_core.retrieval.units import units_of
from rag_core.schemas import Notice
from rag_core.storage.catalog import LiveRevision
from rag_core.text.normalising import fold
from rag_core.text.terms import terms

_MOST_SEARCHED = 25
_MOST_LISTED = 100
_MENTIONS_QUOTED = 3
_MOST_PASSAGES = 5000


def survey(state: State, tools: Tools) -> State:
    return {"draft": _surveyed(state["plan"], tools)}


def _surveyed(plan: Plan, tools: Tools) -> Draft:
    """A document counts as found only where the judge is sure. One that comes near is shown after those, as such."""
    request, language = plan.survey, plan.language
    assert request is not None
    most = _MOST_LISTED if request.counts_mentions else _MOST_SEARCHED
    if request.counts_mentions:
        entries, notices = _mentions(request, language, tools.library)
    else:
        entries, notices = {d.id: _entry(request.subject, d, plan, tools) for d in request.documents[:most]}, []
    searched = [document for document in request.documents if document.id in entries]
    found, near, absent = (
        [document for document in searched if entries[document.id].certainty == certainty]
        for certainty in ("sure", "unsure", "none")
    )
    lines = [Line(say("answers.unsure", language))] if near and not found else []
    lines.append(Line(say("answers.found_in", language, count=len(found), total=len(searched)), "computed"))
    for document in [*found[:most], *near]:
        title = say("answers.only_near", language, name=document.source) if document in near else document.source
        lines += [Line(title, layout="heading"), *entries[document.id].lines]
    if absent:
        names = listed([document.source for document in absent], language, _MOST_SEARCHED)
        lines.append(Line(say("answers.not_found_in", language, names=names)))
    if left := [document.source for document in [*found[most:], *request.documents[len(searched) :]]]:
        notices.append(
            Notice(
                code="documents_skipped", message=say("answers.documents_left", language, names=listed(left, language))
            )
        )
    return Draft(lines, "sure" if found else "unsure" if near else "none", notices)


def _entry(subject: str, document: LiveRevision, plan: Plan, tools: Tools) -> Draft:
    results = tools.ranker(search(tools.library, parse(subject, plan.language), [document.id]))
    verdict, _ = weigh(results, tools)
    if verdict.certainty == "none":
        return Draft([], "none")
    unit = verdict.evidence[0].unit
    units = excerpt(unit, surroundings(tools.library.store.catalog, unit.passage)).units
    return Draft(credit(unit.passage, plan.language) + as_lines(units), verdict.certainty)


def _mentions(request: Survey, language: Language, library: Library) -> tuple[dict[int, Draft], list[Notice]]:
    exact = re.compile(rf"(?<![a-z0-9]){re.escape(fold(request.subject))}(?![a-z0-9])")
    found = look_up(library, terms(request.subject), [document.id for document in request.documents], _MOST_PASSAGES)
    passages = sorted((passage for passage, _ in found), key=lambda passage: passage.id)
    entries: dict[int, Draft] = {}
    for document in request.documents:
        own = [passage for passage in passages if passage.revision == document.id]
        units = [unit for passage in own for unit in units_of(passage) if exact.search(fold(unit.text))]
        count = sum(len(exact.findall(fold(unit.text))) for unit in units)
        tally = say(
            "answers.mentions", language, count=count, quoted=min(len(units), _MENTIONS_QUOTED), total=len(units)
        )
        lines = [Line(tally, "computed"), *as_lines(units[:_MENTIONS_QUOTED])]
        entries[document.id] = Draft(lines, "sure" if units else "none")
    cut = Notice(code="list_cut_short", message=say("answers.mentions_cut_short", count=_MOST_PASSAGES))
    return entries, [cut] if len(found) == _MOST_PASSAGES else []
