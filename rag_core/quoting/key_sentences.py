"""Picks the sentences that stand for a document, section by section, from its beginning to its end."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from rag_core.quoting.excerpts import leans_on_previous
from rag_core.search.units import Unit, units_of
from rag_core.storage.records import StoredPassage
from rag_core.text.normalising import weight
from rag_core.text.terms import terms

_FEWEST_SENTENCES = 6
_DECISIVE = re.compile(
    r"\b(?:decid\w+|decision|agreed|resolved|conclu\w+|must|shall|approved|recommend\w*|held that|in (?:short"
    r"|summary))\b"
    r"|결정|결론|합의|의결|해야|하여야|하기로",
    re.I,
)


@dataclass(frozen=True)
class Section:
    title: str
    passages: list[StoredPassage]


def sections_of(passages: list[StoredPassage]) -> list[Section]:
    """Split at the highest level of heading that varies, since one title often stands over all the rest."""
    paths = [passage.heading.split(" > ") for passage in passages]
    level = next((n for n in range(6) if len({path[n] for path in paths if path[n:] and path[n]}) > 1), 0)
    runs = groupby(zip(paths, passages, strict=True), key=lambda pair: "".join(pair[0][level : level + 1]))
    sections = [Section(title, [passage for _, passage in run]) for title, run in runs]
    return sections if len(sections) > 1 else [Section("", passages)]


def evenly(sections: list[Section], count: int) -> list[Section]:
    """The longest section of each of `count` equal stretches."""
    if len(sections) <= count:
        return sections
    stretches = (sections[len(sections) * n // count : len(sections) * (n + 1) // count] for n in range(count))
    return [max(stretch, key=lambda section: len(section.passages)) for stretch in stretches]


def key_sentences(sections: list[Section], most: int) -> list[list[Unit]]:
    """For each section one sentence, or in a document of few sections, one from each stretch of it."""
    units = [_candidates(section) for section in sections]
    whole = [[unit for unit in of_section if _is_whole(unit)] for of_section in units]
    units = whole if 2 * sum(map(bool, whole)) >= len(whole) else units  # slides and lists have no whole sentences
    total = sum(map(len, units))
    wanted = min(most, max(_FEWEST_SENTENCES, round(math.sqrt(total))))
    spread = Counter(term for of_section in units for unit in of_section for term in set(terms(unit.text)))
    chosen = []
    for of_section in units:
        count = min(len(of_section), max(1, wanted * len(of_section) // max(total, 1)))
        stretches = [
            of_section[len(of_section) * n // count : len(of_section) * (n + 1) // count] for n in range(count)
        ]
        chosen.append([_most_telling(stretch, spread, total) for stretch in stretches])
    return chosen


def _candidates(section: Section) -> list[Unit]:
    units = [unit for passage in section.passages for unit in units_of(passage)]
    return (
        [unit for unit in units if unit.is_prose and unit.kind != "note"]
        or [unit for unit in units if unit.kind == "row"]
        or units[:1]
    )


def _is_whole(unit: Unit) -> bool:
    """Not a heading, nor either half of a sentence that a page break cut. A row is whole as it stands."""
    text = unit.text
    is_titled = sum(word[0].islower() for word in text.split()) * 3 < len(text.split()) and text.isascii()
    is_sentence = re.search(r"(?:[^.\s]\s?[.!。]|[다요])[\"'”’)\]]*$", text) and not re.match(r"[a-z,;)]", text)
    return unit.kind == "row" or bool(is_sentence and len(text.split()) > 2 and not is_titled)


def _most_telling(units: list[Unit], spread: Counter[str], total: int) -> Unit:
    """A sentence tells most when its words recur in this stretch and are rare in the rest of the document."""
    held = [set(terms(unit.text)) for unit in units]
    here = Counter(term for of_unit in held for term in of_unit)

    def score(n: int) -> float:
        unit = units[n]
        worth = math.fsum(
            math.log(1 + here[term]) * here[term] / spread[term] * math.log(1 + total / spread[term])
            for term in held[n]
        )
        is_whole = _is_whole(unit) and 30 <= weight(unit.text) <= 400
        boosts = [(n == 0, 1.6), (unit.opens_part, 1.2), (_DECISIVE.search(unit.text), 1.8), (is_whole, 3.0)]
        boosts.append((leans_on_previous(unit), 0.5))
        return worth / math.pow(len(held[n]) + 5, 0.75) * math.prod(factor for applies, factor in boosts if applies)

    return units[max(range(len(units)), key=score)]
