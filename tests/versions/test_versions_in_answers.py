import pytest

from rag_core.library.comparing.labels import label_of, ranks_of
from tests.review.contracts import CLAUSES
from tests.versions.edits import as_markdown

OLD = as_markdown([*CLAUSES, ("Parking", "Visitors park their cars in the north yard free of charge.")])
NEW = as_markdown(CLAUSES).replace("45 days", "60 days")
PAYMENT = "How soon must the Buyer pay an invoice?"


@pytest.mark.parametrize(
    "names",
    [
        ("Terms v1.9.md", "terms_V1.10.pdf"),
        ("terms.docx", "terms v2.docx"),
        ("terms 2023-12-01.md", "terms 20240115.md"),
        ("terms_draft.md", "terms FINAL.md"),
        ("취업규칙.hwp", "취업규칙(개정).hwp"),
    ],
)
def test_names_that_give_an_order(names):
    older, newer = labels = list(map(label_of, names))
    first, second = ranks_of(labels)
    assert older.stem == newer.stem and first < second


def test_the_newest_leads_and_a_named_version_answers_alone(add, assistant):
    add({"supply v2.md": NEW, "supply v1.md": OLD})
    newest, older = assistant.ask(PAYMENT).answer.split("An older version, supply v1.md, says")
    assert "60 days" in newest and "45 days" in older
    for question in (f"In v1, {PAYMENT}", "What does clause 6 of the Supply Agreement v1 say?"):
        named = assistant.ask(question).answer
        assert "45 days" in named and "60 days" not in named and "not among" not in named
    gone = assistant.ask("Where do visitors park their cars?")
    assert gone.certainty == "unsure" and "only in another version, supply v1.md" in gone.answer


def test_an_unknown_order_is_said_and_a_person_may_give_it(add, assistant, library):
    add({"from Ann.md": OLD, "scan 7.md": NEW})
    assert [version.is_ordered for version in library.versions()] == [False]
    both = assistant.ask(PAYMENT)
    said = both.answer + str(both.notices)
    assert "45 days" in said and "60 days" in said and ("cannot tell which" in said or "older or a newer" in said)
    library.set_versions(["scan 7.md", "from Ann.md"])
    assert "An older version, scan 7.md" in assistant.ask(PAYMENT).answer
    library.set_versions(["scan 7.md"])
    assert library.versions() == []


def test_yearly_reports_are_no_versions(add, library):
    add(
        {
            "report 2023.md": "Sales rose in the north, where two shops opened.",
            "report 2024.md": "A flood shut the mill.",
        },
        quick=True,
    )
    assert library.versions() == []


@pytest.mark.parametrize("question", ["What changed between v1 and v2?", "v1과 v2에서 바뀐 점은?"])
def test_what_changed(add, assistant, question):
    add({"supply v1.md": OLD, "supply v2.md": NEW}, quick=True)
    assert [citation.quote[-30:] for citation in assistant.ask(question).citations] == [
        text[-30:]
        for text in (
            "pay each invoice within 45 days.",
            "pay each invoice within 60 days.",
            "in the north yard free of charge.",
        )
    ]


def test_what_changed_since_the_replaced_file_or_in_one_clause(add, assistant):
    for text in (OLD, NEW):
        add({"supply.md": text}, quick=True)
    assert "1 changed, 0 added, 1 removed" in assistant.ask("What changed?").answer
    assert "1 changed, 0 added, 0 removed" in assistant.ask("What changed in the payment clause?").answer


def test_the_newest_of_many_versions_answers(add, assistant, library):
    add({f"supply v{n}.md": as_markdown(CLAUSES[:7]).replace("45 days", f"{100 + n} days") for n in range(1, 46)})
    assert [len(family.documents) for family in library.versions()] == [45]
    assert "145 days" in assistant.ask(PAYMENT).citations[0].quote


def test_any_number_of_changes_are_paired(add, library):
    def prices(rise):
        return "\n\n".join(f"The part called x{n}y costs {n + rise} pounds on weekdays." for n in range(1500))

    add({"old.txt": prices(0), "new.txt": prices(5000)}, quick=True)
    changes = library.diff("old.txt", "new.txt").changes
    assert len(changes) == 1500 and all(change.old.split()[3] == change.new.split()[3] for change in changes)
