"""What changed between two revisions, with the words marked and what matters most first."""

import re
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Indel

from rag_core.library.comparing.aligning import Edit, edits_between
from rag_core.library.comparing.statements import WORD, statements_of, without_numbering
from rag_core.schemas import Change
from rag_core.schemas.reviews import Matter
from rag_core.storage.catalog import Catalog
from rag_core.text.normalising import fold
from rag_core.text.particulars import PATTERNS
from rag_core.text.quantities import quantities
from rag_core.text.word_classes import IMPLIED_NEGATION, NEGATION

Span = tuple[int, int]


class FoundChange(NamedTuple):
    change: Change
    edit: Edit


@lru_cache(maxsize=16)
def changes_between(catalog: Catalog, old: int, new: int) -> list[FoundChange]:
    edits = edits_between(
        *(statements_of(catalog.passages_of(revision, even_if_replaced=True)) for revision in (old, new))
    )
    found = [FoundChange(_change(edit), edit) for edit in edits]
    return sorted(
        found,
        key=lambda change: (
            not change.change.matters,
            change.change.matters == ["party"],
            change.change.kind == "moved",
        ),
    )


def _change(edit: Edit) -> Change:
    old, new = (" ".join(statement.text for statement in side) or None for side in (edit.old, edit.new))
    old_marks, new_marks = _marks(old, new) if old and new and edit.kind == "changed" else ([], [])
    old_passage, new_passage = (
        next((f"p{quote.passage.id}" for statement in side for quote in statement.quotes), None)
        for side in (edit.old, edit.new)
    )
    return Change(
        kind=edit.kind,
        heading=(edit.new or edit.old)[0].heading,
        old=old,
        new=new,
        old_marks=old_marks,
        new_marks=new_marks,
        matters=_matters(old, new, old_marks, new_marks) if old and new and edit.kind == "changed" else [],
        old_passage_id=old_passage,
        new_passage_id=new_passage,
    )


def _marks(old: str, new: str) -> tuple[list[Span], list[Span]]:
    """Numbering is marked only where nothing else differs."""
    for read in (without_numbering, str):
        ours, theirs = list(WORD.finditer(read(old))), list(WORD.finditer(read(new)))
        steps = [
            step
            for step in Indel.opcodes(*([fold(w[0]) for w in side] for side in (ours, theirs)))
            if step.tag != "equal"
        ]
        if steps:
            break
    return (
        [(ours[step.src_start].start(), ours[step.src_end - 1].end()) for step in steps if step.tag != "insert"],
        [(theirs[step.dest_start].start(), theirs[step.dest_end - 1].end()) for step in steps if step.tag != "delete"],
    )


def _matters(old: str, new: str, old_marks: list[Span], new_marks: list[Span]) -> list[Matter]:
    sides = without_numbering(old), without_numbering(new)
    dates = [set(PATTERNS["date"].findall(text)) for text in sides]
    figures = [quantities(PATTERNS["date"].sub(" ", text)) for text in sides]
    names = [
        {
            word
            for start, end in marks
            for word in re.findall(r"\b[A-Z]\w+|\b[갑을병](?=[은이의을과에])", text[start:end])
        }
        for text, marks in ((PATTERNS["date"].sub(lambda m: " " * len(m[0]), old), old_marks), (new, new_marks))
    ]
    differs: dict[Matter, bool] = {
        "figure": figures[0] != figures[1],
        "date": dates[0] != dates[1],
        "party": all(names) and names[0] != names[1],
        "negation": _negations(old) != _negations(new),
    }
    return [matter for matter, is_so in differs.items() if is_so]


def _negations(text: str) -> int:
    return len(NEGATION.findall(text)) + len(IMPLIED_NEGATION.findall(text))
