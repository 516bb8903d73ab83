"""Quotes the provisions that a question names, and says which do not exist."""

from contextlib import suppress

from rag_core.errors import ModelError
from rag_core.library.reference_graph import Graph
from rag_core.messages import Language, listed, say
from rag_core.models.reader import Reader, ReaderText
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
"""This many characters of a provision are quoted when it is the only one."""
_UNITS_SCORED = 8
_CLEARLY_BETTER = 1.5
_NEEDED_WITH_ITS_WORDS = -4.0


def heading(entry: Entry) -> Line:
    title = entry.provision.title if entry.provision else ""
    return Line(f"{entry.target}: {title}" if title else str(entry.target), layout="heading")


def quoted(entry: Entry, room: int, language: Language, focus: Unit | None = None) -> Draft:
    """Quotes a provision, or the part that was asked for, in about `room` characters. `focus` is always included."""
    all_units = [unit for passage in entry.passages for unit in units_of(passage)]
    named_units = _named_units(entry, all_units)
    section = Draft([heading(entry)])
    if named_units is None:
        parts = "".join(part if "." in part else f"({part})" for part in entry.parts)
        section.lines.append(Line(say("legal.no_such_part", language, part=parts, provision=entry.target.label)))
    units = named_units or all_units
    taken = set(excerpt(focus, all_units).units) if focus else set()
    if not focus or sum(len(unit.text) for unit in units[: units.index(focus) + 1]) <= room / 2:
        taken |= set(_opening(units, room))
    if named_units and named_units[0] != all_units[0] and len(entry.parts) > 1:
        taken |= set((_named_units(entry, all_units, depth=1) or [])[:1])
    section.lines.extend(as_lines(sorted(taken, key=lambda unit: unit.place)))
    if not taken >= set(units):
        section.notices.append(
            Notice(code="provision_cut_short", message=say("legal.cut_short", language, provision=entry.target))
        )
    if entry.other_parts:
        parts = listed(list(entry.other_parts), language, 5)
        message = say("legal.in_other_parts", language, provision=entry.target.label, parts=parts)
        section.notices.append(Notice(code="number_in_other_parts", message=message))
    return section


def best_unit(entry: Entry, subject: str, reader: Reader) -> Unit | None:
    """Returns the sentence that answers a question about the provision, or None if its opening does as well."""
    all_units = [unit for passage in entry.passages for unit in units_of(passage)]
    units = [unit for unit in _named_units(entry, all_units) or all_units if unit.is_prose]
    asked = set(terms(subject))
    if len(units) < 2:
        return None
    opening = _opening(units, ROOM // 3)
    others = sorted(units[len(opening) :], key=lambda unit: -len(asked & set(terms(unit.text))))[:_UNITS_SCORED]
    with suppress(ModelError):  # the opening will do
        texts = [" ".join(unit.text for unit in opening), *(unit.text for unit in others)]
        verdicts = reader.read(subject, [ReaderText.of_one_sentence(text) for text in texts])
        opening_logit, *logits = (verdict.answers for verdict in verdicts)
        if logits:
            best = others[logits.index(max(logits))]
            threshold = _NEEDED_WITH_ITS_WORDS if asked & set(terms(best.text)) else 0
            if max(logits) > max(opening_logit + _CLEARLY_BETTER, threshold):
                return best
    return None


def _named_units(entry: Entry, units: list[Unit], depth: int | None = None) -> list[Unit] | None:
    """Returns the units of the sub-section that was asked for, or None if the provision has no such part."""
    places = list(dict.fromkeys((unit.passage, unit.part) for unit in units))
    span = part_span([passage.text[part.start : part.end] for passage, part in places], entry.parts[:depth])
    if span is None:
        return None
    return [unit for unit in units if (unit.passage, unit.part) in places[span.start : span.stop]]


def _opening(units: list[Unit], room: int) -> list[Unit]:
    """Returns the first units that fit in `room`: whole sentences, and never just a title or a lead-in.

    It stops at examples and local amendments, which are not the rule itself.
    """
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
    """Says why a provision was not found.

    A gap in an act's numbers may be a misread heading, so a number in a gap is reported as not found, not as absent.
    """
    target = entry.target
    if isinstance(target.act, str) or not entry.is_missing:
        if not target.act:
            why = "act_unknown"
        elif isinstance(target.act, str):
            why = "act_absent"
        else:
            why = "act_out_of_scope"
        return Line(say(f"legal.{why}", language, act=target.act_name, provision=target.label))
    numbers = list(graph.provisions(target.act))
    is_gap = target.number.isdigit() and key(numbers[0]) < key(target.number) < key(numbers[-1])
    first, last = (label(target.unit, number) for number in (numbers[0], numbers[-1]))
    message = say(
        "legal.not_found" if is_gap else "legal.no_such_provision",
        language,
        act=target.act_name,
        provision=target.label,
        first=first,
        last=last,
    )
    other_acts = [act.title for act in graph.having(target.unit, target.number) if act.unit == target.unit]
    if other_acts:
        message += " " + say("legal.elsewhere", language, acts="; ".join(other_acts))
    return Line(message, "computed")
