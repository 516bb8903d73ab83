"""What changed between two revisions, with the words marked and what matters most first."""

import re
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Indel

from rag_core.library.comparing.aligning import Edit, edits_between
from rag_core.library.comparing.statements import WORD, Statement, statements_of, without_numbering
from rag_core.reading.blocks import cells_of
from rag_core.schemas import Change
from rag_core.schemas.reviews import Matter
from rag_core.storage.catalog import Catalog
from rag_core.text.normalising import fold
from rag_core.text.particulars import PATTERNS
from rag_core.text.quantities import stated_quantities
from rag_core.text.terms import STOP_WORDS
from rag_core.text.word_classes import DUTY, IMPLIED_NEGATION, NEGATION

Span = tuple[int, int]


class FoundChange(NamedTuple):
    change: Change
    edit: Edit


@lru_cache(maxsize=16)
def changes_between(catalog: Catalog, old: int, new: int) -> list[FoundChange]:
    old_statements = statements_of(catalog.passages_of(old, even_if_replaced=True))
    new_statements = statements_of(catalog.passages_of(new, even_if_replaced=True))
    changes = [FoundChange(_change(edit), edit) for edit in edits_between(old_statements, new_statements)]
    return sorted(changes, key=_importance)


def _importance(found: FoundChange) -> tuple[bool, bool, bool]:
    """Sorts changes that matter first, then those of a party alone, then the rest, and moves last."""
    change = found.change
    return not change.matters, change.matters == ["party"], change.kind == "moved"


def _change(edit: Edit) -> Change:
    old = " ".join(statement.text for statement in edit.old) or None
    new = " ".join(statement.text for statement in edit.new) or None
    old_marks: list[Span] = []
    new_marks: list[Span] = []
    matters: list[Matter] = []
    if old and new and edit.kind == "changed":
        old_marks, new_marks = _marks(old, new)
        matters = _matters(old, new, old_marks, new_marks)
    return Change(
        kind=edit.kind,
        heading=(edit.new or edit.old)[0].heading,
        old=old,
        new=new,
        old_marks=old_marks,
        new_marks=new_marks,
        matters=matters,
        columns=cells_of(header.text) if (header := (edit.new or edit.old)[0].header) else [],
        old_passage_id=_first_passage_id(edit.old),
        new_passage_id=_first_passage_id(edit.new),
    )


def _first_passage_id(statements: tuple[Statement, ...]) -> str | None:
    return next((f"p{quote.passage.id}" for statement in statements for quote in statement.quotes), None)


def _marks(old: str, new: str) -> tuple[list[Span], list[Span]]:
    """Returns the spans of the words that differ, in each text. Numbering is marked only if nothing else differs."""
    for prepare in (without_numbering, str):
        old_words = list(WORD.finditer(prepare(old)))
        new_words = list(WORD.finditer(prepare(new)))
        opcodes = Indel.opcodes([fold(word[0]) for word in old_words], [fold(word[0]) for word in new_words])
        steps = [step for step in opcodes if step.tag != "equal"]
        if steps:
            break
    old_marks = []
    new_marks = []
    for step in steps:
        if step.tag != "insert":
            old_marks.append((old_words[step.src_start].start(), old_words[step.src_end - 1].end()))
        if step.tag != "delete":
            new_marks.append((new_words[step.dest_start].start(), new_words[step.dest_end - 1].end()))
    return old_marks, new_marks


def _matters(old: str, new: str, old_marks: list[Span], new_marks: list[Span]) -> list[Matter]:
    """Returns which of a figure, a date, a party, a negation and a duty differ between the two texts."""
    sides = without_numbering(old), without_numbering(new)
    dates = [set(PATTERNS["date"].findall(text)) for text in sides]
    figures = [_measures(PATTERNS["date"].sub(" ", text)) for text in sides]
    old_undated, new_undated = (PATTERNS["date"].sub(lambda date: " " * len(date[0]), text) for text in (old, new))
    names = [_marked_names(old_undated, old_marks), _marked_names(new_undated, new_marks)]
    differs: dict[Matter, bool] = {
        "figure": figures[0] != figures[1],
        "date": dates[0] != dates[1],
        "party": all(names) and names[0] != names[1],
        "negation": _negations(old) != _negations(new),
        "duty": _duties(old) != _duties(new),
    }
    return [matter for matter, is_different in differs.items() if is_different]


def _marked_names(text: str, marks: list[Span]) -> set[str]:
    """Returns the marked words that may name a party: capitalised words, and 갑, 을 or 병 in a Korean contract."""
    return {
        word for start, end in marks for word in re.findall(r"\b[A-Z]\w+|\b[갑을병](?=[은이의을과에])", text[start:end])
    }


def _negations(text: str) -> int:
    return len(NEGATION.findall(text)) + len(IMPLIED_NEGATION.findall(text))


def _measures(text: str) -> set[tuple[str, str]]:
    """Returns each figure with what it counts, since 45 days are not 45 weeks."""
    return {(figure.value, "" if figure.unit in STOP_WORDS else figure.unit) for figure in stated_quantities(text)}


def _duties(text: str) -> list[str | None]:
    return [match.lastgroup for match in DUTY.finditer(text)]
