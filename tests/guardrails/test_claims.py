import pytest

from rag_core.guardrails.claims import claims_of, without_echoes


def parsed(reply, sources=()):
    return [(claim.text, claim.markers) for claim in claims_of(reply, sources)]


@pytest.mark.parametrize(
    ("marker", "numbers"),
    [("[1, 2]", (1, 2)), ("[1-3]", (1, 2, 3)), ("【1】", (1,)), ("[1][8]", (1, 8)), ("(Source 2)", (2,))],
)
def test_markers_before_or_after_the_full_stop(marker, numbers):
    assert parsed(f"It is blue {marker}. It is big.") == [("It is blue.", numbers), ("It is big.", ())]
    assert parsed(f"It is blue. {marker} It is big.") == [("It is blue.", numbers), ("It is big.", ())]


def test_brackets_that_are_not_markers():
    assert parsed("Use `items[1]` or items[0]. [2]") == [("Use `items[1]` or items[0].", (2,))]
    assert parsed("```py\nx = items[1]\n```\n[2]") == [("x = items[1]", (2,))]
    assert parsed("It fell in 1453 [12] at last. [1]", ["It fell in 1453 [12] at last."]) == [
        ("It fell in 1453 [12] at last.", (1,))
    ]


def test_echoed_labels_go_and_broken_markdown_is_mended():
    reply = "Question: Why?\n**Answer:** It is **blue. [1]</source>\n\n```sh\nls -l"
    assert parsed(without_echoes(reply)) == [("It is blue.", (1,)), ("ls -l", ())]
    assert parsed(without_echoes("<response>1\nIt is blue.</response>")) == [("It is blue.", ())]
    assert parsed(without_echoes("It is blue.\n\nSources:\n- [1] a.md")) == [("It is blue.", ())]


def test_lists_tables_and_headings_keep_their_layout():
    claims = claims_of("## Fees\n1. Pay now. Then go.\n\n| A | B |\n|---|---|\n| 1 | 2 [3] |", [])
    assert [(claim.layout, claim.prefix) for claim in claims] == [
        ("heading", ""),
        ("item", "1. "),
        ("continuation", ""),
        ("header_row", ""),
        ("row", ""),
    ]
    assert (claims[-1].text, claims[-1].markers) == ("| 1 | 2 |", (3,))


def test_bold_hides_no_end_of_a_sentence_and_makes_none():
    assert parsed("**It is blue.** It is big. [1]") == [("**It is blue.**", ()), ("It is big.", (1,))]
    assert parsed("**1. Is it blue?**") == [("**1. Is it blue?**", ())]


def test_lettered_lines_are_options_only_as_choices_under_a_question():
    def options(reply):
        return [claim.text for claim in claims_of(reply, []) if claim.is_option]

    assert options("**1. How long?**\nA) 20 days\nB) 25 days\n\nAnswer: B") == ["A) 20 days", "B) 25 days"]
    assert options("How long?\nA. You get 40 days.") == options("The rules:\na) 20 days\nb) 25 days") == []


def test_a_draft_in_a_code_block_is_prose():
    assert parsed("```\nIt is blue. [1]\n```") == [("It is blue.", (1,))]
