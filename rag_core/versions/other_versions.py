"""Adds to an answer what another version of its document says differently, or what only that version says."""

from dataclasses import replace

from rag_core.library.comparing.aligning import Edit
from rag_core.library.corpus import Corpus
from rag_core.messages import say
from rag_core.quoting.drafts import Draft, Line
from rag_core.quoting.lines import as_lines
from rag_core.search.evidence import Evidence
from rag_core.search.finding import search
from rag_core.search.units import Unit
from rag_core.storage.records import Quote
from rag_core.versions.what_changed import as_table


def with_other_versions(draft: Draft, evidence: Evidence, corpus: Corpus) -> Draft:
    if draft.certainty != "sure" and (elsewhere := _only_in_another(draft, evidence, corpus)):
        return elsewhere
    lead, versions = evidence.sentences[0].unit, evidence.versions
    if versions.named or draft.refused or not (family := versions.family_of(lead.passage.revision)):
        return draft
    other = versions.others(lead.passage.revision)[0]
    if any(passage.revision == other.id for passage in draft.cited()):
        return draft.with_notice("version_order_unknown", say("versions.order_unknown"))
    edit = _edit_of(lead, other.id, corpus)
    if not edit or edit.kind != "changed":
        return draft
    key = "versions.older_says" if family.is_ordered else "versions.other_says"
    heading = Line(say(key, evidence.results.query.language, name=other.source), layout="heading")
    quoted = [Line(quote.text, "quoted", (quote,)) for statement in edit.old for quote in statement.quotes]
    return replace(draft, lines=[*draft.lines, heading, *(as_table(edit.old) if edit.old[0].is_row else quoted)])


def _only_in_another(draft: Draft, evidence: Evidence, corpus: Corpus) -> Draft | None:
    """Answers from another version, if the one that was searched has nothing sure and lacks a clause of the other."""
    versions, query = evidence.versions, evidence.results.query
    searched = {document.id for document in evidence.searched}
    # This maps each version that was not searched to the one that was searched in its place.
    searched_instead = {
        other.id: document
        for document in evidence.searched
        for other in versions.others(document.id)
        if other.id not in searched
    }
    if not searched_instead:
        return None
    elsewhere = search(
        corpus, replace(query, wants_every_version=True), [corpus.readable[revision] for revision in searched_instead]
    )
    if elsewhere.certainty == "none" or elsewhere.results.relevance <= evidence.results.relevance:
        return None
    unit = elsewhere.sentences[0].unit
    lacking = searched_instead[unit.passage.revision]
    edit = _edit_of(unit, lacking.id, corpus)
    if not edit or edit.kind != "added" or (elsewhere.certainty != "sure" and not versions.named):
        return None
    introduction = Line(say("versions.only_in", query.language, lacking=lacking.source, name=unit.passage.source))
    rest = [] if draft.refused or versions.named else draft.lines
    return Draft([introduction, *as_lines([unit]), *rest], "unsure", draft.notices)


def _edit_of(unit: Unit, other_revision: int, corpus: Corpus) -> Edit | None:
    """Gives the edit that leads from the other revision to this sentence."""

    def overlaps(quote: Quote) -> bool:
        return quote.passage.id == unit.passage.id and quote.start < unit.end and quote.end > unit.start

    for change in corpus.changes_between(other_revision, unit.passage.revision):
        if any(overlaps(quote) for statement in change.edit.new for quote in statement.quotes):
            return change.edit
    return None
