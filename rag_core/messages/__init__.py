"""Every sentence of our own, in English and Korean. The key `files.empty` is the entry `empty` of files.toml.

An error or a notice is often made before it is known who will read it. So `say` gives a `Message`: a string that
keeps its key and values, from which `translated` writes it again in the reader's language.
"""

import os
import tomllib
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal, Self

Language = Literal["en", "ko"]

_FOLDER = Path(__file__).parent
_JOINED = "joined"
"""The key of a message that is several in a row. Its values are the `separator` and the parts, by number."""


class Message(str):
    """An f-string or `+` makes a plain string of it, which can no longer be translated. Use `joined` instead."""

    key: str
    values: dict[str, Any]
    language: Language

    def __new__(cls, key: str, language: Language, values: Mapping[str, object]) -> Self:
        simple = {name: value if isinstance(value, int | float) else str(value) for name, value in values.items()}
        message = super().__new__(cls, _written_out(key, language, simple))
        message.key, message.language, message.values = key, language, simple
        return message

    def __str__(self) -> str:
        """Keeps `str(error)` a message."""
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Message, (self.key, self.language, self.values)


def say(key: str, language: Language = "en", /, **values: object) -> str:
    """An entry with a `one` form uses it for a `count` of 1 in English. A value may be a message itself."""
    return Message(key, language, values)


def joined(parts: Iterable[object], separator: str = " ") -> str:
    """Puts messages and plain strings in a row, leaving out the empty ones."""
    numbered = {str(n): part for n, part in enumerate(parts) if part}
    return Message(_JOINED, "en", {"separator": separator, **numbered})


def listed(names: list[str], language: Language, most: int = 8) -> str:
    shown = ", ".join(names[:most])
    return say("answers.and_more", language, names=shown, count=len(names) - most) if len(names) > most else shown


def translated(text: str, language: Language) -> str:
    """A plain string, such as another library's error, stays as it is."""
    return Message(text.key, language, text.values) if isinstance(text, Message) else text


def with_values_changed(text: str, change: Callable[[str], str]) -> str:
    """Changes the parts of a message that are not our own wording, as when a secret must be taken out."""
    if not isinstance(text, Message):
        return change(text)
    values = {
        name: with_values_changed(value, change) if isinstance(value, str) and name != "separator" else value
        for name, value in text.values.items()
    }
    return Message(text.key, text.language, values)


def as_stored(value: object) -> object:
    """Gives a message as JSON. Its text goes with it, for a later release that no longer has its key."""
    if not isinstance(value, Message):
        return value
    values = {name: as_stored(inner) for name, inner in value.values.items()}
    return {"key": value.key, "language": value.language, "values": values, "text": "".join(value)}


def from_stored(stored: Any) -> Any:
    if not isinstance(stored, dict):
        return stored
    try:
        values = {name: from_stored(value) for name, value in stored["values"].items()}
        return Message(stored["key"], stored["language"], values)
    except (KeyError, ValueError, FileNotFoundError):
        return stored["text"]


def known(tag: str | None) -> Language:
    """Gives the language for a tag such as `ko-KR` or `ko_KR.UTF-8`. Any other tag gets English."""
    return "ko" if (tag or "").lower()[:3].rstrip("-_,;.:") == "ko" else "en"


def of_terminal() -> Language:
    locale = os.environ.get("LC_ALL") or os.environ.get("LC_MESSAGES") or os.environ.get("LANG")
    return known(locale)


def has(key: str) -> bool:
    file, _, name = key.partition(".")
    return name in entries(file)


def files() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


@cache
def entries(file: str) -> dict[str, dict[str, str]]:
    """Gives each entry's templates for `str.format`, by language."""
    return tomllib.loads((_FOLDER / f"{file}.toml").read_text("utf-8"))


def _written_out(key: str, language: Language, values: dict[str, Any]) -> str:
    values = {name: translated(value, language) for name, value in values.items()}
    if key == _JOINED:
        return str(values.pop("separator")).join(map(str, values.values()))
    file, _, entry = key.partition(".")
    forms = entries(file)[entry]
    is_singular = language == "en" and values.get("count") == 1 and "one" in forms
    template = forms["one" if is_singular else language]
    if "{cause}." in template or "{cause})" in template:  # the cause may be a sentence with a full stop of its own
        values["cause"] = str(values["cause"]).removesuffix(".")
    return template.format(**values)
