import random

import pytest

from rag_core.text.sentences import sentence_spans, sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Kim paid $3.50 to J. R. Lee.", "He left."],
        ["See No. 5 and s. 302, e.g. the proviso.", "It applies in the U.S. Senate."],
        ["Call `a.b(). Then` first.", "Is it done?", "Yes!"],
        ['She said "Stop."', "Nobody did.[3]", "The end."],
        ["1. Open the lid.", "Pour."],
        ["보증금은 5천만 원이다.", "월세는 2025. 3. 1. 부터 낸다."],
        ['그는 "간다." 라고 말했다.', "끝났다."],
    ],
)
def test_boundaries(expected):
    assert sentences(" ".join(expected)) == expected


def test_korean_and_chinese_need_no_space():
    assert sentences("끝났다.그러나 남았다.") == ["끝났다.", "그러나 남았다."]
    assert sentences("今日は晴れ。明日は雨。") == ["今日は晴れ。", "明日は雨。"]


def test_no_text_is_lost():
    chance = random.Random(1)
    for _ in range(300):
        text = "".join(chance.choices(["A", "b", "다", ".", "?", " ", "\n", "`", '"', "1", "。", "Dr"], k=40))
        assert "".join("".join(text[a:b].split()) for a, b in sentence_spans(text)) == "".join(text.split())
