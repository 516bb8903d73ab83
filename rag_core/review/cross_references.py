"""Finds what a contract's sentence depends on: a section that it is subject to, and a term that is defined."""

import re

from rag_core.library.corpus import Corpus
from rag_core.messages import Language, say
from rag_core.quoting.drafts import Line
from rag_core.quoting.lines import as_lines
from rag_core.reading.references.mentions import find_mentions
from rag_core.reading.references.parts import part_span
from rag_core.search.units import Unit, quotable

_LEANS = re.compile(
    r"(?i)\b(?:subject to|except(?: as| for)?|notwithstanding|(?:set (?:forth|out)|provided|specified"
    r"|described) in)\b[^.;]{0,40}$"
)
_LEANS_AFTER = re.compile(r"에 ?(?:따[라른]|도 불구|서 정)|[을를] 제외")
_DEFINES = re.compile(r"[\"“]([^\"”]{3,40})[\"”](?: (?:means|shall mean|has the meaning|refers to)|이?란 |이?라 함은)")
_LONGEST = 500
_LARGEST_DOCUMENT = 600


def followed(unit: Unit, said: set[str], corpus: Corpus, language: Language) -> list[Line]:
    """Quotes the section and the definition that a sentence depends on, unless their text is already in `said`."""
    passages = corpus.text_of(unit.passage.revision).passages(0, _LARGEST_DOCUMENT)
    units = [
        unit for passage in passages if passage.provision or _DEFINES.search(passage.text) for unit in quotable(passage)
    ]
    lines: list[Line] = []
    for key, dependency in (
        ("answers.refers_to", _section(unit, units)),
        ("answers.defines", _definition(unit, units)),
    ):
        if dependency is None:
            continue
        name, source = dependency
        if source.text not in said:
            lines += [Line(say(key, language, name=name), layout="heading"), *as_lines([source])]
    return lines


def _section(unit: Unit, units: list[Unit]) -> tuple[str, Unit] | None:
    """Returns the name of a section that the sentence is subject to, and that section's first full sentence."""
    for mention in find_mentions(unit.text):
        start, end = mention.list_span
        leans = _LEANS.search(unit.text[:start]) or _LEANS_AFTER.match(unit.text, end)
        section = [other for other in units if other.passage.provision == mention.number]
        if not leans or mention.act not in ("", "this") or not section:
            continue
        places = list(dict.fromkeys((other.passage, other.part) for other in section))
        texts = [passage.text[part.start : part.end] for passage, part in places]
        span = part_span(texts, mention.parts) or range(0)
        within = (other for other in section if (other.passage, other.part) in places[span.start : span.stop])
        if first := next((other for other in within if len(other.text.split()) > 6), None):
            return unit.text[start:end], first
    return None


def _definition(unit: Unit, units: list[Unit]) -> tuple[str, Unit] | None:
    """Returns a defined term that the sentence uses, and its definition.

    It picks the term that the document uses least, since a reader is least likely to know that one.
    """
    defined: dict[str, Unit] = {}
    for other in units:
        if len(other.text) <= _LONGEST and (match := _DEFINES.search(other.text)):
            defined[match[1]] = other
    used = [term for term in defined if term in unit.text and defined[term] != unit]
    uses = {term: sum(term in other.text for other in units) for term in used}
    term = min(uses, key=uses.__getitem__, default=None)
    return (term, defined[term]) if term and uses[term] <= max(4, len(units) / 25) else None
