import unicodedata

import pytest

from rag_core.text.language import question_language
from rag_core.text.normalising import clean, numbers
from rag_core.text.terms import terms


@pytest.mark.parametrize(
    ("written", "asked"),
    [
        ("보증금은", "보증금을"),
        ("법에서는", "법"),
        ("498-A", "498A"),
        ("ＡＰＩ", "api"),
        (unicodedata.normalize("NFD", "계약서"), "계약서"),
        ("Café", "cafe"),
        ("policies", "policy"),
        ("1,000", "1000"),
    ],
)
def test_spellings_of_one_word_give_the_same_terms(written, asked):
    assert terms(written) == terms(asked) != []


def test_an_identifier_gives_itself_and_its_parts():
    assert terms("allow_origin") == ["alloworigin", "allow", "origin"]
    assert not set(terms("2.1.0")) & set(terms("21.0"))
    assert "c++" in terms("C++")


def test_small_words_count_only_in_capitals():
    assert terms("What is it?") == terms("무엇인가?") == []
    assert terms("IT") == ["it"]


@pytest.mark.parametrize(
    ("question", "language"),
    [("API 인증 방법은?", "ko"), ("What is 전세?", "en"), ("CORS preflight cache max age는?", "ko"), ("???", "en")],
)
def test_language_of_a_question(question, language):
    assert question_language(question) == language


def test_cleaning_keeps_what_is_seen():
    assert clean("\ufeffo\ufb03ce\u200b ① m²\r\n") == "office ① m²\n"
    assert numbers("1,250.50 or 3, 4") == {"1250.50", "3", "4"}
