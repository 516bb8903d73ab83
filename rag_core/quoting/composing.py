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
"""Characters within which more may join the best quote."""
_MOST_PLACES = 3
_TORN = 0.07
"""A sure answer takes another sentence only if it has this much of the best one's chance."""
_WORTH_OFFERING = 0.005
_LONGEST_PATH = 45
"""Of two headings. Past this, the nearer one stands alone."""
_A_LINE = 30
"""What a heading and a marker take."""

_Near = Callable[[StoredPassage], list[Unit]]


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
    query, lead, is_sure = evidence.results.query, evidence.sentences[0], evidence.certainty != "unsure"
    opposed = disagreeing(evidence.sentences, query)
    near: _Near = cache(partial(surroundings, corpus))
    places = [_place(unit, near, with_list=True) for unit in [lead.unit, *opposed]]
    if not opposed:
        _add_others(evidence, places, near)
    acts = {hit.passage.document for hit in evidence.results.hits if hit.passage.kind == "act"}
    lines = _lines(places, query.language, name_sources=bool(opposed), name_acts=len(acts) > 1, name_places=not is_sure)
    if is_sure:
        draft = Draft([with_bold(line, evidence.answering_words) for line in lines])
    else:
        draft = Draft([Line(say("answers.unsure", query.language)), *lines], "unsure")
    if opposed:
        draft = draft.with_notice("conflict", say("answers.conflict"))
    if any(place.is_cut_short for place in places):
        draft = draft.with_notice("list_cut_short", say("answers.list_cut_short"))
    return draft


def _add_others(evidence: Evidence, places: list[_Place], near: _Near) -> None:
    results, is_sure = evidence.results, evidence.certainty != "unsure"
    others = _runners_up(evidence.sentences, results, is_sure)
    if evidence.second_hop and (second := completing(evidence.sentences[0], results, evidence.second_hop)):
        others.insert(0, second)
    room = _ROOM if is_sure else _ROOM - len(say("answers.unsure", results.query.language))
    for unit in others:
        _add(unit, places, near, room)
    for unit in others:
        if not is_sure and len(places) == 1 and unit not in places[0].around:
            _add(unit, places, near, math.inf)  # an unsure answer offers a second place, room or no room


def _runners_up(evidence: list[Candidate], results: Results, is_sure: bool) -> list[Unit]:
    """Those first that give the most chance for their length."""
    lead, *others = evidence
    likely = [
        sentence for sentence in others if sentence.chance >= (_TORN if is_sure else _WORTH_OFFERING) * lead.chance
    ]
    if is_sure and results.query.last_turn and lead.signals["coverage"] == 1:
        # It has all of a follow-up's own words. The rest answer the earlier question, or are about something else.
        likely = [
            sentence
            for sentence in likely
            if sentence.signals["coverage"] and sentence.unit.passage.document == lead.unit.passage.document
        ]
    return [
        candidate.unit
        for candidate in sorted(likely, key=lambda sentence: -sentence.chance / (len(sentence.unit.text) + _A_LINE))
    ]


def _place(unit: Unit, near: _Near, *, with_list: bool = False) -> _Place:
    around = near(unit.passage)
    needed = excerpt(unit, around)
    return _Place(unit, around, {*needed.units, *(whole_list(unit, around) if with_list else [])}, needed.is_cut_short)


def _add(unit: Unit, places: list[_Place], near: _Near, room: float) -> None:
    """The unit with all that it needs, or if that does not fit, nothing."""
    if any(letters(unit.text) in letters(other.text) for place in places for other in place.taken):
        return
    new = _place(unit, near)
    new.taken -= {other for place in places for other in place.taken}
    home = next((place for place in places if unit in place.around and unit.heading == place.lead.heading), None)
    fits = sum(place.size for place in places) + new.size - _A_LINE * bool(home) <= room
    if is_disowned(unit, new.around) or not fits:
        return
    if home:
        home.taken |= new.taken
    elif len(places) < _MOST_PLACES:
        places.append(new)


def _lines(
    places: list[_Place], language: Language, *, name_sources: bool, name_acts: bool, name_places: bool
) -> list[Line]:
    """Once one source is credited, the next must be too, or it would seem to be by the same hand."""
    passages = [place.lead.passage for place in places]
    name_sources = name_sources or any(credit(passage, language) for passage in passages)
    lines: list[Line] = []
    for n, place in enumerate(places):
        is_new_source = not n or passages[n].document != passages[n - 1].document
        lines += credit(passages[n], language, always=name_sources) if is_new_source else []
        # Text with no heading goes under its file's name, where it would otherwise seem to belong to the place above.
        needs_name = (n > 0 and bool(passages[n - 1].heading)) or (is_new_source and (name_places or n > 0))
        is_bare = not (place.lead.heading or (name_sources and is_new_source))
        heading = passages[n].source if needs_name and is_bare else _heading(place, name_acts)
        lines += [Line(heading, layout="heading")] if heading else []
        lines += [Line(say("answers.disowned", language))] if is_disowned(place.lead, place.around) else []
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
    return ", ".join(dict.fromkeys([path[0]] * name_acts + [path[-1]] * (not is_quoted)))


def _in_order(place: _Place) -> list[Unit]:
    """The sentence that answers comes first, after only what it leans on. Rows and steps keep their own order."""
    units = sorted(place.taken, key=lambda unit: unit.place)
    opening = min(unit.place for unit in [*excerpt(place.lead, place.around).units] if unit in place.taken)
    if place.lead.kind != "paragraph":
        return units
    return [unit for unit in units if unit.place >= opening] + [unit for unit in units if unit.place < opening]


def with_bold(line: Line, words: Quote | None) -> Line:
    if not words or not any(q.passage == words.passage and q.start <= words.start < q.end for q in line.quotes):
        return line
    start = words.start - words.passage.text.find(line.text, line.quotes[0].start)
    is_here = start >= 0 and line.text.startswith(words.text, start) and "`" not in line.text
    return replace(line, emphasis=(start, start + len(words.text))) if is_here else line
