"""Check my text."""

import json
from io import BytesIO

import docx
import pytest

from rag_core.errors import InputError
from rag_core.quoting.verdicts import outcome_of
from tests.files import word

DRAFT = [
    "Dear Sam,",
    "The warranty is valid for two years from the date of purchase.",
    "Employees get 40 days of paid annual leave each year.",
    "The company owns a yacht in Monaco.",
]
OUTCOMES = [None, "confirmed", "contradicted", "not_found"]


def test_with_no_model_each_claim_is_found_in_its_own_document(samples):
    answer = samples.verify("\n\n".join(DRAFT))
    assert [(sentence.text, outcome_of(sentence)) for sentence in answer.sentences] == list(
        zip(DRAFT, OUTCOMES, strict=True)
    )
    assert [citation.source for citation in answer.citations] == ["weather-station-manual.md", "staff-handbook.md"]
    assert "25 days" in answer.citations[1].quote and answer.checked_by == "local"


def test_with_a_model_it_only_judges_and_the_text_stays_the_persons_own(scripted, server):
    verdicts = {
        "two years": ("stated", "lasts for two years"),
        "40": ("contradicted", "25 days"),
        "yacht": ["unfounded"],
    }
    answer = scripted("unused", verdicts=verdicts).verify("\n\n".join(DRAFT))
    assert (list(map(outcome_of, answer.sentences)), answer.checked_by) == (OUTCOMES, "model")
    assert "40 days" in answer.answer and (len(server.requests), len(server.hearings)) == (0, 1)


def test_a_claim_is_held_to_the_document_that_the_text_is_about(add, assistant):
    rule = "The employee must notify HR in writing at least {} weeks before the birth."
    add({"maternity.txt": rule.format(10), "paternity.txt": f"Paternity leave lasts 4 weeks.\n\n{rule.format(6)}"})
    answer = assistant.verify(f"Paternity leave lasts 4 weeks. {rule.format(10)}")
    assert [sentence.support for sentence in answer.sentences] == ["quoted", "unsupported"]
    assert "6 weeks" in answer.citations[-1].quote


def test_odd_lines_and_brackets_stay_as_typed(samples):
    lines = ["To:", "Pay within [30] days.", ">5 years of service give 30 days.", "Why?"]
    assert [sentence.text for sentence in samples.verify("\n\n".join(lines)).sentences] == lines


def test_wrapped_lines_are_one_sentence_and_the_texts_own_markers_cite_nothing(samples):
    answer = samples.verify("The warranty is valid for two years from the date of\npurchase. [7]")
    assert [(sentence.text, sentence.citations) for sentence in answer.sentences] == [(DRAFT[1], [1])]


@pytest.mark.parametrize(("text", "cause"), [(" \n", "no text"), ("a" * 50_001, "50,000"), ("It is so. " * 401, "400")])
def test_limits(samples, text, cause):
    with pytest.raises(InputError, match=cause):
        samples.verify(text)


def test_the_command_reads_word_and_writes_comments(samples, footnote, tmp_path):
    draft, out = tmp_path / "draft.docx", tmp_path / "checked.docx"
    draft.write_bytes(word(lambda document: [document.add_paragraph(line) for line in DRAFT]))
    data = {"FOOTNOTE_DATA": str(samples.library.settings.data)}
    printed = footnote("verify", draft, "--out", out, **data).stdout
    assert f"✗ {DRAFT[2]}" in printed and "Confirmed: 1. Contradicted: 1." in printed
    saved = docx.Document(BytesIO(out.read_bytes()))
    assert [paragraph.text for paragraph in saved.paragraphs if paragraph.text] == DRAFT
    _, wrong, absent, _ = (comment.text for comment in saved.comments)
    assert "say otherwise" in wrong and "25 days" in wrong and "staff-handbook.md" in wrong and "Not found" in absent
    assert len(json.loads(footnote("verify", draft, "--json", **data).stdout)["sentences"]) == 4
    assert footnote("verify", draft, "--out", draft, **data).returncode == 2
    assert "nothing.txt" in footnote("verify", tmp_path / "nothing.txt", **data).stderr
