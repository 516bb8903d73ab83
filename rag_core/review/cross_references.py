"""What a contract's sentence leans on elsewhere in it: a section that it is subject to, and a term that it defines."""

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
    passages = corpus.text_of(unit.passage.revision).passages(0, _LARGEST_DOCUMENT)
    units = [
        unit for passage in passages if passage.provision or _DEFINES.search(passage.text) for unit in quotable(passage)
    ]
    lines: list[Line] = []
    for key, found in (("answers.refers_to", _section(unit, units)), ("answers.defines", _definition(unit, units))):
        if found and found[1].text not in said:
            lines += [Line(say(key, language, name=found[0]), layout="heading"), *as_lines([found[1]])]
    return lines


def _section(unit: Unit, units: list[Unit]) -> tuple[str, Unit] | None:
    for mention in find_mentions(unit.text):
        start, end = mention.list_span
        leans = _LEANS.search(unit.text[:start]) or _LEANS_AFTER.match(unit.text, end)
        own = [unit for unit in units if unit.passage.provision == mention.number]
        if not leans or mention.act not in ("", "this") or not own:
            continue
        places = list(dict.fromkeys((unit.passage, unit.part) for unit in own))
        texts = [passage.text[part.start : part.end] for passage, part in places]
        span = part_span(texts, mention.parts) or range(0)
        within = (unit for unit in own if (unit.passage, unit.part) in places[span.start : span.stop])
        if first := next((unit for unit in within if len(unit.text.split()) > 6), None):
            return unit.text[start:end], first
    return None


def _definition(unit: Unit, units: list[Unit]) -> tuple[str, Unit] | None:
    """Of the term that the document uses least, as the one that a reader is least likely to know."""
    defined = {match[1]: unit for unit in units if len(unit.text) <= _LONGEST and (match := _DEFINES.search(unit.text))}
    used = [term for term in defined if term in unit.text and defined[term] != unit]
    uses = {term: sum(term in unit.text for unit in units) for term in used}
    term = min(uses, key=uses.__getitem__, default=None)
    return (term, defined[term]) if term and uses[term] <= max(4, len(units) / 25) else None
