"""Puts the chosen units together so that they read as one answer."""

from rag_core.answering.asking_for import asks_for_a_fact
from rag_core.answering.drafts import Draft, Line
from rag_core.answering.quoting.choosing import Choice
from rag_core.answering.quoting.conflicts import disagreeing
from rag_core.answering.quoting.context import excerpt, is_disowned, surroundings
from rag_core.answering.quoting.credits import credit
from rag_core.answering.quoting.units import Unit, as_lines
from rag_core.answering.wording import say
from rag_core.retrieval.searching import Results
from rag_core.schemas import Notice
from rag_core.storage.catalog import Catalog
from rag_core.text.language import Language, language_of
from rag_core.text.normalising import letters

_ROOM = 600
"""Characters within which more may join the best quote."""
_ROOM_TO_READ_ON = 450
_MOST_RUNNERS_UP = 3
# How close a runner-up's score must be. The further away it stands, the more it makes the answer read like a list.
_MARGIN_IN_PASSAGE = 3.0
_MARGIN_IN_DOCUMENT = 2.0
_MARGIN_ELSEWHERE = 0.5


class _Stretch:
    """The units taken from around one passage."""

    def __init__(self, lead: Unit, catalog: Catalog) -> None:
        self.lead = lead
        self.around = surroundings(catalog, lead.passage)
        self.taken: set[Unit] = set()
        self.is_cut_short = False

    def take(self, unit: Unit, room: float) -> bool:
        """The unit with all that it needs, or if that does not fit, nothing."""
        extra = excerpt(unit, self.around)
        if sum(len(each.text) for each in set(extra.units) - self.taken) > room:
            return False
        self.taken.update(extra.units)
        self.is_cut_short |= extra.is_cut_short
        return True


def compose(choices: list[Choice], results: Results, catalog: Catalog, second_step: Unit | None = None) -> Draft:
    lead, query = choices[0], results.query
    opposed = disagreeing(lead, results)
    stretches = [_Stretch(unit, catalog) for unit in [lead.unit, *opposed]]
    for stretch in stretches:
        stretch.take(stretch.lead, float("inf"))
    if not opposed:
        if second_step:
            _add_runner_up(second_step, stretches, catalog)
        for choice in [choice for choice in choices[1:] if _is_runner_up(choice, lead)][:_MOST_RUNNERS_UP]:
            _add_runner_up(choice.unit, stretches, catalog)
        if not asks_for_a_fact(query.text):
            _read_on(stretches)
    is_cut_short = any(stretch.is_cut_short for stretch in stretches)
    codes = [code for code, applies in (("conflict", opposed), ("list_cut_short", is_cut_short)) if applies]
    notices = [Notice(code=code, message=say(code, query.language)) for code in codes]
    acts = {hit.passage.document for hit in results.hits if hit.passage.kind == "act"}
    return Draft(
        _lines(stretches, query.language, name_sources=bool(opposed), name_provisions=len(acts) > 1), notices=notices
    )


def _is_runner_up(choice: Choice, lead: Choice) -> bool:
    passage, first, gap = choice.unit.passage, lead.unit.passage, lead.score - choice.score
    if choice.unit.kind == lead.unit.kind == "row":  # rows look alike, and the one asked for should stand alone
        return gap <= _MARGIN_ELSEWHERE
    if passage.document == first.document:
        return gap <= (_MARGIN_IN_PASSAGE if passage.id == first.id else _MARGIN_IN_DOCUMENT)
    # In another language it is most likely the same statement again.
    return gap <= _MARGIN_ELSEWHERE and language_of(passage.text) == language_of(first.text)


def _add_runner_up(unit: Unit, stretches: list[_Stretch], catalog: Catalog) -> None:
    if any(letters(unit.text) in letters(other.text) for stretch in stretches for other in stretch.taken):
        return
    room = _ROOM - _size(stretches)
    home = next((each for each in stretches if any(unit.passage.id == other.passage.id for other in each.taken)), None)
    if home and unit in home.around:
        home.take(unit, room)
    elif len(stretches) < 2:
        stretch = _Stretch(unit, catalog)
        if not is_disowned(unit, stretch.around) and stretch.take(unit, room):
            stretches.append(stretch)


def _read_on(stretches: list[_Stretch]) -> None:
    """A manual states the problem and then the remedy, and it is the problem that matches the question."""
    first = stretches[0]
    for unit in first.around[first.around.index(first.lead) + 1 :]:
        if unit in first.taken and unit.kind == "paragraph":
            continue
        # A list, table or code block completes the answer, or else belongs to another one.
        is_another_entry = unit.kind != "paragraph" or unit.part.callout != first.lead.part.callout
        if is_another_entry or first.lead.kind == "row" or not first.take(unit, _ROOM_TO_READ_ON - _size(stretches)):
            return


def _size(stretches: list[_Stretch]) -> int:
    return sum(len(unit.text) for stretch in stretches for unit in stretch.taken)


def _lines(stretches: list[_Stretch], language: Language, *, name_sources: bool, name_provisions: bool) -> list[Line]:
    """Once one source is credited, the next must be too, or it would seem to be by the same hand."""
    passages = [stretch.lead.passage for stretch in stretches]
    name_sources = name_sources or any(credit(passage, language) for passage in passages)
    lines: list[Line] = []
    for n, stretch in enumerate(stretches):
        if not n or passages[n].document != passages[n - 1].document:
            lines += credit(passages[n], language, always=name_sources)
        if name_provisions and passages[n].provision and (not n or passages[n].heading != passages[n - 1].heading):
            path = passages[n].heading.split(" > ")
            lines.append(Line(", ".join(dict.fromkeys([path[0], path[-1]])), layout="heading"))
        if is_disowned(stretch.lead, stretch.around):
            lines.append(Line(say("disowned", language)))
        lines += as_lines(sorted(stretch.taken, key=lambda unit: unit.place))
    return lines
