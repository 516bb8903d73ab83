"""Says whether a reading is exact. However far ahead it is, only an exact reading can be sure."""

from rag_core.sheets.columns import Column
from rag_core.sheets.planning.lexicon import lexicon_of
from rag_core.sheets.planning.links import OPERATIONS, Placed, QueryReading

_GUESSES = ("likeness", "slip", "loose", "high is good", "low is good")
_NAMES_IT = 0.5
"""Words name a column if they cover this much of its header."""
EACH_ITS_OWN = 0.9
"""A column with about this variety names its rows, and does not group them."""


def is_exact(reading: QueryReading) -> bool:
    """Every word has its place in the query, and no column was guessed."""
    if reading.assumed or left_out(reading) or reading.was_in_doubt:
        return False
    if reading.follows and not is_exact(reading.follows):
        return False
    if any(one.link.how in _GUESSES and not _is_an_echo(one, reading) for one in reading.linking.placed):
        return False
    if any(_narrows_by_the_word_for_all(one, reading) for one in reading.linking.placed):
        return False
    if _totals_a_level_unasked(reading) or (reading.query.groups and reading.linking.of_kind("single")):
        return False
    used = [column for column, role in reading.roles.items() if role not in ("anchor", "ignored")]
    return all(_is_named(column, reading) for column in used)


def is_spelt_out(reading: QueryReading) -> bool:
    """Says whether the question asks for a figure wholly in the table's own words."""
    is_spelt = all(one.link.how in ("", "spelling") for one in reading.linking.placed)
    return is_spelt and bool(reading.linking.of_kind(*OPERATIONS))


def guessed(reading: QueryReading) -> list[tuple[str, str]]:
    """Gives each unknown word that the query takes for one of its columns or values, and that column or value."""
    passed_over = left_out(reading)
    return [
        (one.span.text, one.link.test.values[0] if one.link.test else one.link.column.name)
        for one in reading.linking.placed
        if one.link.how == "likeness" and one.link.column and one.span.text not in passed_over
    ]


def left_out(reading: QueryReading) -> list[str]:
    """Gives the words that the query does without."""
    spoken = sorted([*reading.linking.placed, *reading.linking.silent], key=lambda one: one.span.start)
    return [one.span.text for one in spoken if one.kind == "skip" or _is_passed_over(one, reading)]


def places_named(column: Column, reading: QueryReading) -> dict[int, float]:
    places: dict[int, float] = {}
    for one in reading.linking.placed:
        if one.link.column is column:
            places |= {place: max(strength, places.get(place, 0)) for place, strength in one.link.places.items()}
    return places


def _narrows_by_the_word_for_all(one: Placed, reading: QueryReading) -> bool:
    """In a log of repairs, "repair" may mean every row, and not only those that have the word in a cell."""
    is_presence = one.kind == "name" and one.link.column is not None and reading.roles[one.link.column] == "present"
    means_all = any(link.kind == "rows" and link.how in ("spelling", "meaning") for link in one.span.links)
    return means_all and (is_presence or one.link.how == "part")


def _totals_a_level_unasked(reading: QueryReading) -> bool:
    query = reading.query
    if query.operation != "sum" or not query.column or query.times or query.per or reading.follows:
        return False
    return not (reading.table.column(query.column).adds_up or reading.linking.of_kind("sum"))


def _is_an_echo(one: Placed, reading: QueryReading) -> bool:
    """A guess does no harm where another word spells the same column, as "deal" does in "deal amount"."""
    column = one.link.column
    return (
        one.link.how == "slip" and one.kind == "name" and bool(column and 1 in places_named(column, reading).values())
    )


def _is_passed_over(one: Placed, reading: QueryReading) -> bool:
    """Says whether a word that the query makes no use of could have narrowed it, or have been its measure."""
    role = reading.roles.get(one.link.column, "") if one.link.column and one.kind == "name" else one.kind
    if one.link.how == "likeness":
        return role in ("rows", "ignored", "anchor")
    unused = [link for link in one.span.links if link.column and link.column.name not in reading.query.columns()]
    if one.link.how == "meaning" and any(link.test and link.how == "spelling" for link in unused):
        return not one.link.test
    if role not in ("rows", "ignored", "light"):
        return False
    if one.span.may_be("time") and any(column.kind == "date" for column in reading.table.columns):
        return True
    least = 0 if role == "ignored" and not one.span.may_be("rows") else _NAMES_IT
    named = [link for link in one.span.links if link.column and link.score >= least]
    if any(link.kind == "rows" and link.how == "spelling" for link in one.span.links):
        # People say the sheet's own name all the time. Only a whole value or a measure could be meant instead.
        named = [
            link for link in named if link.column and link.how != "part" and (link.test or link.column.kind == "number")
        ]
    if all(link in unused for link in named if link.column and link.column.kind == "number"):
        named = [link for link in named if link.column and link.column.kind == "number"] or named
    return all(link in unused for link in named) and any(link.column and not _names_rows(link.column) for link in named)


def _names_rows(column: Column) -> bool:
    return column.kind in ("text", "identifier") and column.variety >= EACH_ITS_OWN


def _is_named(column: Column, reading: QueryReading) -> bool:
    """Part of a header is enough if it is spelt out, and fits no other column of that kind as well."""
    lexicon, places = lexicon_of(reading.table), places_named(column, reading)
    spans = [one.span for one in reading.linking.placed if one.link.column is column and one.link.places]
    if not spans:
        return True
    covered = lexicon.covered(column, places)
    least = covered if covered >= _NAMES_IT else 0
    rivals = [
        {
            link.column
            for link in span.links
            if link.kind == "name" and link.column and link.column.kind == column.kind and link.score >= least
        }
        for span in spans
    ]
    if set.intersection(*rivals) - {column}:
        return False
    if 1 in places.values():
        return covered >= _NAMES_IT or not lexicon.is_narrower(column, places)
    return covered >= _NAMES_IT and not lexicon.is_narrower(column, places)
