"""The answer in chat to a question about each document: a small table, and each document's quote."""

import re
from dataclasses import dataclass

from rag_core.feature import DirectRequest
from rag_core.library.corpus import Corpus
from rag_core.messages import Language, listed, say
from rag_core.quoting.composing import with_bold
from rag_core.quoting.drafts import Draft, Line
from rag_core.quoting.excerpts import surroundings
from rag_core.quoting.lines import as_lines, credit
from rag_core.quoting.places import place_of
from rag_core.reading.blocks import table_row
from rag_core.review.tool import review
from rag_core.schemas import Certainty, Surveyed
from rag_core.search.candidates import look_up
from rag_core.search.evidence import Evidence
from rag_core.search.query import parse
from rag_core.search.units import units_of
from rag_core.storage.records import LiveRevision
from rag_core.text.normalising import fold
from rag_core.text.terms import terms, without_particle

_MOST_SEARCHED = 25
_MOST_WITH_MENTIONS = 100
_ROOM_AN_ENTRY = 300
_AS_LIKELY = 0.2
_MENTIONS_QUOTED = 3
_MOST_PASSAGES = 5000


@dataclass(frozen=True)
class Survey(DirectRequest):
    subject: str
    documents: list[LiveRevision]

    @property
    def documents_meant(self) -> list[LiveRevision]:
        return self.documents


def surveyed(request: Survey, corpus: Corpus) -> Draft:
    language = request.question.language
    if request.question.label == "mentions":
        entries = _mentions(request, corpus)
        asked = None
    else:
        findings = review(corpus, parse(request.subject, language), request.documents[:_MOST_SEARCHED])
        entries = {revision: _entry(evidence, corpus) for revision, evidence in findings.evidence.items()}
        asked = Surveyed(question=request.subject, documents=[document.document_id for document in request.documents])
    if unsearched := [document.source for document in request.documents if document.id not in entries]:
        corpus.log.notice("documents_skipped", say("answers.documents_not_searched", names=listed(unsearched, "en")))
    return Draft(_lines(request, entries, corpus), _best_certainty(entries), surveyed=asked)


def _best_certainty(entries: dict[int, Draft]) -> Certainty:
    certainties = {entry.certainty for entry in entries.values()}
    if "sure" in certainties:
        return "sure"
    return "unsure" if "unsure" in certainties else "none"


def _lines(request: Survey, entries: dict[int, Draft], corpus: Corpus) -> list[Line]:
    """Sets out the count, the table and each document's quotes.

    A document counts as found only where the judge is sure. One that only comes near follows, and is marked as such.
    """
    language, label = request.question.language, request.question.label
    searched = [document for document in request.documents if document.id in entries]
    found, near, absent = (
        [document for document in searched if entries[document.id].certainty == certainty]
        for certainty in ("sure", "unsure", "none")
    )
    lines = [Line(say("answers.found_in", language, count=len(found), total=len(searched)), "computed")]
    if label != "mentions":
        in_order = [*absent, *near, *found] if label == "lacking" else [*found, *near, *absent]
        lines += _table(in_order, entries, language)
    for document in [*found[:_MOST_WITH_MENTIONS], *near]:
        title = say("answers.only_near", language, name=document.source) if document in near else document.source
        lines += [Line(title, layout="heading"), *entries[document.id].lines]
    if unlisted := [document.source for document in found[_MOST_WITH_MENTIONS:]]:
        corpus.log.notice("documents_skipped", say("answers.documents_left", names=listed(unlisted, language)))
    if absent:
        names = listed([document.source for document in absent], language, _MOST_SEARCHED)
        lines.insert(0 if label == "lacking" else len(lines), Line(say("answers.not_found_in", language, names=names)))
    if near and not found:
        lines.insert(0, Line(say("answers.unsure", language)))
    return lines


def _table(documents: list[LiveRevision], entries: dict[int, Draft], language: Language) -> list[Line]:
    def finding(entry: Draft) -> str:
        gist = next((line.text[slice(*line.emphasis)] for line in entry.lines if line.emphasis), None)
        return gist or say(f"reviews.{entry.certainty}", language)

    header = table_row([say("reviews.document", language), say("reviews.finding", language)])
    rows = (table_row([document.source, finding(entries[document.id])]) for document in documents)
    return [Line(header.text, layout="header_row"), *(Line(row.text, "computed", layout="row") for row in rows)]


def _entry(evidence: Evidence, corpus: Corpus) -> Draft:
    """Quotes the best sentence and, in a sure entry, a second one that is nearly as likely."""
    if evidence.certainty == "none":
        return Draft([], "none")
    best, *others = evidence.sentences
    chosen = [best.unit]
    is_sure = evidence.certainty == "sure"
    if is_sure and others and others[0].chance >= _AS_LIKELY * best.chance:
        chosen.append(others[0].unit)
    places = (place_of(unit, surroundings(corpus, unit.passage), {}, _ROOM_AN_ENTRY) for unit in chosen)
    units = (unit for place in places for unit in place.units)
    lines = [with_bold(line, evidence.answering_words if is_sure else None) for line in as_lines(dict.fromkeys(units))]
    return Draft([*credit(best.unit.passage, evidence.results.query.language), *lines], evidence.certainty)


def _mentions(request: Survey, corpus: Corpus) -> dict[int, Draft]:
    """Counts and quotes the exact mentions of the subject in each document, by revision."""
    words = without_particle(re.sub(r"이?라는$", "", request.subject.strip("\"'“”‘’")))
    exact = re.compile(rf"(?<![a-z0-9]){re.escape(fold(words))}(?![a-z0-9])")
    matches = look_up(corpus.only(document.id for document in request.documents), terms(words), _MOST_PASSAGES)
    passages = sorted((passage for passage, _ in matches), key=lambda passage: passage.id)
    is_cut_short = len(matches) == _MOST_PASSAGES
    if is_cut_short:
        corpus.log.notice("list_cut_short", say("answers.mentions_cut_short", count=_MOST_PASSAGES))
    entries = {}
    for document in request.documents:
        in_document = (passage for passage in passages if passage.revision == document.id)
        units = [unit for passage in in_document for unit in units_of(passage) if exact.search(fold(unit.text))]
        count = sum(len(exact.findall(fold(unit.text))) for unit in units)
        quoted = units[:_MENTIONS_QUOTED]
        tally = say("answers.mentions", request.question.language, count=count, quoted=len(quoted), total=len(units))
        if units or not is_cut_short:  # otherwise its mentions may be among those that were not read
            entries[document.id] = Draft([Line(tally, "computed"), *as_lines(quoted)], "sure" if units else "none")
    return entries
