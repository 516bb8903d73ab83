"""The answers to a question that gives a provision's number: its text, or the cases that cite it."""

from dataclasses import replace

from rag_core.messages import Language, say
from rag_core.quoting.composing import compose
from rag_core.quoting.drafts import Draft, Line
from rag_core.search.evidence import Evidence
from rag_core.search.law.lookup import Lookup, citing_documents, name_of
from rag_core.statutes import citing_cases, provisions

_LEAST_ROOM = 350
_MENTIONS_SHOWN = 3
_OWN_QUESTION = 4
"""A question whose subject has this many words asks for more than what the provision says."""


def answer_by_number(lookup: Lookup, evidence: Evidence) -> Draft:
    corpus, language = lookup.inquiry.corpus, evidence.results.query.language
    if not lookup.inquiry.wants_citing:
        return _draft(_provisions(lookup, language, _from_cases(lookup, evidence)), language)
    unknown = (entry for entry in lookup.entries if entry.is_missing and not entry.citing)
    missing = Draft([provisions.absence(entry, corpus.graph, language) for entry in unknown])
    return _draft([missing, *(citing_cases.listing(entry, corpus, language) for entry in lookup.entries)], language)


def _absences(lookup: Lookup, language: Language) -> list[Line]:
    """Returns a line for each provision that was asked for and not found, which says why."""
    absent = (entry for entry in lookup.entries if not entry.provision)
    return [provisions.absence(entry, lookup.inquiry.corpus.graph, language) for entry in absent]


def _provisions(lookup: Lookup, language: Language, from_cases: Draft | None) -> list[Draft]:
    inquiry, found = lookup.inquiry, lookup.found
    corpus = inquiry.corpus
    sections = [Draft(_absences(lookup, language))]
    names_an_act = any(reference.act_name for reference in inquiry.asked.references)
    if len({entry.target.act for entry in found}) > 1 and not names_an_act:
        sections.append(Draft([Line(say("legal.in_several", language))]))
    room = _LEAST_ROOM if from_cases else max(_LEAST_ROOM, provisions.ROOM // max(1, len(found)))
    for entry in found:
        focus = provisions.best_unit(entry, inquiry.asked.rest, corpus.models.reader) if inquiry.subject else None
        sections.append(provisions.quoted(entry, room, language, focus))
    if len(found) == 1 and lookup.followed and not from_cases:
        sections.append(Draft([Line(say("legal.refers_to", language, provision=found[0].target.label))]))
        sections += [
            Draft(provisions.quoted(referred_to, _LEAST_ROOM // 2, language).lines)
            for _, referred_to in lookup.followed
        ]
    if from_cases:
        sections.insert(1 if inquiry.is_about_cases else len(sections), from_cases)
    for entry in lookup.entries:
        if not entry.is_missing and citing_documents(entry, corpus.documents):
            most = 0 if entry.provision or from_cases else _MENTIONS_SHOWN
            sections.append(Draft(citing_cases.listing(entry, corpus, language, most).lines))
    return sections


def _from_cases(lookup: Lookup, evidence: Evidence) -> Draft | None:
    """Quotes the document that search put first, for a question that asks more than the provision's text."""
    inquiry, found = lookup.inquiry, lookup.found
    asks_more = inquiry.is_about_cases or len(inquiry.subject) >= _OWN_QUESTION or (inquiry.subject and not found)
    if not asks_more or (not found and any(entry.is_missing for entry in lookup.entries)):
        return None
    if evidence.certainty == "none" or (evidence.certainty == "unsure" and not inquiry.is_about_cases):
        return None
    best_revision = evidence.sentences[0].unit.passage.revision
    sentences = [sentence for sentence in evidence.sentences if sentence.unit.passage.revision == best_revision]
    draft = compose(inquiry.corpus, replace(evidence, results=replace(evidence.results, sentences=sentences)))
    return replace(draft, lines=[Line(name_of(inquiry.corpus.readable[best_revision]), layout="heading"), *draft.lines])


def _draft(sections: list[Draft], language: Language) -> Draft:
    """Joins the sections into one answer, which is a refusal if none of them quotes anything."""
    lines = [line for section in sections for line in section.lines]
    notices = [notice for section in sections for notice in section.notices]
    if any(line.quotes for line in lines):
        return Draft(lines, "sure", notices)
    return Draft([Line(say("answers.refusal", language)), *lines], "none", notices)
