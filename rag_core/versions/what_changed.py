"""Answers "what changed?" with the old words and the new."""

from collections.abc import Sequence
from dataclasses import replace

from rag_core.library.comparing.aligning import Edit
from rag_core.library.comparing.changes import FoundChange
from rag_core.library.comparing.statements import Statement
from rag_core.messages import Language, listed, say
from rag_core.quoting.drafts import Draft, Line
from rag_core.text.terms import terms
from rag_core.versions.tool import Pair

_KINDS = ("changed", "added", "removed", "moved")
_MOST_OF_A_KIND = 6
_MOST_SENTENCES = 2
_LONGEST_TITLE = 6


def what_changed(pair: Pair, all_changes: list[FoundChange], subject: frozenset[str], language: Language) -> Draft:
    relevant = _on_subject(all_changes, subject) if subject else all_changes
    by_kind = {kind: [change for change in relevant if change.change.kind == kind] for kind in _KINDS}
    old, new = pair.old_name or say("versions.replaced_file", language), pair.new.source
    if relevant:
        counts = {kind: len(of_kind) for kind, of_kind in by_kind.items()}
        lines = [Line(say("versions.tally", language, old=old, new=new, **counts), "computed")]
    else:
        key = "versions.none_on_subject" if all_changes else "versions.none"
        lines = [Line(say(key, language, old=old, new=new), "computed")]
    if not pair.is_ordered:
        lines.append(Line(say("versions.order_unknown", language), layout="continuation"))
    for kind in ("added", "removed"):
        titles = list(dict.fromkeys(title for change in by_kind[kind] for title in _titles(change.edit)))
        if len(titles) > 1:
            lines.append(Line(say(f"versions.titles_{kind}", language, names=listed(titles, language, 25)), "computed"))
    shown = [change for of_kind in by_kind.values() for change in _weightiest(of_kind)]
    draft = Draft(lines + [line for change in shown for line in _lines(change, language)])
    if all_changes and not relevant:
        return replace(draft, certainty="unsure")
    if len(shown) < len(relevant):
        return draft.with_notice("list_cut_short", say("versions.cut_short", count=len(shown), total=len(relevant)))
    return draft


def _on_subject(changes: list[FoundChange], subject: frozenset[str]) -> list[FoundChange]:
    """Returns the changes that share the most terms with the subject, if that is more than half of its terms."""

    def shared(change: FoundChange) -> int:
        return len(subject & set(terms(f"{change.change.heading} {change.change.old or ''} {change.change.new or ''}")))

    most = max(map(shared, changes), default=0)
    return [change for change in changes if shared(change) == most > len(subject) / 2]


def _titles(edit: Edit) -> list[str]:
    """Returns the titles of the clauses that were added or removed whole."""
    side = edit.new or edit.old
    short = (statement.text.rstrip(".") for statement in side[:-1] if len(statement.key.split()) <= _LONGEST_TITLE)
    return [text for text in short if not text.endswith((":", ";", ","))]


def _weightiest(changes: list[FoundChange]) -> list[FoundChange]:
    """Picks the changes of one kind to show. A clause that was added or removed whole says more than a sentence."""
    if len(changes) <= _MOST_OF_A_KIND or changes[0].change.kind == "changed":
        return changes[:_MOST_OF_A_KIND]
    by_weight = sorted(
        changes, key=lambda change: (not _titles(change.edit), -len(change.change.new or change.change.old or ""))
    )
    return [change for change in changes if change in by_weight[:_MOST_OF_A_KIND]]


def _lines(found: FoundChange, language: Language) -> list[Line]:
    change, edit = found
    title = ": ".join(filter(None, [say(f"versions.{change.kind}", language), change.heading.rpartition(" > ")[2]]))
    if change.kind != "changed":
        return [Line(title, layout="heading"), *_quoted(edit.new or edit.old)]
    lines = [Line(title, layout="heading")]
    for label, side, marks in (
        ("versions.was", edit.old, change.old_marks),
        ("versions.now", edit.new, change.new_marks),
    ):
        quoted = _quoted(side)
        emphasis = (marks[0][0], marks[-1][1]) if 0 < len(marks) < 3 and len(quoted) == 1 else None
        lines += [
            Line(say(label, language)),
            *(
                quoted
                if side[0].is_row
                else (replace(line, layout="continuation", emphasis=emphasis) for line in quoted)
            ),
        ]
    return lines


def as_table(rows: Sequence[Statement]) -> list[Line]:
    header = rows[0].header
    lines = [Line(header.text, "quoted", (header,), "header_row")] if header else []
    return lines + [Line(row.text, "quoted", row.quotes, "row") for row in rows]


def _quoted(side: tuple[Statement, ...]) -> list[Line]:
    """Quotes the first statements of one side of an edit. A heading has no passage to cite, so it is shown uncited."""
    cited = [statement for statement in side if statement.quotes][:_MOST_SENTENCES]
    if cited and all(statement.is_row for statement in cited):
        return as_table(cited)
    lines = [Line(quote.text, "quoted", (quote,), "continuation") for statement in cited for quote in statement.quotes]
    if sum(bool(statement.quotes) for statement in side) > _MOST_SENTENCES:
        lines.append(Line("…", layout="continuation"))
    if not lines:
        return [Line(side[0].text, "computed")]
    return [replace(lines[0], layout="paragraph"), *lines[1:]]
