import pytest

from rag_core.answering.planning.routing import classify
from rag_core.answering.planning.routing.model import examples
from rag_core.text.normalising import letters

CASES = {
    "question": [
        "Tell me more",
        "Hi, how do I reset my key?",
        "Who signed the summary report?",
        "안녕하세요, 연차는 며칠인가요?",
    ],
    "summary": ["Could I get the main points of this lease?", "이 계약서 핵심만 요약해줄래?"],
    "chitchat": [
        "Ｈｅｌｌｏ！",
        "What are you able to do?",
        "너는 누가 만들었니?",
        "thanks, that's great",
    ],
    "unknown": ["", "ab", "네", "???", "sdkjfh wqpoei", "ㅁㄴㅇㄹㅁㄴㅇ", "12345"],
}
EVERYDAY_QUESTIONS = [
    "what day is payday",
    "do you deliver to Ireland",
    "I dropped my pass down a drain",
    "who checks the expense summary",
    "연차 며칠이에요?",
    "그럼 파견직은요?",
    "주말에 출근하면 수당 있어?",
    "서류 정리는 언제까지 해요",
]


@pytest.mark.parametrize(("text", "label"), [(text, label) for label, texts in CASES.items() for text in texts])
def test_routes(text, label):
    route, chances = classify(text)
    assert route.type == label
    assert route.reason
    assert route.confidence == max(chances.values())
    assert sum(chances.values()) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("text", EVERYDAY_QUESTIONS)
def test_an_everyday_question_is_known_without_being_an_example(text):
    assert letters(text) not in {letters(example) for example, _ in examples()}
    assert classify(text).route.type == "question"


@pytest.mark.parametrize("text", ["hello", "thank you", "안녕하세요", "감사합니다"])
def test_plain_small_talk_is_sure(text):
    route = classify(text).route
    assert route.type == "chitchat"
    assert route.confidence > 0.9


def test_a_terse_korean_question_is_sure():
    route = classify("API 인증 방법은?").route
    assert route.type == "question"
    assert route.confidence > 0.8


def test_no_example_has_two_labels():
    assert len(dict(examples())) == len(set(examples()))
