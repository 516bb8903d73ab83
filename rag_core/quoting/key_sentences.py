"""Picks the sentences that stand for a document, section by section, from its beginning to its end."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from rag_core.search.units import Unit, introduces, units_of
from rag_core.storage.records import StoredPassage
from rag_core.text.normalising import weight
from rag_core.text.terms import terms
from rag_core.text.word_classes import PRONOUN

_FEWEST_SENTENCES = 6
_DECISIVE = re.compile(
    r"\b(?:decid\w+|decision|agreed|resolved|conclu\w+|must|shall|approved|recommend\w*|held that|in (?:short"
    r"|summary))\b"
    r"|결정|결론|합의|의결|해야|하여야|하기로",
    re.I,
)
_LEANS_BACK = re.compile(
    r"^\W*(?:and|but|also|or|so|then|however|otherwise|instead|such|for (?:example|instance)|in (?:that|this) case"
    r"|therefore|thus|here|their|his|her)\b"
    r"|^\W*(?:다만|그러나|하지만|또한|따라서|그래서|이 경우|이때|이는|이를|즉|예를 들어)"
    r"|\b(?:above|below|the (?:former|latter))\b[.,)]",
    re.I,
)


@dataclass(frozen=True)
class Section:
    title: str
    passages: list[StoredPassage]


def sections_of(passages: list[StoredPassage]) -> list[Section]:
    """Splits passages at the highest level of heading that varies, since one title often stands over all the rest."""
    paths = [passage.heading.split(" > ") for passage in passages]
    level = next((n for n in range(6) if len({path[n] for path in paths if n < len(path) and path[n]}) > 1), 0)
    runs = groupby(zip(paths, passages, strict=True), key=lambda pair: "".join(pair[0][level : level + 1]))
    sections = [Section(title, [passage for _, passage in run]) for title, run in runs]
    return sections if len(sections) > 1 else [Section("", passages)]


def evenly(sections: list[Section], count: int) -> list[Section]:
    """Divides the sections into `count` equal stretches, and returns the longest section of each."""
    if len(sections) <= count:
        return sections
    stretches = (sections[len(sections) * n // count : len(sections) * (n + 1) // count] for n in range(count))
    return [max(stretch, key=lambda section: len(section.passages)) for stretch in stretches]


def key_sentences(sections: list[Section], most: int) -> list[list[Unit]]:
    """Picks one sentence for each section or, in a document of few sections, one from each stretch of a section."""
    units_by_section = [_candidates(section) for section in sections]
    whole_by_section = [[unit for unit in units if _is_whole(unit)] for units in units_by_section]
    # Slides and lists have no whole sentences, so fragments are dropped only if at least half the sections have one.
    if 2 * sum(map(bool, whole_by_section)) >= len(whole_by_section):
        units_by_section = whole_by_section
    units_by_section = [
        [unit for unit in units if stands_alone(unit) or _DECISIVE.search(unit.text)] or units
        for units in units_by_section
    ]
    total = sum(map(len, units_by_section))
    wanted = min(most, max(_FEWEST_SENTENCES, round(math.sqrt(total))))
    document_counts = Counter(term for units in units_by_section for unit in units for term in set(terms(unit.text)))
    chosen = []
    for units in units_by_section:
        count = min(len(units), max(1, wanted * len(units) // max(total, 1)))
        stretches = [units[len(units) * n // count : len(units) * (n + 1) // count] for n in range(count)]
        chosen.append([_most_telling(stretch, document_counts, total) for stretch in stretches])
    return chosen


def _candidates(section: Section) -> list[Unit]:
    units = [unit for passage in section.passages for unit in units_of(passage)]
    return (
        [unit for unit in units if unit.is_prose and unit.kind != "note"]
        or [unit for unit in units if unit.kind == "row"]
        or units[:1]
    )


def _is_whole(unit: Unit) -> bool:
    """Says whether a unit is a row or a whole sentence, and not a heading or half a sentence cut by a page break."""
    text = unit.text
    is_titled = sum(word[0].islower() for word in text.split()) * 3 < len(text.split()) and text.isascii()
    is_sentence = re.search(r"(?:[^.\s]\s?[.!。]|[다요])[\"'”’)\]]*$", text) and not re.match(r"[a-z,;)]", text)
    return unit.kind == "row" or bool(is_sentence and len(text.split()) > 2 and not is_titled)


def stands_alone(unit: Unit) -> bool:
    """Says whether a sentence can be understood without the one before it or the list after it."""
    opening = " ".join(unit.text.split()[:3])
    return not (PRONOUN.search(opening) or _LEANS_BACK.search(unit.text) or introduces(unit))


def _most_telling(units: list[Unit], document_counts: Counter[str], total: int) -> Unit:
    """A sentence tells most when its words recur in this stretch and are rare in the rest of the document."""
    terms_by_unit = [set(terms(unit.text)) for unit in units]
    stretch_counts = Counter(term for unit_terms in terms_by_unit for term in unit_terms)

    def score(n: int) -> float:
        unit = units[n]
        worth = math.fsum(
            math.log(1 + stretch_counts[term])
            * stretch_counts[term]
            / document_counts[term]
            * math.log(1 + total / document_counts[term])
            for term in terms_by_unit[n]
        )
        is_whole = _is_whole(unit) and 30 <= weight(unit.text) <= 400
        factors = [
            (n == 0, 1.6),
            (unit.opens_part, 1.2),
            (_DECISIVE.search(unit.text), 1.8),
            (is_whole, 3.0),
            (not stands_alone(unit), 0.5),
        ]
        boost = math.prod(factor for applies, factor in factors if applies)
        return worth / math.pow(len(terms_by_unit[n]) + 5, 0.75) * boost

    return units[max(range(len(units)), key=score)]
