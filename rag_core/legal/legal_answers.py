"""The answers to a question that gives a provision's number: its text, or the cases that cite it."""

from collections.abc import Callable

from rag_core.drafting.drafts import Draft, Line
from rag_core.legal import citing_cases, provisions
from rag_core.legal.graph_lookup import Lookup
from rag_core.legal.provisions import Section
from rag_core.messages import Language, say
from rag_core.models.reranker import Reranker
from rag_core.storage.catalog import Catalog

_LEAST_ROOM = 350
_MENTIONS_SHOWN = 3
_OWN_QUESTION = 4
"""With this many words of subject, it asks more than what the provision says."""


def answer_by_number(
    lookup: Lookup, catalog: Catalog, reranker: Reranker, best_document: Callable[[], Draft | None]
) -> Draft:
    """`best_document` quotes the one that search put first, for a question that asks more than the text."""
    inquiry = lookup.inquiry
    if not inquiry.intent.wants_citing:
        return _draft(_provisions(lookup, catalog, reranker, _from_cases(lookup, best_document)), inquiry.language)
    unknown = (entry for entry in lookup.entries if entry.is_missing and not entry.citing)
    missing = Section([provisions.absence(entry, inquiry.graph, inquiry.language) for entry in unknown])
    lists = [citing_cases.listing(entry, inquiry.scope, catalog, inquiry.language) for entry in lookup.entries]
    return _draft([missing, *lists], inquiry.language)


def absences(lookup: Lookup) -> list[Line]:
    absent = (entry for entry in lookup.entries if not entry.provision)
    return [provisions.absence(entry, lookup.inquiry.graph, lookup.inquiry.language) for entry in absent]


def _provisions(lookup: Lookup, catalog: Catalog, reranker: Reranker, from_cases: Section | None) -> list[Section]:
    inquiry, language, found = lookup.inquiry, lookup.inquiry.language, lookup.found
    sections = [Section(absences(lookup))]
    if len({entry.target.act for entry in found}) > 1 and not any(each.act_name for each in inquiry.asked.references):
        sections.append(Section([Line(say("legal.in_several", language))]))
    room = _LEAST_ROOM if from_cases else max(_LEAST_ROOM, provisions.ROOM // max(1, len(found)))
    for entry in found:
        focus = provisions.best_unit(entry, inquiry.asked.rest, reranker) if inquiry.intent.subject else None
        sections.append(provisions.quoted(entry, room, language, focus))
    if len(found) == 1 and lookup.followed and not from_cases:
        sections.append(Section([Line(say("legal.refers_to", language, provision=found[0].target.label))]))
        sections += [Section(provisions.quoted(each, _LEAST_ROOM // 2, language).lines) for _, each in lookup.followed]
    if from_cases:
        sections.insert(1 if inquiry.intent.is_about_cases else len(sections), from_cases)
    for entry in lookup.entries:
        if not entry.is_missing and citing_cases.citing_documents(entry, inquiry.scope):
            most = 0 if entry.provision or from_cases else _MENTIONS_SHOWN
            sections.append(Section(citing_cases.listing(entry, inquiry.scope, catalog, language, most).lines))
    return sections


def _from_cases(lookup: Lookup, best_document: Callable[[], Draft | None]) -> Section | None:
    intent, found = lookup.inquiry.intent, lookup.found
    asks_more = intent.is_about_cases or len(intent.subject) >= _OWN_QUESTION or (intent.subject and not found)
    if not asks_more or (not found and any(entry.is_missing for entry in lookup.entries)):
        return None
    draft = best_document()
    if draft is None or (draft.certainty == "unsure" and not intent.is_about_cases):
        return None
    document = next(each for each in lookup.inquiry.scope if each.id == draft.cited()[0].revision)
    return Section([Line(citing_cases.name_of(document), layout="heading"), *draft.lines], draft.notices)


def _draft(sections: list[Section], language: Language) -> Draft:
    lines = [line for section in sections for line in section.lines]
    notices = [each for section in sections for each in section.notices]
    if any(line.quotes for line in lines):
        return Draft(lines, "sure", notices)
    return Draft([Line(say("answers.refusal", language)), *lines], "none", notices)
