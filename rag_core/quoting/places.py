"""One place in a document, as it is quoted: the best sentence with as much of its surroundings as there is room for."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import takewhile

from rag_core.quoting.excerpts import excerpt, whole_list
from rag_core.search.units import Unit

_ALSO_LIKELY = 0.08
"""Another paragraph, item or row of the section is quoted too if it has this share of the best sentence's chance."""
_MOST_BEFORE = 330
"""The sentence that answers starts within about this many characters, so that it is seen at once."""


@dataclass(frozen=True)
class QuotedPlace:
    lead: Unit
    around: list[Unit]
    units: list[Unit]
    is_cut_short: bool

    @property
    def size(self) -> int:
        return _size(self.units)


def place_of(lead: Unit, around: list[Unit], chances: Mapping[Unit, float], room: int) -> QuotedPlace:
    """What the lead cannot do without is quoted even if it takes more than `room` characters."""
    needed = excerpt(lead, around)
    taken = set(needed.units)
    for addition in _additions(lead, around, chances):
        grown = taken | set(addition)
        before = [unit for unit in grown if unit.place < lead.place]
        is_lead_in_view = _size(before) <= _MOST_BEFORE or set(before) <= taken
        if _size(grown) <= room and is_lead_in_view:
            taken = grown
    return QuotedPlace(lead, around, sorted(taken, key=lambda unit: unit.place), needed.is_cut_short)


def _additions(lead: Unit, around: list[Unit], chances: Mapping[Unit, float]) -> Iterator[list[Unit]]:
    """Yields what to add, the most wanted first. Each joins on to the lead, so that no paragraph has a gap in it."""
    at = around.index(lead)
    block = [unit for unit in around if unit.shares_block(lead)]
    yield block
    yield whole_list(lead, around)
    likely = [unit for unit in around if unit != lead and chances.get(unit, 0) >= _ALSO_LIKELY * chances.get(lead, 1)]
    for unit in sorted(likely, key=lambda unit: -chances[unit]):
        first, last = sorted([at, around.index(unit)])
        is_entry = unit.kind in ("item", "row") and not unit.shares_block(lead)
        yield excerpt(unit, around).units if is_entry else [*around[first : last + 1], *excerpt(unit, around).units]
    # An exception usually comes after its rule, so what follows the lead goes before what precedes it.
    own = block.index(lead)
    yield from (block[own : stop + 1] for stop in range(own + 1, len(block)))
    yield from (block[start:own] for start in range(own - 1, -1, -1))
    provisos = list(takewhile(_is_proviso, around[around.index(block[-1]) + 1 :]))
    yield from ([*block[own:], *provisos[: stop + 1]] for stop in range(len(provisos)))


def _is_proviso(unit: Unit) -> bool:
    """Within a provision, a paragraph with no number of its own qualifies the one before it."""
    is_numbered = unit.passage.text[unit.part.start].isdigit()
    return bool(unit.passage.provision) and unit.kind == "paragraph" and not is_numbered


def _size(units: Iterable[Unit]) -> int:
    return sum(len(unit.text) + 1 for unit in units)
