"""Finds, from a document's structure, the least that must come with a quote for it to be understood."""

import re
from dataclasses import dataclass
from itertools import takewhile

from rag_core.library.corpus import Corpus
from rag_core.quoting.disowning import framing
from rag_core.search.units import Unit, introduces, units_of
from rag_core.storage.records import StoredPassage
from rag_core.text.normalising import weight

_LONGEST_ITEM = 350
_LONGEST_LIST = 600
_LONGEST_SEQUEL = 1200
_LONGEST_TITLE = 30


@dataclass(frozen=True)
class Excerpt:
    units: list[Unit]
    is_cut_short: bool


def surroundings(corpus: Corpus, passage: StoredPassage) -> list[Unit]:
    """Returns the units of a passage and of its neighbours under the same heading, since a list may run on."""
    nearby = corpus.passages_near(passage, 2, 2)
    same_flow = [neighbour for neighbour in nearby if neighbour.is_note == passage.is_note]
    previous = [neighbour for neighbour in same_flow if neighbour.position < passage.position][-1:]
    later = [neighbour for neighbour in same_flow if neighbour.position > passage.position]
    before = [neighbour for neighbour in previous if neighbour.heading == passage.heading]
    after = takewhile(lambda neighbour: neighbour.heading == passage.heading, later)
    section = [*before, passage, *after]
    return [unit for passage in section for unit in units_of(passage)]


def excerpt(unit: Unit, units: list[Unit]) -> Excerpt:
    """Returns the unit with its subject or lead-in, what it introduces, and any warning or rebuttal."""
    at = units.index(unit)
    whole = _whole_item(units, at)
    sequel, is_cut_short = _sequel(units, whole[-1])
    chosen = {*whole, *_lead_in(units, at), *sequel}
    chosen |= {*framing(units, min(chosen), at), *_warnings(units, max(chosen))}
    return Excerpt([units[n] for n in sorted(chosen)], is_cut_short)


def whole_list(unit: Unit, units: list[Unit]) -> list[Unit]:
    """Returns the procedure, or the list with a lead-in, that an item belongs to, unless it is too long.

    A provision's paragraphs do not count as a list.
    """
    at = units.index(unit)
    if unit.kind != "item" or unit.passage.provision:
        return []
    before = list(takewhile(lambda other: other.kind == "item", reversed(units[:at])))
    items = [*reversed(before), *takewhile(lambda other: other.kind == "item", units[at:])]
    lead_in = [other for other in units[: at - len(before)][-1:] if introduces(other)]
    is_one_thing = lead_in or re.match(r"1[.)]", items[0].passage.text[items[0].part.start :])
    return [*lead_in, *items] if is_one_thing and sum(len(unit.text) for unit in items) <= _LONGEST_LIST else []


def _whole_item(units: list[Unit], at: int) -> list[int]:
    """Returns the indexes of a short list item's sentences, since an item is one statement however many it has."""
    unit = units[at]
    if unit.kind != "item" or unit.part.end - unit.part.start > _LONGEST_ITEM:
        return [at]
    return [n for n, other in enumerate(units) if other.shares_block(unit)]


def _lead_in(units: list[Unit], at: int) -> list[int]:
    """Returns the indexes of the units that introduce this one, such as a row's header or an item's parent."""
    unit = units[at]
    before = range(at - 1, -1, -1)
    if unit.kind == "row":
        return [n for n in before if units[n].kind == "header_row"][:1]
    if unit.kind == "code":
        return [at - 1] if at and units[at - 1].is_prose else []
    if unit.kind == "item":
        opening = next(n for n in range(at, -1, -1) if units[n].opens_part)
        parent = next((n for n in before if _is_under(unit, units[n])), None)
        if parent is not None and (units[parent].kind == "item" or introduces(units[parent])):
            return [opening, parent]
        return [opening]
    previous = units[at - 1] if at else None
    if previous and previous.is_prose:
        is_reply = previous.text.rstrip("*_").endswith("?")
        if is_reply or unit.opens_with_a_pronoun or unit.text[0].islower():
            return [at - 1]
    return []


def _sequel(units: list[Unit], at: int) -> tuple[list[int], bool]:
    """Returns the indexes of the list, table or code that a unit introduces, and whether it was cut short."""
    unit, following = units[at], units[at + 1 :]
    if not following or not unit.is_prose:
        return [], False
    first = following[0]
    # A question, or the few words that open a clause, is answered by what follows.
    is_title = (
        unit.opens_part and unit.shares_block(first) and weight(unit.text) <= _LONGEST_TITLE and unit.text.istitle()
    )
    if first.kind == "code" or (first.is_prose and (is_title or unit.text.rstrip("*_").endswith("?"))):
        return [at + 1], False
    if first.kind == "paragraph" or not first.opens_part:
        # Without a colon, only a sentence that goes on to show the code is needed.
        shows_code = len(following) > 1 and following[1].kind == "code" and introduces(first) and len(first.text) < 80
        if shows_code:
            return [at + 1, at + 2], False
        if introduces(unit) and (len(unit.text) > 200 or unit.text.rstrip("*_").endswith((":", "："))):
            return [at + 1], False
        return [], False
    if first.kind == "label" or (first.kind == "item" and not _is_under(first, unit)):
        return [], False
    if (
        not introduces(unit)
        and unit.kind != "item"
        and not re.match(r"\(?1[.)]|①", first.passage.text[first.part.start :])
    ):
        return [], False
    taken: list[int] = []
    size = 0
    for n, other in enumerate(following, at + 1):
        belongs = _is_under(other, unit) if first.kind == "item" else other.kind.endswith("row")
        if not belongs:
            break
        size += len(other.text)
        if size > _LONGEST_SEQUEL and other.opens_part:
            return taken, True
        if other.kind != "header_row" or other is first:
            taken.append(n)
    return taken, False


def _warnings(units: list[Unit], last: int) -> list[int]:
    """Returns the indexes of the units in a warning box that comes just after the unit at `last`."""
    following = enumerate(units[last + 1 : last + 4], last + 1)
    return [n for n, _ in takewhile(lambda pair: pair[1].is_warning, following)]


def _is_under(unit: Unit, above: Unit) -> bool:
    """Says whether a unit is nested under another.

    A PDF does not say how its lists nest, but a change of marker after a lead-in does.
    """
    if unit.kind == above.kind == "item" and unit.part.depth == above.part.depth and unit.passage.page:
        return introduces(above) and _marker_style(unit) != _marker_style(above)
    return unit.part.depth > above.part.depth


def _marker_style(item: Unit) -> str:
    """Reduces a list marker to its style, so that "(b)" and "(c)" both give "(a)"."""
    marker = item.passage.text[item.part.start : item.part.end].split()[0].rpartition("[")[2]
    return re.sub(r"\d+[A-Z]*", "1", re.sub("[a-z]+", "a", re.sub("[①-⑳].*", "①", marker)))
