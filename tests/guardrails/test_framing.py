import pytest
from rag_core.guardrails.framing import is_remark


@pytest.mark.parametrize(
    "text",
    [
        "The documents do not say whether interns are paid.",
        "However, there is no information about overtime in the handbook.",
        "I could not find a notice period.",
        "The lease is silent on pets.",
        "The amount of the fee is not specified.",
        "None of the provided excerpts mention what you must pay.",
        "육아휴직에 대한 내용은 문서에서 찾을 수 없습니다.",
        "다만 위약금 액수는 명시되어 있지 않습니다.",
    ],
)
def test_a_remark_on_what_is_lacking(text):
    assert is_remark(text, "")


@pytest.mark.parametrize(
    "text",
    [
        "The policy does not cover flood damage.",
        "The documents do not say, but it is usually a month.",
        "The contract does not mention the 90-day limit.",
        "You must not mention the client in any document.",
        "The Recipient shall not disclose information under the agreement.",
        "반려동물을 기를 수 없습니다.",
    ],
)
def test_a_claim_in_such_words(text):
    assert not is_remark(text, "")
