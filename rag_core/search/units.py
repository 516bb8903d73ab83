"""The smallest things that can be quoted: sentences, table rows and code blocks."""

import re
from dataclasses import dataclass
from functools import lru_cache

from rag_core.reading.blocks import LIST_MARKER
from rag_core.storage.records import Part, Quote, StoredPassage
from rag_core.text.marks import standing
from rag_core.text.sentences import Span, sentence_spans
from rag_core.text.word_classes import PRONOUN

_MOST_READ = 600


@dataclass(frozen=True)
class Unit(Quote):
    part: Part
    opens_part: bool

    @property
    def kind(self) -> str:
        return self.part.kind

    @property
    def place(self) -> tuple[int, int, int]:
        """A key that sorts units in reading order."""
        return self.passage.revision, self.passage.position, self.start

    @property
    def is_prose(self) -> bool:
        return self.kind in ("paragraph", "item", "note")

    @property
    def is_warning(self) -> bool:
        return self.part.callout in ("warning", "danger", "caution", "important", "attention")

    @property
    def opens_with_a_pronoun(self) -> bool:
        return PRONOUN.match(self.text) is not None

    @property
    def heading(self) -> str:
        """The last two of the headings above the unit, counting a bold line or a caption as a heading."""
        text, path = self.passage.text, self.passage.heading.split(" > ")
        labels = [text[part.start : part.end] for part in self.passage.parts if _is_title(part, self.start)]
        return " > ".join([name for name in (*path, *labels[-1:]) if name][-2:])

    @property
    def standing(self) -> str:
        """The text without what is struck out."""
        return _standing(self.text, self.part)

    @property
    def standing_alone(self) -> str:
        """The text as the models read it. A row gets its column names, since it means nothing without them."""
        text = self.standing[:_MOST_READ]
        headers = [part for part in self.passage.parts if part.kind == "header_row" and part.start < self.start]
        if self.kind != "row" or not headers:
            return text
        columns = self.passage.text[headers[-1].start : headers[-1].end].strip("| ").split(" | ")
        return "; ".join(
            f"{column}: {cell}" for column, cell in zip(columns, text.strip("| ").split(" | "), strict=False)
        )

    def shares_block(self, other: "Unit") -> bool:
        return self.passage.id == other.passage.id and self.part == other.part


def units_of(passage: StoredPassage) -> list[Unit]:
    """Splits a passage into units. A lone emoji or rule says nothing and is left out, as is struck-out text."""
    return [Unit(passage, *place) for place in _places(passage.text, passage.parts)]


def quotable(passage: StoredPassage) -> list[Unit]:
    """Returns the units that could be an answer. A label or a table's header counts only if there is nothing else."""
    units = units_of(passage)
    return [unit for unit in units if unit.kind not in ("label", "header_row")] or units


def introduces(unit: Unit) -> bool:
    """Says whether a unit announces a list or a table, as with a colon."""
    return bool(re.search(r"[:：—]\W*$|다음과 같[다습].{0,3}$|다음 각 호|as follows\W*$|the following\b", unit.text))


def _standing(text: str, part: Part) -> str:
    return text if part.kind == "code" else standing(text)


def _is_title(part: Part, unit_start: int) -> bool:
    return part.kind == "label" and not part.callout and part.end <= unit_start


@lru_cache(maxsize=512)  # ranking, judging and quoting each go through the same passages
def _places(text: str, parts: tuple[Part, ...]) -> tuple[tuple[int, int, Part, bool], ...]:
    """Returns, for each unit, its start, its end, its part and whether it opens that part."""
    return tuple(
        (start, end, part, position == 0)
        for part in parts
        for position, (start, end) in enumerate(_spans(text, part))
        if any(map(str.isalnum, _standing(text[start:end], part)))
    )


def _spans(text: str, part: Part) -> list[Span]:
    if part.kind not in ("paragraph", "item", "note"):
        return [(part.start, part.end)]
    marker = LIST_MARKER.match(text, part.start, part.end) if part.kind == "item" else None
    offset = marker.end() if marker and marker.end() < part.end else part.start
    return [(offset + start, offset + end) for start, end in sentence_spans(text[offset : part.end])]
