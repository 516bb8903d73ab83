"""Every sentence of our own, in English and Korean. The key `files.empty` is the entry `empty` of files.toml.

Errors, and all that is stored, are in English. `translated` puts such a text into its reader's language.
"""

import os

from rag_core.messages.catalogue import Language, entries
from rag_core.messages.translating import NESTED, translated

__all__ = ["Language", "has", "known", "listed", "of_terminal", "say", "translated"]


def say(key: str, language: Language = "en", /, **values: object) -> str:
    """An entry with a `one` form has it for a `count` of 1 in English."""
    file, _, name = key.partition(".")
    forms = entries(file)[name]
    values |= {each: translated(str(values[each]), language) for each in NESTED & values.keys()}
    is_singular = language == "en" and values.get("count") == 1 and "one" in forms
    return forms["one" if is_singular else language].format(**values)


def known(tag: str | None) -> Language:
    """The language for a tag such as `ko-KR` or `ko_KR.UTF-8`. Any other gets English."""
    return "ko" if (tag or "").lower()[:3].rstrip("-_,;.:") == "ko" else "en"


def of_terminal() -> Language:
    return known(next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), None))


def has(key: str) -> bool:
    file, _, name = key.partition(".")
    return name in entries(file)


def listed(names: list[str], language: Language, most: int = 8) -> str:
    shown = ", ".join(names[:most])
    return say("answers.and_more", language, names=shown, count=len(names) - most) if len(names) > most else shown
