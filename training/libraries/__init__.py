"""Reads the libraries in this folder. README.md describes their form."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

FOLDER = Path(__file__).parent


class Place(NamedTuple):
    quote: str
    answer: str
    """The part of the quote that answers. It is empty for a near miss."""


class WrittenQuestion(NamedTuple):
    text: str
    kind: Literal["answered", "near_miss", "absent"]
    places: tuple[Place, ...]
    is_follow_up: bool


def folders() -> list[Path]:
    return sorted(path.parent for path in FOLDER.glob("*/questions.txt"))


def questions_in(folder: Path) -> list[WrittenQuestion]:
    return [_question(line) for line in (folder / "questions.txt").read_text("utf-8").splitlines() if line.strip()]


def faults_in(folder: Path) -> Iterator[str]:
    text = "\n".join(path.read_text("utf-8") for path in folder.glob("*.md"))
    for question in questions_in(folder):
        for place in question.places:
            if (count := text.count(place.quote)) != 1:
                yield f"{question.text}: the quote stands {count} times"
            elif question.kind == "answered" and not place.answer:
                yield f"{question.text}: no braces mark the answer"


def _question(line: str) -> WrittenQuestion:
    asked, _, label = (part.strip() for part in line.partition(" | "))
    text, is_follow_up = asked.removeprefix("+ "), asked.startswith("+ ")
    if label == "-":
        return WrittenQuestion(text, "absent", (), is_follow_up)
    places = tuple(_place(quote.strip()) for quote in label.removeprefix("~").split(" || "))
    return WrittenQuestion(text, "near_miss" if label.startswith("~") else "answered", places, is_follow_up)


def _place(marked: str) -> Place:
    before, _, rest = marked.partition("{")
    answer, _, after = rest.rpartition("}")
    return Place(before + answer + after, answer)
