import random

import pytest

from rag_core.errors import InputError
from rag_core.library import upkeep
from tests.files import pdf, word
from tests.review.contracts import CLAUSES
from tests.versions.edits import as_markdown, as_wrapped_text, edited, unexplained

PLAIN = [(title, text.replace("Subject to clause 9, e", "E")) for title, text in CLAUSES]


def in_word(clauses):
    def build(document):
        document.add_heading("Supply Agreement", 1)
        for n, (title, text) in enumerate(clauses, 1):
            document.add_heading(f"Clause {n}: {title}", 2)
            document.add_paragraph(text.replace("'", "’"))

    return word(build)


def test_every_seeded_edit_is_reported_and_nothing_else(add, library):
    cases = [edited(PLAIN, random.Random(seed)) for seed in range(12)]
    files = {f"{n}.md": as_markdown(clauses, first=1 + n) for n, (clauses, _) in enumerate(cases)}
    add({"old.md": as_markdown(PLAIN)} | files, quick=True)
    for n, (_, expected) in enumerate(cases):
        assert unexplained(library.diff("old.md", f"{n}.md").changes, expected) == ([], []), n


def test_another_format_or_wrapping_is_no_change(add, library):
    lines = as_wrapped_text(CLAUSES, 80).replace("£", "GBP ").split("\n")
    files = {"b.txt": as_wrapped_text(CLAUSES), "c.docx": in_word(CLAUSES)}
    add(
        {"a.md": as_markdown(CLAUSES), "d.pdf": pdf(lines[:21], lines[21:]), "e.txt": "\n".join(lines)} | files,
        quick=True,
    )
    assert [library.diff(*pair).changes for pair in [("a.md", "b.txt"), ("a.md", "c.docx"), ("e.txt", "d.pdf")]] == [
        []
    ] * 3


def test_a_cross_reference_may_follow_its_clause_but_not_leave_it(add, library):
    old = as_markdown(CLAUSES)
    followed, left = as_markdown(CLAUSES, 3).replace("clause 9", "clause 11"), old.replace("clause 9", "clause 6")
    add({"a.md": old, "b.md": followed, "c.md": left}, quick=True)
    assert library.diff("a.md", "b.md").changes == []
    [change] = library.diff("a.md", "c.md").changes
    assert [change.new[start:end] for start, end in change.new_marks] == ["6"]


def test_what_matters_comes_first_with_its_words_marked(add, library):
    old = as_markdown(CLAUSES)
    edits = {
        "by e-mail": "by post",
        "1 March": "2 April",
        "45 days": "60 days",
        "The Buyer shall place": "The Buyer shall now place",
    }
    new = old.replace("party may assign", "party may not assign").replace("The Supplier will", "The Carrier will")
    for was, now in edits.items():
        new = new.replace(was, now)
    add({"a.md": old, "b.md": new}, quick=True)
    changes = library.diff("a.md", "b.md").changes
    assert [change.matters for change in changes] == [["date"], ["figure"], ["negation"], ["party"], []]
    assert [changes[1].old[slice(*mark)] for mark in changes[1].old_marks] == ["45"]


def test_the_file_that_a_document_replaced_is_kept_for_this_until_the_next(add, library, monkeypatch):
    monkeypatch.setattr(upkeep, "GRACE_SECONDS", -1)
    add({"a.md": "Rent is 800 a month."}, quick=True)
    with pytest.raises(InputError, match="has replaced no other file"):
        library.diff("a.md")
    first = library.passages("a.md")[0].passage_id
    for rent in (900, 950):
        add({"a.md": f"Rent is {rent} a month."}, quick=True)
        upkeep.sweep(library.store, replaced=True)
    assert [(change.old, change.new) for change in library.diff("a.md").changes] == [
        ("Rent is 900 a month.", "Rent is 950 a month.")
    ]
    assert library.evidence(first) is None


def test_a_unit_and_a_duty_matter(add, library):
    text = "Claims are paid within 45 {}.\n\nThe tenant {} repaint the hall.\n\nThe keys are {} at the front desk."
    add({"a.txt": text.format("days", "must", "kept"), "b.txt": text.format("weeks", "may", "held")}, quick=True)
    assert [change.matters for change in library.diff("a.txt", "b.txt").changes] == [["figure"], ["duty"], []]
