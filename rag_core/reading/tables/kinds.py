"""Tells what kind a column is, from its name and its cells."""

import re
from itertools import pairwise

from rag_core.reading.tables import notation
from rag_core.reading.tables.cell import NOT_CALCULATED
from rag_core.schemas.tables import ColumnKind
from rag_core.text import vocabulary

YES = set("yes y true t o ✓ ☒ 예 네 유 있음".split())
_NO = set("no n false f x ☐ 아니오 아니요 무 없음".split())
_IDENTIFIER = re.compile(
    r"(?i:\b(?:id|no|nr|num|number|ref|code|zip|postcode|phone|ext|extension|isbn|sku)\b)|[a-z]I[Dd]$|_(?:id|no)$|#"
    r"|번호|코드|사번|학번"
)
_COUNT_OF = re.compile(r"(?i)(?:number|num|no\.?|#)(?: of|_(?!id)| [a-z]+s$)")
_ONE_THING = re.compile(r"(?i)(?!children|people|staff)[a-z]+(?<!s)(?<!ed)")
"""This matches a singular noun: Order, but not Orders or Ordered."""
_A_YEAR = re.compile(r"19\d\d|20[0-4]\d")
_SAMPLE = 200


def sample_of(cells: list[str]) -> list[str]:
    different = list(dict.fromkeys(cells))
    return [
        cell for cell in different[:: len(different) // _SAMPLE + 1] if notation.same_form(cell) not in notation.BLANKS
    ]


def kind_of(name: str, cells: list[str], *, is_first: bool) -> ColumnKind:
    sample = sample_of(cells)
    meanings = vocabulary.meanings_in(name)
    if sample and {notation.same_form(cell) for cell in sample} <= YES | _NO:
        return "flag"
    if sum(map(notation.looks_like_date, sample)) > 0.6 * len(sample):
        return "date"
    are_years = len(sample) > 3 and all(map(_A_YEAR.fullmatch, sample)) and not _numbers_its_rows(name, cells, is_first)
    is_dated = meanings & {"date", "year"} or (are_years and not vocabulary.is_a("measure", name))
    if sample and is_dated and all(map(notation.as_date, sample)) and not meanings & {"price", "pay"}:
        return "date"
    if sum(cell == NOT_CALCULATED or notation.looks_like_number(cell) for cell in sample) <= 0.6 * len(sample):
        has_codes = is_first and sample and all(re.fullmatch(r"[\w-]*\d", cell) for cell in sample)
        return "identifier" if _IDENTIFIER.search(name) or has_codes else "text"
    is_named_as_id = _IDENTIFIER.search(name) and not _COUNT_OF.match(name)
    is_padded = any(re.fullmatch(r"0\d+", cell) for cell in sample)
    return "identifier" if is_named_as_id or is_padded or _numbers_its_rows(name, cells, is_first) else "number"


def _numbers_its_rows(name: str, cells: list[str], is_first: bool) -> bool:
    """Says whether a column's whole numbers are labels and not amounts.

    They are labels if the header names one thing, if they rise by one, or if they are the first column and either
    never repeat or only count upwards. They are never labels under the name of a measure.
    """
    if len(cells) < 3 or vocabulary.is_a("measure", name) or _COUNT_OF.match(name):
        return False
    different = set(cells)
    if not all(re.fullmatch(r"[0-9]{1,18}(?:\.0)?", cell) for cell in different):
        return False
    if vocabulary.is_a("thing", name) and _ONE_THING.fullmatch(name):
        return True
    steps = {float(below) - float(above) for above, below in pairwise(cells)}
    return (steps == {1} and len(cells) > 3) or (is_first and (len(different) == len(cells) or steps <= {0, 1}))
