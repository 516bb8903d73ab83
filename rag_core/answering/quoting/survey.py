"""Questions put to every document: "the notice period in each lease", "every mention of Kim"."""

import re

from rag_core.answering.fallbacks import or_the_passages
from rag_core.answering.finding.one_document import clause_in
from rag_core.answering.judging.weighing import weigh
from rag_core.answering.planning.surveys import Listing, Survey
from rag_core.answering.planning.versions_asked import Pair
from rag_core.answering.quoting.composing import with_bold
from rag_core.answering.quoting.listing import listing
from rag_core.answering.quoting.what_changed import what_changed
from rag_core.answering.state import State, Tools, check_wanted
from rag_core.drafting.credits import credit
from rag_core.drafting.drafts import Draft, Line
from rag_core.drafting.excerpts import excerpt, surroundings
from rag_core.drafting.quoted_lines import as_lines
from rag_core.library.library import Library
from rag_core.messages import Language, listed, say
from rag_core.reading.blocks import table_row
from rag_core.retrieval.candidates import look_up
from rag_core.retrieval.query import parse
from rag_core.retrieval.searching import search
from rag_core.retrieval.units import units_of
from rag_core.schemas import Certainty, Notice, Surveyed
from rag_core.storage.catalog import LiveRevision
from rag_core.text.normalising import fold
from rag_core.text.terms import terms

_MOST_SEARCHED = 25
_AS_LIKELY = 0.2
_MOST_LISTED = 100
_MENTIONS_QUOTED = 3
_MOST_PASSAGES = 5000


@or_the_passages
def survey(state: State, tools: Tools) -> State:
    """Gives no draft where a list finds nothing on its subject."""
    request, language, catalog = state["plan"].survey, state["language"], tools.library.store.catalog
    if isinstance(request, Pair):
        return {"draft": what_changed(request, catalog, language)}
    if isinstance(request, Listing):
        return {"draft": draft} if (draft := listing(request, catalog, language)) else {}
    assert request is not None
    return {"draft": _surveyed(request, state, tools)}


def _surveyed(request: Survey, state: State, tools: Tools) -> Draft:
    """A document counts as found only where the judge is sure. One that comes near is shown after those, as such."""
    most, language = _MOST_LISTED if request.counts_mentions else _MOST_SEARCHED, state["language"]
    if request.counts_mentions:
        entries, notices = _mentions(request, language, tools.library)
    else:
        entries, notices = {d.id: _entry(request.subject, d, state, tools) for d in request.documents[:most]}, []
    searched = [document for document in request.documents if document.id in entries]
    found, near, absent = (
        [document for document in searched if entries[document.id].certainty == certainty]
        for certainty in ("sure", "unsure", "none")
    )
    lines = [Line(say("answers.unsure", language))] if near and not found else []
    names = listed([each.source for each in absent], language, _MOST_SEARCHED)
    not_found = [Line(say("answers.not_found_in", language, names=names))] * bool(absent)
    lines += not_found * request.wants_absent
    lines.append(Line(say("answers.found_in", language, count=len(found), total=len(searched)), "computed"))
    if not request.counts_mentions:
        lines += _table(
            [*absent, *near, *found] if request.wants_absent else [*found, *near, *absent], entries, language
        )
    for document in [*found[:most], *near]:
        title = say("answers.only_near", language, name=document.source) if document in near else document.source
        lines += [Line(title, layout="heading"), *entries[document.id].lines]
    lines += not_found * (not request.wants_absent)
    if unlisted := [document.source for document in found[most:]]:
        message = say("answers.documents_left", language, names=listed(unlisted, language))
        notices.append(Notice(code="documents_skipped", message=message))
    if unsearched := [document.source for document in request.documents if document.id not in entries]:
        message = say("answers.documents_not_searched", language, names=listed(unsearched, language))
        notices.append(Notice(code="documents_skipped", message=message))
    asked = Surveyed(question=request.subject, documents=[f"d{each.document}" for each in request.documents])
    certainty: Certainty = "sure" if found else "unsure" if near else "none"
    return Draft(lines, certainty, notices, surveyed=None if request.counts_mentions else asked)


def _table(documents: list[LiveRevision], entries: dict[int, Draft], language: Language) -> list[Line]:
    def finding(entry: Draft) -> str:
        gist = next((line.text[slice(*line.emphasis)] for line in entry.lines if line.emphasis), None)
        return gist or say(f"reviews.{entry.certainty}", language)

    header = table_row([say("reviews.document", language), say("reviews.finding", language)])
    rows = (table_row([each.source, finding(entries[each.id])]) for each in documents)
    return [Line(header.text, layout="header_row"), *(Line(row.text, "computed", layout="row") for row in rows)]


def _entry(subject: str, document: LiveRevision, state: State, tools: Tools) -> Draft:
    check_wanted(state)
    query, catalog = parse(subject, state["language"]), tools.library.store.catalog
    clause = clause_in(document, query, tools.library, tools.weights)
    if clause and clause.settles_it:
        verdict = clause.verdict
    else:
        verdict, _ = weigh(tools.ranker(search(tools.library, query, [document.id])), tools)
        verdict = clause.verdict if clause and clause.outdoes(verdict) else verdict
    if verdict.certainty == "none":
        return Draft([], "none")
    unit = verdict.evidence[0].unit
    rivals = [each.unit for each in verdict.evidence[1:2] if each.chance >= _AS_LIKELY * verdict.evidence[0].chance]
    chosen = [unit, *rivals * (verdict.certainty == "sure")]
    lines = as_lines(
        dict.fromkeys(one for each in chosen for one in excerpt(each, surroundings(catalog, each.passage)).units)
    )
    words = verdict.answering_words if verdict.certainty == "sure" else None
    return Draft(
        [*credit(unit.passage, query.language), *(with_bold(line, words) for line in lines)], verdict.certainty
    )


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
        if units or len(found) < _MOST_PASSAGES:  # otherwise its mentions may be among those that were not read
            entries[document.id] = Draft(lines, "sure" if units else "none")
    cut = Notice(code="list_cut_short", message=say("answers.mentions_cut_short", count=_MOST_PASSAGES))
    return entries, [cut] if len(found) == _MOST_PASSAGES else []
