"""Adds to an answer what another version of its document says instead, or alone."""

from dataclasses import replace

from rag_core.answering.judging.weighing import weigh
from rag_core.answering.state import State, Tools
from rag_core.drafting.drafts import Draft, Line
from rag_core.drafting.quoted_lines import as_lines
from rag_core.messages import say
from rag_core.retrieval.searching import search
from rag_core.retrieval.units import Unit
from rag_core.schemas import Notice
from rag_core.storage.catalog import Catalog
from rag_core.storage.records import Quote
from rag_core.versions.aligning import Edit
from rag_core.versions.changes import changes_between


def with_other_versions(draft: Draft, state: State, tools: Tools) -> Draft:
    versions, language = state["plan"].versions, state["language"]
    if not versions.families or not state["verdict"].evidence or state["verdict"].is_by_number:
        return draft
    if draft.certainty != "sure" and (elsewhere := _only_in_another(draft, state, tools)):
        return elsewhere
    lead = state["verdict"].evidence[0].unit
    if versions.named or draft.refused or not (found := versions.others(lead.passage.revision)):
        return draft
    family, [other, *_] = found
    if any(passage.revision == other.id for passage in draft.cited()):
        notice = Notice(code="version_order_unknown", message=say("versions.order_unknown", language))
        return replace(draft, notices=[*draft.notices, notice])
    edit = _edit_of(lead, other.id, tools.library.store.catalog)
    if not edit or edit.kind != "changed":
        return draft
    heading = say("versions.older_says" if family.is_ordered else "versions.other_says", language, name=other.source)
    quoted = [Line(quote.text, "quoted", (quote,)) for each in edit.old for quote in each.quotes]
    return replace(draft, lines=[*draft.lines, Line(heading, layout="heading"), *quoted])


def _only_in_another(draft: Draft, state: State, tools: Tools) -> Draft | None:
    """The version that was searched has nothing sure, and another has a clause that it lacks."""
    versions, language, searched = state["plan"].versions, state["language"], {each.id for each in state["scope"]}
    pairs = [(one, found[1]) for one in state["scope"] if (found := versions.others(one.id))]
    others = {other.id: one for one, rest in pairs for other in rest if other.id not in searched}
    verdict, _ = weigh(tools.ranker(search(tools.library, state["results"].query, list(others))), tools)
    if verdict.certainty == "none" or verdict.evidence[0].signals["relevance"] <= state["results"].relevance:
        return None
    unit = verdict.evidence[0].unit
    lacking = others[unit.passage.revision]
    edit = _edit_of(unit, lacking.id, tools.library.store.catalog)
    if not edit or edit.kind != "added" or (verdict.certainty != "sure" and not versions.named):
        return None
    said = Line(say("versions.only_in", language, lacking=lacking.source, name=unit.passage.source))
    rest = [] if draft.refused or versions.named else draft.lines
    return Draft([said, *as_lines([unit]), *rest], "unsure", draft.notices)


def _edit_of(unit: Unit, other: int, catalog: Catalog) -> Edit | None:
    """The edit that leads from the other revision to this sentence."""

    def overlaps(quote: Quote) -> bool:
        return quote.passage.id == unit.passage.id and quote.start < unit.end and quote.end > unit.start

    edits = (found.edit for found in changes_between(catalog, other, unit.passage.revision))
    return next((edit for edit in edits if any(overlaps(quote) for each in edit.new for quote in each.quotes)), None)
