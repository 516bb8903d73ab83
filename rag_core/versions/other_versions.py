"""Adds to an answer what another version of its document says instead, or alone."""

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
    return replace(draft, lines=[*draft.lines, heading, *quoted])


def _only_in_another(draft: Draft, evidence: Evidence, corpus: Corpus) -> Draft | None:
    """The version that was searched has nothing sure, and another has a clause that it lacks."""
    versions, query = evidence.versions, evidence.results.query
    searched = {document.id for document in evidence.searched}
    lacking = {
        other.id: document
        for document in evidence.searched
        for other in versions.others(document.id)
        if other.id not in searched
    }
    if not lacking:
        return None
    found = search(corpus, replace(query, wants_every_version=True), [corpus.readable[n] for n in lacking])
    if found.certainty == "none" or found.results.relevance <= evidence.results.relevance:
        return None
    unit = found.sentences[0].unit
    without_it = lacking[unit.passage.revision]
    edit = _edit_of(unit, without_it.id, corpus)
    if not edit or edit.kind != "added" or (found.certainty != "sure" and not versions.named):
        return None
    said = Line(say("versions.only_in", query.language, lacking=without_it.source, name=unit.passage.source))
    rest = [] if draft.refused or versions.named else draft.lines
    return Draft([said, *as_lines([unit]), *rest], "unsure", draft.notices)


def _edit_of(unit: Unit, other: int, corpus: Corpus) -> Edit | None:
    """Gives the edit that leads from the other revision to this sentence."""

    def overlaps(quote: Quote) -> bool:
        return quote.passage.id == unit.passage.id and quote.start < unit.end and quote.end > unit.start

    for found in corpus.changes_between(other, unit.passage.revision):
        if any(overlaps(quote) for statement in found.edit.new for quote in statement.quotes):
            return found.edit
    return None
