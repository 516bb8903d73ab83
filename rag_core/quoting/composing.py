"""Makes the quoted answer: one place if we are sure, and otherwise the nearest few, each under its heading."""

from collections.abc import Callable
from dataclasses import replace

from rag_core.library.corpus import Corpus
from rag_core.messages import Language, say
from rag_core.quoting.disowning import is_disowned
from rag_core.quoting.drafts import Draft, Line
from rag_core.quoting.excerpts import surroundings
from rag_core.quoting.lines import as_lines, credit
from rag_core.quoting.places import QuotedPlace, place_of
from rag_core.search.conflicts import disagreeing
from rag_core.search.evidence import Evidence
from rag_core.search.second_hop import completing
from rag_core.search.sentences import Candidate
from rag_core.search.units import Unit
from rag_core.storage.records import Quote
from rag_core.text.normalising import letters

_ROOM = 560
"""A sure answer's place may grow to this many characters."""
_ROOMS_WHEN_UNSURE = (280, 240, 200)
_ENOUGH_WHEN_UNSURE = 470
"""A third place is offered only while the first two are shorter than this together."""
_WORTH_OFFERING = 0.01
_LONGEST_PATH = 45
"""If two headings together are longer than this, only the nearer one is shown."""


def compose(corpus: Corpus, evidence: Evidence) -> Draft:
    query, lead = evidence.results.query, evidence.sentences[0]
    is_sure = evidence.certainty != "unsure"
    chances = {sentence.unit: sentence.chance for sentence in evidence.sentences}

    def place(unit: Unit, room: int) -> QuotedPlace:
        return place_of(unit, surroundings(corpus, unit.passage), chances, room)

    conflicting = disagreeing(evidence.sentences, query)
    second = evidence.second_hop and completing(lead, evidence.results, evidence.second_hop)
    if others := conflicting or ([second] if second else []):
        places = [place(unit, _ROOM // (1 + len(others))) for unit in [lead.unit, *others]]
    else:
        places = [place(lead.unit, _ROOM)] if is_sure else _nearest(evidence.sentences, place)
    acts = {hit.passage.document for hit in evidence.results.hits if hit.passage.kind == "act"}
    lines = _lines(
        places, query.language, name_sources=bool(conflicting), name_acts=len(acts) > 1, name_places=not is_sure
    )
    if is_sure:
        draft = Draft([with_bold(line, evidence.answering_words) for line in _with_lead_marked(lines, lead.unit)])
    else:
        draft = Draft([Line(say("answers.unsure", query.language)), *lines], "unsure")
    if conflicting:
        draft = draft.with_notice("conflict", say("answers.conflict"))
    if any(place.is_cut_short for place in places):
        draft = draft.with_notice("list_cut_short", say("answers.list_cut_short"))
    return draft


def _nearest(sentences: list[Candidate], place: Callable[[Unit, int], QuotedPlace]) -> list[QuotedPlace]:
    places: list[QuotedPlace] = []
    for sentence in sentences:
        is_enough = len(places) > 1 and sum(shown.size for shown in places) > _ENOUGH_WHEN_UNSURE
        if is_enough or len(places) == len(_ROOMS_WHEN_UNSURE):
            break
        if sentence.chance < _WORTH_OFFERING * sentences[0].chance and len(places) > 1:
            break
        said = [letters(unit.text) for shown in places for unit in shown.units]
        if letters(sentence.unit.text) not in said:
            new = place(sentence.unit, _ROOMS_WHEN_UNSURE[len(places)])
            if not (places and is_disowned(new.lead, new.around)):
                places = _with_place(places, new)
    return places


def _with_place(places: list[QuotedPlace], new: QuotedPlace) -> list[QuotedPlace]:
    """Adds a place or, if its section is quoted already, adds its units there."""
    for n, shown in enumerate(places):
        if new.lead in shown.around and new.lead.heading == shown.lead.heading:
            units = sorted({*shown.units, *new.units}, key=lambda unit: unit.place)
            return [*places[:n], replace(shown, units=units), *places[n + 1 :]]
    return [*places, new]


def _with_lead_marked(lines: list[Line], lead: Unit) -> list[Line]:
    if sum(line.support == "quoted" and line.layout != "header_row" for line in lines) < 2:
        return lines
    return [replace(line, is_key=line.support == "quoted" and line.text == lead.text) for line in lines]


def _lines(
    places: list[QuotedPlace], language: Language, *, name_sources: bool, name_acts: bool, name_places: bool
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
        lines += as_lines(place.units)
    return lines


def _heading(place: QuotedPlace, name_acts: bool) -> str:
    passage = place.lead.passage
    path = passage.heading.split(" > ")
    if not passage.provision:
        heading = place.lead.heading
        return heading if len(heading) <= _LONGEST_PATH else heading.rpartition(" > ")[2]
    # A provision's first sentence often has its title in it.
    is_quoted = any(letters(unit.text).startswith(letters(path[-1])) for unit in place.units)
    titles = []
    if name_acts:
        titles.append(path[0])
    if not is_quoted:
        titles.append(path[-1])
    return ", ".join(dict.fromkeys(titles))


def with_bold(line: Line, words: Quote | None) -> Line:
    """Returns the line with the answering words in bold, if they are in it."""
    if not words:
        return line
    if not any(quote.passage == words.passage and quote.start <= words.start < quote.end for quote in line.quotes):
        return line
    start = words.start - words.passage.text.find(line.text, line.quotes[0].start)
    is_here = start >= 0 and line.text.startswith(words.text, start) and "`" not in line.text
    return replace(line, emphasis=(start, start + len(words.text))) if is_here else line
