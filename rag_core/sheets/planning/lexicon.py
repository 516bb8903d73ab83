"""The words of one table: its headers, its values and its own name, by spelling and by meaning."""

import re
from collections import defaultdict
from functools import lru_cache

from rapidfuzz import fuzz, process

from rag_core.schemas import Filter
from rag_core.sheets import vocabulary
from rag_core.sheets.columns import Column
from rag_core.sheets.loading import Table
from rag_core.sheets.planning.tokens import Scores, Token
from rag_core.sheets.vocabulary import key_of, meanings_of, pieces_of
from rag_core.text.normalising import letters
from rag_core.text.terms import STOP_WORDS

BY_MEANING = 0.8
_FEW = 3000
"""A column with more different values than this is matched only by whole cells, as they are spelt."""
_LEAST_SCORE = 0.25
_LONGEST_VALUE = 80
_A_SLIP = 86
_FOR_ONE = re.compile(r"(?i)\b(?:unit|each|per (?:item|piece))\b|단가")


class Lexicon:
    """Looks up a question's words in one table.

    Its indexes have three kinds of key: a spelling (`key_of`), a meaning ("=price") and a value's initials ("^HR").
    """

    def __init__(self, table: Table) -> None:
        self.table = table
        self._names: dict[str, dict[Column, set[int]]] = defaultdict(lambda: defaultdict(set))
        self._core: dict[Column, set[int]] = {}
        self._values: dict[str, dict[Column, list[str]]] = defaultdict(lambda: defaultdict(list))
        self._parts: dict[str, dict[Column, list[str]]] = defaultdict(lambda: defaultdict(list))
        self._exact: dict[Column, dict[str, list[str]]] = {}
        for column in table.columns:
            self._add_name(column)
            if column.kind in ("text", "identifier"):
                self._add_values(column)
        passage = table.header.passage
        titles = [re.sub(r"\.\w+$", "", passage.source), passage.title or "", *passage.heading.split(" – ")]
        self.titles = [vocabulary.spaced(title) for title in titles if title]
        key_headers = [
            vocabulary.spaced(column.name)
            for place, column in enumerate(table.columns[:2])
            if _names_rows(column, place)
        ]
        pieces = (piece for title in [*self.titles, *key_headers] for piece in pieces_of(title))
        keys = {
            key
            for piece in pieces
            if not vocabulary.is_listed("labels", piece.key)
            for key in _with_meanings(piece.key)
        }
        self._subject = keys - {f"={meaning}" for meaning in vocabulary.of_kind("measure")}

    def name(self, words: str) -> Token | None:
        """Returns a token if the words name a column, the table or its rows. The caller sets its start and end."""
        key = key_of(words)
        token = Token("name", 0, 0, is_light=vocabulary.is_listed("light", key))
        by_meaning = [(f"={meaning}", BY_MEANING) for meaning in meanings_of(key)]
        for looked_for, strength in [*by_meaning, (key, 1)]:
            for column, places in self._names.get(looked_for, {}).items():
                if column.kind != "text" or looked_for[1:] not in vocabulary.of_kind("measure"):
                    token.names.setdefault(column, {}).update(dict.fromkeys(places, strength))
            if looked_for in self._subject and (strength == 1 or not token.is_light or _is_noun(words)):
                token.subject = max(token.subject, strength)
        if vocabulary.is_listed("rows", key) or (
            self._has_people() and "employee" in meanings_of(key) and key in _ANYONE
        ):
            token.subject = max(token.subject, 0.1)
        return token if token.names or token.subject else None

    def scores(self, token: Token, *kinds: str) -> Scores:
        """Scores how much of each header the token covers, for the columns of the given kinds, or else for all.

        A header's last word, which says what the column is, counts for more.
        """
        scores = {}
        for column, places in token.names.items():
            core = self._core[column]
            covered = sum(places.get(place, 0) for place in core) / len(core)
            score = 0.7 * covered + 0.3 * places.get(max(core), 0) + 0.01 * len(places.keys() - core)
            header = vocabulary.spaced(column.name)
            if unit := re.search(r"\(.*\)", header):
                score = max(score, *(BY_MEANING * places.get(place, 0) for place in range(*unit.span())))
            unmatched = "".join(" " if place in places else character for place, character in enumerate(header))
            is_another_thing = max(places.values()) < 1 and vocabulary.is_qualified(unmatched)
            if (not kinds or column.kind in kinds) and not is_another_thing:
                scores[column] = round(max(score, _LEAST_SCORE) if max(places.values()) == 1 else score, 3)
        return scores

    @staticmethod
    def whole_name(column: Column) -> dict[int, float]:
        return dict.fromkeys(range(len(vocabulary.spaced(column.name))), BY_MEANING)

    def value(self, words: str) -> dict[Column, Filter]:
        """Returns a filter for each column that has the words as a whole cell.

        A word such as "it" or "A" is a value only as the sheet spells it.
        """
        matches = dict(self._values.get(key_of(words), {}))
        for column, cells_by_key in self._exact.items():
            key = letters(words)
            if key in cells_by_key:
                matches[column] = cells_by_key[key]
        if words.lower() in STOP_WORDS or (len(words) < 3 and words.isascii()):
            matches = {column: [words] for column, cells in matches.items() if words in cells}
        filters = {}
        for column, cells in matches.items():
            same_spelling = [cell for cell in cells if cell.casefold() == words.casefold()]
            filters[column] = Filter(op="is", column=column.name, values=same_spelling or cells)
        return filters

    def value_by_meaning(self, words: str) -> dict[Column, Filter]:
        meanings = meanings_of(key_of(words)) - {*vocabulary.of_kind("measure"), *vocabulary.of_kind("wide")}
        keys = [f"={meaning}" for meaning in meanings if key_of(words) not in _ANYONE]
        if words.isupper():
            keys.append(f"^{words}")
        matches = ((column, cells) for key in keys for column, cells in self._values.get(key, {}).items())
        return {
            column: Filter(op="is", column=column.name, values=cells) for column, cells in matches if len(cells) == 1
        }

    def part_of_value(self, words: str) -> dict[Column, Filter]:
        return {
            column: self._holding(words, column, cells) for column, cells in self._parts.get(key_of(words), {}).items()
        }

    @staticmethod
    def _holding(words: str, column: Column, cells: list[str]) -> Filter:
        """Returns a filter for the cells that contain the words.

        Long cells are not in the lexicon, so where a column has any, a list of the short ones would leave rows out.
        """
        if any(len(cell) > _LONGEST_VALUE for cell in column.distinct.values()):
            return Filter(op="contains", column=column.name, values=[words])
        return Filter(op="is", column=column.name, values=list(dict.fromkeys(cells)))

    def mended(self, word: str) -> str | None:
        """Returns the known key that a longer word misspells by about one letter, if there is one.

        Another first letter makes another word: "lose" is not "close".
        """
        known = [key for key in [*self._names, *self._values] if len(key) > 4 and key[0] == word[:1].lower()]
        closest = process.extractOne(key_of(word), known, scorer=fuzz.ratio, score_cutoff=_A_SLIP)
        return closest[0] if closest and len(word) > 4 and word.isascii() and word.isalpha() else None

    def _has_people(self) -> bool:
        return any(vocabulary.is_a("person", column.name) for column in self.table.columns[:3] if column.variety > 0.9)

    def _add_name(self, column: Column) -> None:
        name = vocabulary.spaced(column.name)
        # A unit such as "(kg)" or "per hour" is blanked out, so that the other characters keep their positions.
        without_unit = re.sub(r"(?i)\(.*?\)|(?<= )per .*", lambda match: " " * len(match[0]), name)
        spelt = {place for place, character in enumerate(without_unit) if character.isalnum()}
        labels: set[int] = set()
        self._names[key_of(name)][column] |= set(range(len(name)))
        for start, end, key in pieces_of(name):
            if key in ("unit", "item") and is_price_of_one(column):
                continue  # "Units" never means the Unit Cost.
            places = set(range(start, end))
            if vocabulary.is_listed("labels", key):
                labels |= places
            if name[start:end].lower() not in STOP_WORDS:
                for index_key in _with_meanings(key):
                    self._names[index_key][column] |= places
        self._core[column] = spelt - labels or spelt or {0}
        if column.kind == "date":
            self._names["=date"][column] |= {-1}
            if end_of_a_stay := {"from": "=start", "to": "=end", "until": "=end"}.get(name.lower()):
                self._names[end_of_a_stay][column] |= spelt

    def _add_values(self, column: Column) -> None:
        cells = [cell for cell in column.distinct.values() if len(cell) <= _LONGEST_VALUE]
        if len(cells) > _FEW:
            self._exact[column] = {}
            for cell in cells:
                self._exact[column].setdefault(letters(cell), []).append(cell)
            return
        for cell in cells:
            key = key_of(cell)
            if key:
                index_keys = _with_meanings(key)
                words = vocabulary.WORD.findall(cell)
                if len(words) > 1:
                    index_keys.append("^" + "".join(word[0] for word in words).upper())
                for index_key in index_keys:
                    self._values[index_key][column].append(cell)
            for piece in pieces_of(cell):
                if piece.key != key and len(piece.key) > 1 and cell[piece.start : piece.end].lower() not in STOP_WORDS:
                    self._parts[piece.key][column].append(cell)


_ANYONE = {key_of(word) for word in ("people", "person", "사람")}


@lru_cache(maxsize=16)
def lexicon_of(table: Table) -> Lexicon:
    return Lexicon(table)


def is_price_of_one(column: Column) -> bool:
    return vocabulary.is_a("money", column.name) and bool(_FOR_ONE.search(vocabulary.spaced(column.name)))


def _names_rows(column: Column, place: int) -> bool:
    return (column.kind == "identifier" and not place) or (
        column.kind == "text" and column.variety > 0.95 and len(column.cells) > 9
    )


def _is_noun(words: str) -> bool:
    return words.lower().endswith("s") or not words.isascii()


def _with_meanings(key: str) -> list[str]:
    return [key, *(f"={meaning}" for meaning in meanings_of(key))]
