"""Seeded edits of a contract, each with the change that a diff must report."""

import re
import textwrap

FIGURE = re.compile(r"(?<![\d.(])\b\d{2,3}(?= (?:days|hours|months|percent))")
VERB = re.compile(r"\b(?:shall|will|may|must)(?= (?!not)[a-z])")


def edited(clauses, chance):
    """`clauses` are (title, text). Gives the new ones, and a (kind, some words) for each edit."""
    clauses, expected, untouched = list(clauses), [], list(clauses)

    def pick(pattern=""):
        untouched.remove(chosen := chance.choice([each for each in untouched if re.search(pattern, each[1])]))
        return clauses.index(chosen)

    for pattern, put in ((FIGURE, "777"), (VERB, r"\g<0> not")):
        title, text = clauses[at := pick(pattern)]
        clauses[at] = title, pattern.sub(put, text, count=1)
        start = pattern.search(text).start()
        expected.append(("changed", clauses[at][1][start : start + 8]))
    expected.append(("removed", clauses.pop(pick())[1][-30:]))
    at = pick()
    moved = clauses.pop(at)
    clauses.insert((at + len(clauses) // 2) % len(clauses), moved)
    expected.append(("moved", moved[1][-30:]))
    clauses.insert(chance.randrange(len(clauses)), ("Llamas", "No llama is to be kept in the boardroom overnight."))
    return clauses, [*expected, ("added", "llama")]


def as_markdown(clauses, first=1):
    return "# Supply Agreement\n\n" + "\n\n".join(
        f"## {n}. {t}\n\n{text}" for n, (t, text) in enumerate(clauses, first)
    )


def as_wrapped_text(clauses, width=64):
    paragraphs = (
        textwrap.fill(f"{n}. {t}. {text}", width, break_on_hyphens=False) for n, (t, text) in enumerate(clauses, 1)
    )
    return "Supply Agreement\n\n" + "\n\n".join(paragraphs)


def unexplained(changes, expected):
    """The edits that were not reported, and the changes that were no edit."""

    def fits(change, edit):
        return change.kind == edit[0] and edit[1].strip() in (change.new or change.old)

    missed = [edit for edit in expected if not any(fits(change, edit) for change in changes)]
    return missed, [change for change in changes if not any(fits(change, edit) for edit in expected)]
