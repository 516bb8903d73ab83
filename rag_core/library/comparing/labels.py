"""The version that a file's name or title states: `v2.1`, `rev 3`, `2024-03-01`, `final`, `제2판`."""

import posixpath
import re
from typing import NamedTuple

from rag_core.text.normalising import fold, letters

NUMBERED = re.compile(
    r"(?<![a-z])(?:v|ver\.?|version|rev\.?|revision|draft|버전)[ _-]?(\d{1,3}(?:[._]\d{1,3}){0,2})(?!\d)"
    r"|제? ?(\d{1,2}) ?(?:판|차 ?개정)",
    re.I,
)
_DATED = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:[-._]?([01]\d)(?:[-._]?([0-3]\d))?)?(?!\d)")
_STAGES = {"old": 0, "original": 0, "previous": 0, "draft": 0, "초안": 0, "개정전": 0, "구버전": 0}
_STAGES |= {
    "new": 2,
    "revised": 2,
    "amended": 2,
    "updated": 2,
    "개정": 2,
    "수정": 2,
    "final": 3,
    "signed": 4,
    "최종": 3,
}
_STAGE = re.compile(rf"(?<![a-z])({'|'.join(_STAGES)})[본안판]?(?![a-z])")
_NOISE = re.compile(r"\(\d\)|\(제\d+호\)|\bcopy\b|사본")
_UNSTATED_STAGE = 1


class Label(NamedTuple):
    stem: str
    """This is the file's name without its version number, date and stage."""
    number: tuple[int, ...]
    date: tuple[int, ...]
    stage: int


def label_of(source: str, title: str = "") -> Label:
    name = fold(posixpath.splitext(posixpath.basename(source))[0])
    number = NUMBERED.search(name) or NUMBERED.search(title)
    date = _DATED.search(name)
    stage = _STAGE.search(name)
    stem = _STAGE.sub("", _DATED.sub("", NUMBERED.sub("", _NOISE.sub("", name))))
    return Label(
        letters(stem),
        number_in(number) if number else (),
        tuple(map(int, filter(None, date.groups()))) if date else (),
        _STAGES[stage[1]] if stage else _UNSTATED_STAGE,
    )


def number_in(match: re.Match[str]) -> tuple[int, ...]:
    """Returns a version number padded to three parts, so that version 2 equals version 2.0."""
    parts = [int(part) for part in re.split("[._]", match[1] or match[2])]
    return tuple(parts + [0] * (3 - len(parts)))


def ranks_of(labels: list[Label]) -> list[tuple[int, ...]] | None:
    """Returns a sort key for each label, or None if their order cannot be told.

    The keys are the numbers, the dates or the stages: the first of these that tells all the labels apart. A document
    with no number came before those with one.
    """
    numbers = [label.number for label in labels]
    dates = [label.date for label in labels]
    stages: list[tuple[int, ...]] = [(label.stage,) for label in labels]
    unnumbered_is_first = all(
        label.number > (1, 0, 0) or (not label.number and label.stage <= _UNSTATED_STAGE) for label in labels
    )
    for ranks, are_stated in ((numbers, all(numbers) or unnumbered_is_first), (dates, all(dates)), (stages, True)):
        if are_stated and len(set(ranks)) == len(ranks):
            return ranks
    return None
