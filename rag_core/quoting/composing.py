"""Puts the best sentences together so that they read as one answer, each place under its heading."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial

from rag_core.library.corpus import Corpus
from rag_core.messages import Language, say
from rag_core.quoting.drafts import Draft, Line
from rag_core.quoting.excerpts import excerpt, is_disowned, surroundings, whole_list
from rag_core.quoting.lines import as_lines, credit
from rag_core.search.conflicts import disagreeing
from rag_core.search.evidence import Evidence
from rag_core.search.hybrid import Results
from rag_core.search.second_hop import completing
from rag_core.search.sentences import Candidate
from rag_core.search.units import Unit
from rag_core.storage.records import Quote, StoredPassage
from rag_core.text.normalising import letters

_ROOM = 620
"""More sentences may join the best quote while the answer stays within this many characters."""
_MOST_PLACES = 3
_TORN = 0.07
"""A sure answer takes another sentence only if it has this much of the best one's chance."""
_WORTH_OFFERING = 0.005
_LONGEST_PATH = 45
"""If two headings together are longer than this, only the nearer one is shown."""
_A_LINE = 30
"""A heading and a citation marker take about this many characters."""

_Near = Callable[[StoredPassage], list[Unit]]
"""A function that returns the units of a passage and of its neighbours."""


@dataclass
class _Place:
    """The units taken from one section."""

    lead: Unit
    around: list[Unit]
    taken: set[Unit]
    is_cut_short: bool = False

    @property
    def size(self) -> int:
        return _A_LINE + sum(len(unit.text) + 1 for unit in self.taken)


def compose(corpus: Corpus, evidence: Evidence) -> Draft:
    query = evidence.results.query
    lead = evidence.sentences[0]
    is_sure = evidence.certainty != "unsure"
    conflicting = disagreeing(evidence.sentences, query)
    near: _Near = cache(partial(surroundings, corpus))
    places = [_place(unit, near, with_list=True) for unit in [lead.unit, *conflicting]]
    if not conflicting:
        _add_others(evidence, places, near)
    acts = {hit.passage.document for hit in evidence.results.hits if hit.passage.kind == "act"}
    lines = _lines(
        places, query.language, name_sources=bool(conflicting), name_acts=len(acts) > 1, name_places=not is_sure
    )
    if is_sure:
        draft = Draft([with_bold(line, evidence.answering_words) for line in lines])
    else:
        draft = Draft([Line(say("answers.unsure", query.language)), *lines], "unsure")
    if conflicting:
        draft = draft.with_notice("conflict", say("answers.conflict"))
    if any(place.is_cut_short for place in places):
        draft = draft.with_notice("list_cut_short", say("answers.list_cut_short"))
    return draft


def _add_others(evidence: Evidence, places: list[_Place], near: _Near) -> None:
    results = evidence.results
    is_sure = evidence.certainty != "unsure"
    others = _runners_up(evidence.sentences, results, is_sure)
    if evidence.second_hop and (second := completing(evidence.sentences[0], results, evidence.second_hop)):
        others.insert(0, second)
    room = _ROOM if is_sure else _ROOM - len(say("answers.unsure", results.query.language))
    for unit in others:
        _add(unit, places, near, room)
    for unit in others:
        if not is_sure and len(places) == 1 and unit not in places[0].around:
            _add(unit, places, near, math.inf)  # an unsure answer offers a second place, room or no room


def _runners_up(sentences: list[Candidate], results: Results, is_sure: bool) -> list[Unit]:
    """Returns the other sentences that are worth quoting. Those with the most chance for their length come first."""
    lead, *others = sentences
    least_chance = (_TORN if is_sure else _WORTH_OFFERING) * lead.chance
    likely = [sentence for sentence in others if sentence.chance >= least_chance]
    if is_sure and results.query.last_turn and lead.signals["coverage"] == 1:
        # The best sentence has all of a follow-up's own words. A sentence with none of them, or from another
        # document, answers the earlier question or is about something else.
        likely = [
            sentence
            for sentence in likely
            if sentence.signals["coverage"] and sentence.unit.passage.document == lead.unit.passage.document
        ]
    likely.sort(key=lambda sentence: -sentence.chance / (len(sentence.unit.text) + _A_LINE))
    return [sentence.unit for sentence in likely]


def _place(unit: Unit, near: _Near, *, with_list: bool = False) -> _Place:
    around = near(unit.passage)
    needed = excerpt(unit, around)
    list_units = whole_list(unit, around) if with_list else []
    return _Place(unit, around, {*needed.units, *list_units}, needed.is_cut_short)


def _add(unit: Unit, places: list[_Place], near: _Near, room: float) -> None:
    """Adds a unit to the places with all the context that it needs. If that does not fit, it adds nothing."""
    if any(letters(unit.text) in letters(other.text) for place in places for other in place.taken):
        return
    new = _place(unit, near)
    new.taken -= {other for place in places for other in place.taken}
    home = next((place for place in places if unit in place.around and unit.heading == place.lead.heading), None)
    added_size = new.size - _A_LINE if home else new.size  # joining a place takes no new heading
    fits = sum(place.size for place in places) + added_size <= room
    if is_disowned(unit, new.around) or not fits:
        return
    if home:
        home.taken |= new.taken
    elif len(places) < _MOST_PLACES:
        places.append(new)


def _lines(
    places: list[_Place], language: Language, *, name_sources: bool, name_acts: bool, name_places: bool
) -> list[Line]:
    """Sets out each place under its credit and heading.

    Once one source is credited the next must be too, or it would seem to be by the same author.
    """
    passages = [place.lead.passage for place in places]
    name_sources = name_sources or any(credit(passage, language) for passage in passages)
    lines: list[Line] = []
    for n, place in enumerate(places):
        is_new_source = n == 0 or passages[n].document != passages[n - 1].document
        if is_new_source:
            lines += credit(passages[n], language, always=name_sources)
        # Text with no heading goes under its file's name, where it would otherwise seem to belong to the place above.
        needs_name = (n > 0 and bool(passages[n - 1].heading)) or (is_new_source and (name_places or n > 0))
        is_bare = not (place.lead.heading or (name_sources and is_new_source))
        heading = passages[n].source if needs_name and is_bare else _heading(place, name_acts)
        if heading:
            lines.append(Line(heading, layout="heading"))
        if is_disowned(place.lead, place.around):
            lines.append(Line(say("answers.disowned", language)))
        lines += as_lines(_in_order(place))
    return lines


def _heading(place: _Place, name_acts: bool) -> str:
    passage = place.lead.passage
    path = passage.heading.split(" > ")
    if not passage.provision:
        heading = place.lead.heading
        return heading if len(heading) <= _LONGEST_PATH else heading.rpartition(" > ")[2]
    # A provision's first sentence often has its title in it.
    is_quoted = any(letters(unit.text).startswith(letters(path[-1])) for unit in place.taken)
    titles = []
    if name_acts:
        titles.append(path[0])
    if not is_quoted:
        titles.append(path[-1])
    return ", ".join(dict.fromkeys(titles))


def _in_order(place: _Place) -> list[Unit]:
    """The sentence that answers comes first, after only what it leans on. Rows and steps keep their own order."""
    units = sorted(place.taken, key=lambda unit: unit.place)
    opening = min(unit.place for unit in excerpt(place.lead, place.around).units if unit in place.taken)
    if place.lead.kind != "paragraph":
        return units
    return [unit for unit in units if unit.place >= opening] + [unit for unit in units if unit.place < opening]


def with_bold(line: Line, words: Quote | None) -> Line:
    """Returns the line with the answering words in bold, if they are in it."""
    if not words:
        return line
    if not any(quote.passage == words.passage and quote.start <= words.start < quote.end for quote in line.quotes):
        return line
    start = words.start - words.passage.text.find(line.text, line.quotes[0].start)
    is_here = start >= 0 and line.text.startswith(words.text, start) and "`" not in line.text
    return replace(line, emphasis=(start, start + len(words.text))) if is_here else line
