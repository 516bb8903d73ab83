"""The numbered sections of any document, by which "section 3.2" is found."""

import re
from collections.abc import Iterator
from itertools import groupby

from rag_core.reading.blocks import CONTENTS, REFERENCES
from rag_core.reading.references.numbers import normal
from rag_core.storage.records import Chunk, NumberedSection

_HEADING = re.compile(
    r"(?:(?i:section|clause|article|rule|regulation|§) ?)?(?P<number>\d{1,3}[A-Z]?(?:\.\d{1,2})*)"
    r"[.):]?(?: [-–—])?(?: |$)|제 ?(?P<article>\d+ ?조(?:의 ?\d+)?) ?"
)
_PARAGRAPH = re.compile(r"(\d{1,3}(?:\.\d{1,2})+)\.? (?![a-z%])")


def sections_in(chunks: list[Chunk]) -> list[NumberedSection]:
    sections = {(section.number, section.start): section for section in [*_paragraphs(chunks), *_headed(chunks)]}
    return list(sections.values())


def _headed(chunks: list[Chunk]) -> Iterator[NumberedSection]:
    paths = [tuple(chunk.heading.split(" > ")) for chunk in chunks]
    for level in range(1, max(map(len, paths), default=0) + 1):
        for path, run in groupby(enumerate(paths), key=lambda pair: pair[1][:level]):
            if len(path) == level and (match := _HEADING.match(path[-1])):
                positions = [position for position, _ in run]
                title = path[-1][match.end() :]
                title = title.strip("()[]【】") if match["article"] else title
                number = normal(match["number"] or match["article"])
                yield NumberedSection(number, title, " > ".join(path[:-1]), True, positions[0], positions[-1] + 1)


def _paragraphs(chunks: list[Chunk]) -> Iterator[NumberedSection]:
    """Yields the paragraphs with numbers such as 3.2. Each reaches as far as the next that is not one of its own."""
    for heading, run in groupby(enumerate(chunks), key=lambda pair: pair[1].heading):
        under = list(run)
        numbered = [
            (position, match[1], part is chunk.parts[0])
            for position, chunk in under
            for part in chunk.parts
            if part.kind in ("paragraph", "item", "label") and part.callout not in (CONTENTS, REFERENCES)
            if not part.is_overflow and (match := _PARAGRAPH.match(chunk.text, part.start))
        ]
        for n, (start, number, _) in enumerate(numbered):
            later = (numbered[m] for m in range(n + 1, len(numbered)) if not numbered[m][1].startswith(f"{number}."))
            end, _, opens_a_passage = next(later, (under[-1][0], "", False))
            yield NumberedSection(number, "", heading, False, start, end if opens_a_passage else end + 1)
