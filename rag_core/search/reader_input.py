"""A question and a passage as the reader is given them. Training uses the same two functions."""

from rag_core.models.reader import ReaderText
from rag_core.search.units import Unit, quotable, units_of
from rag_core.storage.records import StoredPassage
from rag_core.text.marks import STRUCK

_LONGEST_TITLE = 120
_LONGEST_EARLIER = 200
_LONGEST_CODE = 250


def as_asked(question: str, earlier: str = "") -> str:
    """The reader has learnt to use the earlier question where it is needed, and to ignore it where it is not."""
    if not (question and earlier):
        return question or earlier
    return f"{question} (Earlier: {earlier[-_LONGEST_EARLIER:]})"


def as_read(passage: StoredPassage) -> ReaderText:
    """Its spans are those of `quotable(passage)`. Offsets within a unit are the same as in the passage."""
    title = passage.heading or passage.source.rpartition("/")[2].rpartition(".")[0].replace("_", " ")
    text, spans = f"{title[-_LONGEST_TITLE:]}:", {}
    for unit in units_of(passage):
        words = _words_of(unit)
        spans[unit] = len(text) + 1, len(text) + 1 + len(words)
        text += f" {words}"
    return ReaderText(text, tuple(spans[unit] for unit in quotable(passage)))


def _words_of(unit: Unit) -> str:
    if unit.kind == "code":
        return unit.text[:_LONGEST_CODE]
    return STRUCK.sub(lambda struck: " " * len(struck[0]), unit.text)
