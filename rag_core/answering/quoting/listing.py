"""Lists every deadline, amount, date, obligation or exception, going through a document in order."""

from dataclasses import replace
from itertools import groupby

from rag_core.answering.planning.surveys import Listing
from rag_core.drafting.drafts import Draft, Line
from rag_core.drafting.quoted_lines import as_lines
from rag_core.messages import Language, say
from rag_core.retrieval.units import Unit, quotable
from rag_core.schemas import Notice
from rag_core.storage.catalog import Catalog
from rag_core.text.particulars import PATTERNS
from rag_core.text.terms import terms

_MOST_LISTED = 60


def listing(request: Listing, catalog: Catalog, language: Language) -> Draft | None:
    """None if it finds nothing on a subject, which a search may still do."""
    lines: list[Line] = []
    notices = []
    for document in request.documents:
        passages = catalog.passages_of(document.id)
        found = [unit for passage in passages for unit in quotable(passage) if _is_one(unit, request)]
        kind = say(f"answers.kind_{request.kind}", language)
        said = say("answers.listed_whole", language, name=document.source, kind=kind, count=len(found))
        lines.append(Line(said, "computed"))
        for heading, units in groupby(found[:_MOST_LISTED], key=lambda unit: unit.heading.rpartition(" > ")[2]):
            lines += [Line(heading, layout="heading")] * bool(heading)
            lines += [_item(unit, request.kind) for unit in units]
        cut = say("sheets.shown", language, count=_MOST_LISTED, total=len(found))
        notices += [Notice(code="list_cut_short", message=cut)] * (len(found) > _MOST_LISTED)
    is_empty = not any(line.quotes for line in lines)
    return None if is_empty and request.subject else Draft(lines, "none" if is_empty else "sure", notices)


def _is_one(unit: Unit, request: Listing) -> bool:
    if not PATTERNS[request.kind].search(unit.standing) or len(unit.text.split()) < 2:
        return False
    paragraph = unit.passage.text[unit.part.start : unit.part.end]
    return request.subject <= set(terms(f"{unit.heading} {paragraph}"))


def _item(unit: Unit, kind: str) -> Line:
    [line], match = as_lines([unit]), PATTERNS[kind].search(unit.text)
    emphasis = match.span() if match and kind in ("deadline", "amount", "date") else None
    return replace(line, layout="item", prefix="- ", emphasis=emphasis)
