"""Answers "what changed?" with the old words and the new."""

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


def what_changed(pair: Pair, every: list[FoundChange], subject: frozenset[str], language: Language) -> Draft:
    found = _on_subject(every, subject) if subject else every
    by_kind = {kind: [one for one in found if one.change.kind == kind] for kind in _KINDS}
    old, new = pair.old_name or say("versions.replaced_file", language), pair.new.source
    if found:
        counts = {kind: len(of_kind) for kind, of_kind in by_kind.items()}
        lines = [Line(say("versions.tally", language, old=old, new=new, **counts), "computed")]
    else:
        key = "versions.none_on_subject" if every else "versions.none"
        lines = [Line(say(key, language, old=old, new=new), "computed")]
    if not pair.is_ordered:
        lines.append(Line(say("versions.order_unknown", language), layout="continuation"))
    for kind in ("added", "removed"):
        titles = list(dict.fromkeys(title for one in by_kind[kind] for title in _titles(one.edit)))
        if len(titles) > 1:
            lines.append(Line(say(f"versions.titles_{kind}", language, names=listed(titles, language, 25)), "computed"))
    shown = [one for of_kind in by_kind.values() for one in _weightiest(of_kind)]
    draft = Draft(lines + [line for one in shown for line in _lines(one, language)])
    if every and not found:
        return replace(draft, certainty="unsure")
    if len(shown) < len(found):
        return draft.with_notice("list_cut_short", say("versions.cut_short", count=len(shown), total=len(found)))
    return draft


def _on_subject(every: list[FoundChange], subject: frozenset[str]) -> list[FoundChange]:
    def shared(change: FoundChange) -> int:
        return len(subject & set(terms(f"{change.change.heading} {change.change.old or ''} {change.change.new or ''}")))

    most = max(map(shared, every), default=0)
    return [change for change in every if shared(change) == most > len(subject) / 2]


def _titles(edit: Edit) -> list[str]:
    """Those of the clauses that came or went whole."""
    side = edit.new or edit.old
    short = (statement.text.rstrip(".") for statement in side[:-1] if len(statement.key.split()) <= _LONGEST_TITLE)
    return [text for text in short if not text.endswith((":", ";", ","))]


def _weightiest(found: list[FoundChange]) -> list[FoundChange]:
    """A clause that came or went whole says more than a sentence does."""
    if len(found) <= _MOST_OF_A_KIND or found[0].change.kind == "changed":
        return found[:_MOST_OF_A_KIND]
    kept = sorted(
        found, key=lambda change: (not _titles(change.edit), -len(change.change.new or change.change.old or ""))
    )
    return [change for change in found if change in kept[:_MOST_OF_A_KIND]]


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
            *(replace(line, layout="continuation", emphasis=emphasis) for line in quoted),
        ]
    return lines


def _quoted(side: tuple[Statement, ...]) -> list[Line]:
    """A heading has no passage of its own to cite."""
    cited = [statement for statement in side if statement.quotes][:_MOST_SENTENCES]
    lines = [Line(quote.text, "quoted", (quote,), "continuation") for statement in cited for quote in statement.quotes]
    if sum(bool(statement.quotes) for statement in side) > _MOST_SENTENCES:
        lines.append(Line("…", layout="continuation"))
    return [replace(lines[0], layout="paragraph"), *lines[1:]] if lines else [Line(side[0].text, "computed")]
