"""Quotes the provisions that a question names, and says which do not exist."""

from contextlib import suppress

from rag_core.errors import ModelError
from rag_core.library.reference_graph import Graph
from rag_core.messages import Language, say
from rag_core.models.local_models import Reranker
from rag_core.quoting.drafts import Draft, Line
from rag_core.quoting.excerpts import excerpt
from rag_core.quoting.lines import as_lines
from rag_core.reading.references.numbers import key, label
from rag_core.reading.references.parts import part_span
from rag_core.schemas import Notice
from rag_core.search.law.lookup import Entry
from rag_core.search.units import Unit, units_of
from rag_core.text.terms import terms

ROOM = 1100
"""Characters of one provision, when it is the only one."""
_UNITS_SCORED = 8
_CLEARLY_BETTER = 1.5
_NEEDED_WITH_ITS_WORDS = -4.0


def heading(entry: Entry) -> Line:
    title = entry.provision.title if entry.provision else ""
    return Line(f"{entry.target}: {title}" if title else str(entry.target), layout="heading")


def quoted(entry: Entry, room: int, language: Language, focus: Unit | None = None) -> Draft:
    every = [unit for passage in entry.passages for unit in units_of(passage)]
    wanted = _named_units(entry, every)
    section = Draft([heading(entry)])
    if wanted is None:
        parts = "".join(part if "." in part else f"({part})" for part in entry.parts)
        section.lines.append(Line(say("legal.no_such_part", language, part=parts, provision=entry.target.label)))
    units = wanted or every
    taken = set(excerpt(focus, every).units) if focus else set()
    if not focus or sum(len(unit.text) for unit in units[: units.index(focus) + 1]) <= room / 2:
        taken |= set(_opening(units, room))
    if wanted and wanted[0] != every[0] and len(entry.parts) > 1:
        taken |= set((_named_units(entry, every, depth=1) or [])[:1])
    section.lines.extend(as_lines(sorted(taken, key=lambda unit: unit.place)))
    if not taken >= set(units):
        section.notices.append(
            Notice(code="provision_cut_short", message=say("legal.cut_short", language, provision=entry.target))
        )
    return section


def best_unit(entry: Entry, subject: str, reranker: Reranker) -> Unit | None:
    """The sentence that answers a question about the provision, unless its opening does as well."""
    every = [unit for passage in entry.passages for unit in units_of(passage)]
    units, asked = [unit for unit in _named_units(entry, every) or every if unit.is_prose], set(terms(subject))
    if len(units) < 2:
        return None
    opening = _opening(units, ROOM // 3)
    others = sorted(units[len(opening) :], key=lambda unit: -len(asked & set(terms(unit.text))))[:_UNITS_SCORED]
    with suppress(ModelError):  # the opening will do
        first, *logits = reranker.logits(
            subject, [" ".join(unit.text for unit in opening), *(unit.text for unit in others)]
        )
        if logits:
            best = others[logits.index(max(logits))]
            needed = _NEEDED_WITH_ITS_WORDS if asked & set(terms(best.text)) else 0
            if max(logits) > max(first + _CLEARLY_BETTER, needed):
                return best
    return None


def _named_units(entry: Entry, units: list[Unit], depth: int | None = None) -> list[Unit] | None:
    places = list(dict.fromkeys((unit.passage, unit.part) for unit in units))
    span = part_span([passage.text[part.start : part.end] for passage, part in places], entry.parts[:depth])
    return (
        None
        if span is None
        else [unit for unit in units if (unit.passage, unit.part) in places[span.start : span.stop]]
    )


def _opening(units: list[Unit], room: int) -> list[Unit]:
    """Whole sentences, and never just a title or a lead-in. Examples and local amendments are not the rule itself."""
    taken: list[Unit] = []
    size = 0
    for unit in units:
        is_enough = size > 60 and not taken[-1].text.endswith(("—", "–", ":", "-"))
        is_aside = unit.kind == "label" or unit.text.startswith("Illustration")
        if (is_enough and (size + len(unit.text) > room or is_aside)) or size > 2 * room:
            break
        taken.append(unit)
        size += len(unit.text)
    return taken


def absence(entry: Entry, graph: Graph, language: Language) -> Line:
    """A gap in an act's numbers may be a heading that was misread, so it is not said not to exist."""
    target = entry.target
    if isinstance(target.act, str) or not entry.is_missing:
        why = "act_unknown" if not target.act else "act_absent" if isinstance(target.act, str) else "act_out_of_scope"
        return Line(say(f"legal.{why}", language, act=target.act_name, provision=target.label))
    numbers = list(graph.provisions(target.act))
    is_gap = target.number.isdigit() and key(numbers[0]) < key(target.number) < key(numbers[-1])
    first, last = (label(target.unit, number) for number in (numbers[0], numbers[-1]))
    words = say(
        "legal.not_found" if is_gap else "legal.no_such_provision",
        language,
        act=target.act_name,
        provision=target.label,
        first=first,
        last=last,
    )
    others = [act.title for act in graph.having(target.unit, target.number) if act.unit == target.unit]
    return Line(
        " ".join([words, *([say("legal.elsewhere", language, acts="; ".join(others))] if others else [])]), "computed"
    )
