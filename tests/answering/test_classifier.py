from typing import get_args

import pytest

from rag_core import Settings
from rag_core.answering.classifier import CLASSES, classify
from rag_core.answering.classifier.linear import fitted
from rag_core.feature import Label
from rag_core.models.local_models import LocalModels
from training.fit_classifier import examples

CASES = {
    "question": ["Hi, how do I reset my key?", "Who signed the summary report?", "안녕하세요, 연차는 며칠인가요?"],
    "summary": ["Could I get the main points of this lease?", "이 계약서 핵심만 요약해줄래?"],
    "chitchat": ["Ｈｅｌｌｏ！", "What are you able to do?", "너는 누가 만들었니?", "thanks, that's great", "안녕"],
    "unknown": ["", "ab", "???", "sdkjfh wqpoei", "ㅁㄴㅇㄹㅁㄴㅇ", "12345"],
}


@pytest.fixture(params=[pytest.param("meaning", marks=pytest.mark.slow), "words alone"])
def embedder(request):
    return LocalModels.chosen_in(Settings()).embedder if request.param == "meaning" else None


@pytest.mark.parametrize(("text", "kind"), [(text, kind) for kind, texts in CASES.items() for text in texts])
def test_each_class_comes_with_a_reason_and_its_chances(text, kind, embedder):
    found = classify(text, embedder)
    assert found.route.type == CLASSES[found.label] == kind and found.route.reason
    assert found.route.confidence == max(found.probabilities.values())
    assert sum(found.probabilities.values()) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(
    ("text", "label", "subject", "names"),
    [
        ("Could you tell me a little bit more?", "more", "", ()),
        ("Give me the parking fee in each lease", "each", "parking fee", ("lease",)),
        ("Summarise the kayak manual in two lines", "summary", "", ("kayak manual",)),
        ("각 계약서의 주차 요금을 알려줘", "each", "주차 요금을", ("계약서의",)),
        ("How much does each guest pay?", "passage", "", ()),
    ],
)
def test_a_request_is_taken_apart(text, label, subject, names, embedder):
    found = classify(text, embedder)
    assert (found.label, found.subject, found.names) == (label, subject, names)


def test_the_examples_and_the_shipped_weights_have_every_label_and_no_example_has_two():
    labels = {example.text: example.label for example in examples()}
    assert set(labels.values()) == set(fitted().labels) == set(get_args(Label))
    assert [example for example in examples() if labels[example.text] != example.label] == []
