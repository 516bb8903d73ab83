"""A provision's number has one stored form: `498A` for `498-A`, and `76의2` for `제76조의2`."""

import re
from typing import Literal

Unit = Literal["section", "article", "rule", "regulation", "clause", "조"]
Key = tuple[int, int, str]
LETTERED = re.compile(r"([A-Z])\.(\d{1,2})")


def normal(written: str) -> str:
    return re.sub(r"[\s\-‐‑–제조]", "", written).upper()


def key(number: str) -> Key:
    """Returns a key that sorts numbers as an act does: 30, 302, 302A, 320; and B.2, B.10, C.1."""
    if lettered := LETTERED.fullmatch(number):
        return ord(lettered[1]) - ord("A") + 1, int(lettered[2]), ""
    match = re.match(r"(\d*)(?:의(\d+))?(.*)", number)
    assert match is not None
    return int(match[1] or 0), int(match[2] or 0), match[3]


def label(unit: str, number: str) -> str:
    if unit == "조":
        main, _, branch = number.partition("의")
        return f"제{main}조" + (f"의{branch}" if branch else "")
    return f"{unit.capitalize()} {number}".strip()


def may_be(said: str, unit: str) -> bool:
    """Tells whether the unit that a writer used, `said`, may mean an act's `unit`. Korean has one word for them all."""
    return said in ("", "조", unit) or (unit == "조" and said != "rule") or {said, unit} == {"section", "clause"}
