"""Sets quoted sentences, rows and code out as the lines of an answer."""

import re
from collections.abc import Iterable

from rag_core.messages import Language, say
from rag_core.quoting.drafts import Line
from rag_core.reading.blocks import LIST_MARKER
from rag_core.schemas import Layout
from rag_core.search.units import Unit
from rag_core.storage.records import Quote, StoredPassage


def as_lines(units: Iterable[Unit]) -> list[Line]:
    """Makes a line of each unit. Units that follow one another in a paragraph, list or table share one quote."""
    runs: list[list[Unit]] = []
    for unit in units:
        if runs and _adjoins(runs[-1][-1], unit):
            runs[-1].append(unit)
        else:
            runs.append([unit])
    lines: list[Line] = []
    previous: Unit | None = None
    for run in runs:
        quote = Quote(run[0].passage, run[0].start, run[-1].end)
        for unit in run:
            lines.append(Line(unit.text, "quoted", (quote,), *_layout(unit, previous, is_in_run=len(run) > 1)))
            previous = unit
    return lines


def _adjoins(unit: Unit, following: Unit) -> bool:
    if unit.passage.id != following.passage.id or following.start < unit.end:
        return False
    between = unit.passage.text[unit.end : following.start].strip()
    if following.kind == "item" and following.opens_part and unit.is_prose:
        return not between or LIST_MARKER.fullmatch(f"{between} ") is not None
    return not between and (unit.shares_block(following) or following.kind == "row" or unit.kind == "label")


def _layout(unit: Unit, previous: Unit | None, is_in_run: bool) -> tuple[Layout, str]:
    """Returns a unit's layout and its prefix, which is a list marker or the language of a code block."""
    text = unit.passage.text
    if unit.kind == "code":
        return "code", re.sub(r"(?s).*`", "", text[: unit.start]).strip()
    if unit.kind in ("row", "header_row"):
        return ("row" if unit.kind == "row" else "header_row"), ""
    if unit.kind == "label":
        return "heading", ""
    if unit.kind == "item" and unit.opens_part:
        marker = text[unit.part.start : unit.start].strip()
        is_nested = is_in_run and previous is not None and previous.kind == "item" and unit.part.depth > 1
        indent = "  " if is_nested else ""
        bullet = f"{marker} " if re.search(r"\w", marker) else "- "
        return "item", indent + bullet
    runs_on = previous is not None and previous.shares_block(unit) and previous.start < unit.start
    return ("continuation" if runs_on else "paragraph"), ""


def credit(passage: StoredPassage, language: Language, *, always: bool = False) -> list[Line]:
    """Returns the line that credits a passage's source.

    An `about` document with no author gets none, unless `always` is set because sources must be told apart.
    """
    kind, author = passage.document_class, passage.author
    work = ", ".join(str(part) for part in (passage.title or passage.source, passage.year) if part)
    if kind == "about" and not author:
        return [Line(say("answers.according_to", language, name=work))] if always else []
    if kind in ("trace", "library") and author:  # the author is part of such a document's provenance
        work = say("answers.work_by", language, work=work, author=author)
    return [
        Line(say(f"answers.credit_{kind}", language, work=work, author=author or say("answers.the_subject", language)))
    ]
