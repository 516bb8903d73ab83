"""The words of one table: its headers, its values and its own name, by spelling and by meaning."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import fuzz, process

from rag_core.schemas import Filter
from rag_core.sheets.columns import Column
from rag_core.sheets.planning.amounts import is_unit_of
from rag_core.sheets.planning.links import Link
from rag_core.sheets.tables import Table
from rag_core.text import vocabulary
from rag_core.text.terms import STOP_WORDS
from rag_core.text.vocabulary import key_of, meanings_of, pieces_of

BY_MEANING = 0.8
_IN_PART = 0.6
_SHORTENED = 0.7
_LEAST_SCORE = 0.25
_A_SLIP = 86
_DENIES = re.compile(r"(?i)(?:\b(?:not|no|non)[ -]|\b[미비무불])$")
"""What follows this in a cell is what the cell is not, as in "Not started"."""
_SHORT = re.compile("[a-z]{3,4}")


class Lexicon:
    """Looks up a question's words in one table.

    Its indexes have three kinds of key: a spelling (`key_of`), a meaning ("=price") and a value's initials ("^HR").
    """

    def __init__(self, table: Table) -> None:
        self.table = table
        self._names: dict[str, dict[Column, set[int]]] = defaultdict(lambda: defaultdict(set))
        self._units: dict[Column, set[str]] = {}
        self._core: dict[Column, set[int]] = {}
        self._values: dict[str, dict[Column, list[str]]] = defaultdict(lambda: defaultdict(list))
        self._parts: dict[str, dict[Column, list[str]]] = defaultdict(lambda: defaultdict(list))
        for column in table.columns:
            self._add_name(column)
            if column.kind in ("text", "identifier"):
                self._add_values(column)
        # A header's word that is short and unknown may be an abbreviation, such as Amt or exp.
        self._short_names = {
            key: columns for key, columns in self._names.items() if _SHORT.fullmatch(key) and not meanings_of(key)
        }
        passage = table.origins[0].header.passage
        titles = [re.sub(r"\.\w+$", "", passage.source), passage.title or "", *passage.heading.split(" – ")]
        self.titles = [vocabulary.spaced(title) for title in titles if title]
        row_names = [
            vocabulary.spaced(column.name)
            for column in table.columns[:3]
            if column.kind == "identifier" or (column.kind == "text" and column.variety > 0.95)
        ]
        pieces = (piece.key for title in [*self.titles, *row_names] for piece in pieces_of(title))
        self._subject = {
            key for piece in pieces if not vocabulary.is_listed("labels", piece) for key in _with_meanings(piece)
        }

    def links(self, words: str) -> Iterator[Link]:
        key = key_of(words)
        names = self.names(words)
        is_a_header = any(name.score == 1 for name in names)
        yield from (link for link in self._value_links(words, key) if link.how != "meaning" or not is_a_header)
        yield from names
        is_a_value = key in self._values
        if " " not in words and not is_a_value:
            yield from self._row_links(key)
        elif key in self._subject and not is_a_value and not any(map(self._says_more, words.split())):
            yield Link("rows", how="spelling")
        if vocabulary.is_listed("light", key) and not (" " in words and self.names(words.split()[0])):
            yield Link("light", 0)

    def names(self, words: str) -> list[Link]:
        key = key_of(words)
        matched: dict[Column, dict[int, float]] = {}
        for looked_for, strength in [*((f"={meaning}", BY_MEANING) for meaning in meanings_of(key)), (key, 1)]:
            for column, places in self._names.get(looked_for, {}).items():
                matched.setdefault(column, {}).update(dict.fromkeys(places, strength))
        for column in self.table.columns:
            if is_unit_of(words, column) or key in self._units[column]:
                matched[column] = dict.fromkeys(self._core[column], BY_MEANING) | matched.get(column, {})
        for short, columns in self._short_names.items():
            if short != key and len(words) > len(short) + 1 and _is_shortened(words.lower(), short):
                for column, places in columns.items():
                    matched.setdefault(column, dict.fromkeys(places, _SHORTENED))
        return [
            Link(
                "name",
                self.covered(column, places),
                column,
                {1: "spelling", BY_MEANING: "meaning", _SHORTENED: "abbreviation"}[max(places.values())],
                places=places,
            )
            for column, places in matched.items()
        ]

    def covered(self, column: Column, places: Mapping[int, float]) -> float:
        """Scores how much of a header is matched. Its last word, which says what the column is, counts for more."""
        core = self._core[column]
        score = 0.7 * sum(places.get(place, 0) for place in core) / len(core) + 0.3 * places.get(max(core), 0)
        return round(max(score, _LEAST_SCORE), 3)

    def is_narrower(self, column: Column, places: Mapping[int, float]) -> bool:
        """Says whether the rest of the header makes another thing of it, as Tax does in Tax Amount."""
        header = vocabulary.spaced(column.name)
        return vocabulary.is_qualified("".join(" " if n in places else letter for n, letter in enumerate(header)))

    def mended(self, word: str) -> str | None:
        """Returns the known key that a longer word misspells by about one letter, if there is one.

        Another first letter makes another word: "lose" is not "close".
        """
        if len(word) < 5 or not (word.isascii() and word.isalpha()):
            return None
        known = [key for key in [*self._names, *self._values] if len(key) > 4 and key[0] == word[0].lower()]
        closest = process.extractOne(key_of(word), known, scorer=fuzz.ratio, score_cutoff=_A_SLIP)
        return closest[0] if closest else None

    def among_many(self, phrases: list[str]) -> dict[str, list[Link]]:
        """Looks for whole cells in the columns that have too many values to be indexed."""
        found: dict[str, list[Link]] = defaultdict(list)
        wanted = pa.array([phrase.lower() for phrase in phrases], pa.string())
        for column in self.table.columns:
            if column.kind in ("text", "identifier") and column.profile.different and not column.profile.values:
                labels = column.cells("label")
                for label in pc.unique(labels.filter(pc.is_in(pc.utf8_lower(labels), wanted))).to_pylist():
                    found[label.lower()].append(_value(column, [label], "spelling"))
        return found

    def _says_more(self, word: str) -> bool:
        """Says whether a word names a column or spells a cell, so that a phrase of the title must not swallow it."""
        return bool(self.names(word)) or any(link.how == "spelling" for link in self._value_links(word, key_of(word)))

    def _row_links(self, key: str) -> Iterator[Link]:
        if key in self._subject:
            yield Link("rows", how="spelling")
        elif any(f"={meaning}" in self._subject for meaning in meanings_of(key) - set(vocabulary.of_kind("measure"))):
            yield Link("rows", BY_MEANING, how="meaning")
        elif vocabulary.is_listed("rows", key):
            yield Link("rows", 0.3, how="any table")

    def _value_links(self, words: str, key: str) -> Iterator[Link]:
        """A word such as "it" or "A" is a value only as the sheet spells it."""
        is_slight = words.lower() in STOP_WORDS or (len(words) < 3 and words.isascii() and not words[-1].isdigit())
        whole = self._values.get(key, {})
        for column, cells in whole.items():
            same = [cell for cell in cells if cell.casefold() == words.casefold()]
            if words in cells or not is_slight:
                yield _value(column, same or cells, "spelling" if same else "stem")
        if is_slight and not words.isupper():
            return
        meanings = meanings_of(key) - {*vocabulary.of_kind("measure"), *vocabulary.of_kind("wide")}
        for other in [*(f"={meaning}" for meaning in sorted(meanings)), f"^{words}"]:
            for column, cells in self._values.get(other, {}).items():
                if column not in whole and len(cells) == 1:
                    yield _value(column, cells, "meaning", BY_MEANING)
        for column, cells in self._parts.get(key, {}).items():
            if len(column.profile.values) < column.profile.different:  # Its long cells are not indexed.
                yield Link(
                    "condition", _IN_PART, column, "part", Filter(op="contains", column=column.name, values=[words])
                )
            elif column not in whole and len(set(cells)) < column.profile.different:
                yield _value(column, list(dict.fromkeys(cells)), "part", _IN_PART)

    def _add_name(self, column: Column) -> None:
        name = vocabulary.spaced(column.name)
        # A unit such as "(kg)" or "per hour" is blanked out, so that the other characters keep their positions.
        without_unit = re.sub(r"(?i)\(.*?\)|(?<=[ _])per[ _].*", lambda match: " " * len(match[0]), name)
        spelt = {place for place, character in enumerate(without_unit) if character.isalnum()}
        units = re.findall(r"\(([^\W\d_]+)\)", name) if column.kind == "number" and not column.is_money else []
        self._units[column] = {key_of(unit) for unit in units if len(unit) > 2 or not unit.isascii()}
        labels: set[int] = set()
        self._names[key_of(name)][column] |= set(range(len(name)))
        for start, end, key in pieces_of(name):
            places = set(range(start, end))
            if vocabulary.is_listed("labels", key):
                labels |= places
            if name[start:end].lower() not in STOP_WORDS:
                for index_key in _with_meanings(key):
                    self._names[index_key][column] |= places if column is not self.table.file_column else spelt
        self._core[column] = spelt - labels or spelt or {0}
        if column.kind == "date":
            self._names["=date"][column] |= {-1}

    def _add_values(self, column: Column) -> None:
        for cell in column.profile.values:
            key = key_of(cell)
            if key:
                words = vocabulary.WORD.findall(cell)
                initials = ["^" + "".join(word[0] for word in words).upper()] if len(words) > 1 else []
                for index_key in [*_with_meanings(key), *initials]:
                    self._values[index_key][column].append(cell)
            for piece in pieces_of(cell):
                is_slight = len(piece.key) < 2 or cell[piece.start : piece.end].lower() in STOP_WORDS
                if piece.key != key and not is_slight and not _DENIES.search(cell[: piece.start]):
                    self._parts[piece.key][column].append(cell)


@lru_cache(maxsize=32)
def lexicon_of(table: Table) -> Lexicon:
    return Lexicon(table)


def _value(column: Column, cells: list[str], how: str, score: float = 1) -> Link:
    return Link("condition", score, column, how, Filter(op="is", column=column.name, values=cells))


def _with_meanings(key: str) -> list[str]:
    return [key, *(f"={meaning}" for meaning in meanings_of(key))]


def _is_shortened(word: str, short: str) -> bool:
    """An abbreviation is the start of a word, or some of its consonants."""
    if not word.isalpha():
        return False
    return word.startswith(short) or (not re.search("[aeiou]", short[1:]) and bool(re.match(".*".join(short), word)))
