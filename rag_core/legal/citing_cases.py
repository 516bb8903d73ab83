"""Lists the documents that cite a provision, each with the words in which it does."""

import re

from rag_core.drafting.drafts import Line
from rag_core.legal.graph_lookup import Entry
from rag_core.legal.provisions import Section
from rag_core.messages import Language, listed, say
from rag_core.retrieval.units import units_of
from rag_core.schemas import Notice
from rag_core.storage.catalog import Catalog, LiveRevision
from rag_core.storage.records import Quote, StoredPassage
from rag_core.storage.reference_rows import StoredMention

_REACH = 170
"""Characters quoted on either side of the mention, where its sentence is longer."""


def citing_documents(entry: Entry, scope: list[LiveRevision]) -> list[tuple[LiveRevision, StoredMention]]:
    """One mention from each, by name. One that names the act is preferred. Provisions that cite it are left out."""
    best = {
        mention.revision: mention
        for mention in sorted(entry.citing, key=lambda each: (not each.is_guess, -each.passage))
        if not mention.within
    }
    return sorted(((each, best[each.id]) for each in scope if each.id in best), key=lambda pair: pair[0].source)


def count_line(entry: Entry, scope: list[LiveRevision], language: Language) -> Line:
    count = sum(document.kind == "case" for document, _ in citing_documents(entry, scope))
    total = sum(document.kind == "case" for document in scope)
    return Line(say("legal.cited_by", language, provision=entry.target, count=count, total=total), "computed")


def listing(
    entry: Entry, scope: list[LiveRevision], catalog: Catalog, language: Language, most: int | None = None
) -> Section:
    documents = citing_documents(entry, scope)
    passages = {passage.id: passage for passage in catalog.passages(mention.passage for _, mention in documents)}
    section = Section([count_line(entry, scope, language)])
    for is_case in (True, False):
        group = [
            (each, mention)
            for each, mention in documents
            if (each.kind == "case") == is_case and mention.passage in passages
        ]
        if group and not is_case:
            section.lines.append(Line(say("legal.other_documents", language, count=len(group)), "computed"))
        for document, mention in group[:most]:
            quote = _around(passages[mention.passage], mention)
            is_cut = [
                all(place not in (unit.start, unit.end) for unit in units_of(quote.passage))
                for place in (quote.start, quote.end)
            ]
            section.lines += [
                Line(f"{name_of(document)}:{' …' * is_cut[0]}", layout="item", prefix="- "),
                Line(quote.text, "quoted", (quote,), "continuation"),
                *[Line("…", layout="continuation")] * is_cut[1],
            ]
    unsure = {mention.revision for mention in entry.unsure} - {document.id for document, _ in documents}
    if names := [each.source for each in scope if each.id in unsure]:
        message = say("legal.act_unclear", language, provision=entry.target.label, names=listed(names, language))
        section.notices.append(Notice(code="act_unclear", message=message))
    return section


def name_of(document: LiveRevision) -> str:
    return document.title or re.sub(r"\.\w+$", "", document.source).replace("_", " ")


def _around(passage: StoredPassage, mention: StoredMention) -> Quote:
    units = [unit for unit in units_of(passage) if unit.end > mention.start - 8 and unit.start < mention.end + 3]
    start, end = (units[0].start, units[-1].end) if units else (mention.start, mention.end)
    if start < mention.start - _REACH:
        start = passage.text.find(" ", mention.start - _REACH, mention.start) + 1 or mention.start
    if end > mention.end + _REACH:
        end = max(mention.end, passage.text.rfind(" ", mention.end, mention.end + _REACH))
    return Quote(passage, start, end)
