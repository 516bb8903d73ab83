"""Who judges, and what becomes of a false sentence."""

import pytest

from rag_core import Settings
from rag_core.guardrails import judge_trial
from rag_core.models.chat_model import ChatModel
from tests.answering.checks import assert_accounted_for, codes
from tests.scripted import Fail, judging, text_of

QUESTION = "How much leave do I get?"
RULE = "Employees get 25 days of paid annual leave."
FALSE = "You get 40 days of leave. [1] Ask your manager."
VERDICTS = {"40 days": ("contradicted", "25 days of paid"), "25 days": ("stated", "25 days of paid")}
SOUND_JUDGE = {
    "roll over": ("stated", "carry up to 6 days"),
    "3 cannot": ("follows", "carry up to 6 days", "9 - 6"),
    "stay valid": ("contradicted", "lapse on 30 April"),
    "Interns": ("contradicted", "not entitled to paid leave"),
    "Hotels": ("stated", "hotels up to 140 euros"),
    "The office": ("contradicted", "not the office"),
    "Meals": ("contradicted", "35 euros a day"),
    "receipts": ("stated", "presentation of receipts"),
    "reference": ("contradicted", "subject to a reference check"),
    "Taxis": ("unfounded",),
    "30일": ("stated", "퇴거 30일 전까지"),
    "보일러": ("contradicted", "회사가 부담한다"),
    "반려동물": ("contradicted", "사전 승인"),
}


@pytest.fixture
def handbook(add, scripted, data_folder):
    add({"leave.txt": f"{RULE} The car park closes at midnight."})
    return lambda *replies, **options: scripted(*replies, data=data_folder, **options)


@pytest.mark.parametrize(
    ("judge", "passes"),
    [
        (judging(SOUND_JUDGE), True),
        (judging(SOUND_JUDGE | {"The office": ("stated", "must book the hotel")}), False),
        (judging({"": ("stated", "Employees may carry")}), False),
        (judging({"": ("contradicted", "Employees may carry")}), False),
        (judging({}), False),
        ("All fine!", False),
    ],
)
def test_the_trial(server, judge, passes):
    server.judge, settings = judge, Settings(**server.settings())
    settings.data.mkdir()
    result = judge_trial.take_trial(ChatModel(settings), settings)
    assert result.is_passed == passes
    assert judge_trial.saved_result(settings) == result
    assert judge_trial.saved_result(settings.changed(llm="openai:another")) is None


@pytest.mark.parametrize(("verdicts", "checked_by", "hearings"), [(SOUND_JUDGE, "model", 1), ({}, "local", 0)])
def test_a_model_takes_the_trial_once_and_judges_only_if_it_passed(handbook, server, verdicts, checked_by, hearings):
    first = handbook(f"{RULE} [1]", verdicts=verdicts | VERDICTS, check_by="auto").ask(QUESTION)
    assert (first.checked_by, len(server.hearings)) == (checked_by, 1 + hearings)
    assert "Employees get" not in text_of(server.hearings[0])
    later = handbook(f"{RULE} [1]", verdicts=verdicts | VERDICTS, check_by="auto").ask(QUESTION)
    assert (later.checked_by, len(server.hearings)) == (checked_by, hearings)


def test_the_judge_is_a_new_conversation_and_needs_no_local_model(handbook, server):
    assistant = handbook("You have 25 days. [1]", verdicts=VERDICTS, checker="no/such/folder")
    answer = assistant.ask(QUESTION)
    [hearing] = server.hearings
    assert [message["role"] for message in hearing["messages"]] == ["system", "user"] and "tools" not in hearing
    assert QUESTION in text_of(hearing) and RULE in text_of(hearing)
    assert (answer.answer, answer.citations[0].quote) == ("You have 25 days. [1]", "25 days of paid")


@pytest.mark.parametrize("failure", [Fail(401), "Looks good to me.", '{"verdicts": [{"n": 1, "verdict": "yes"}]}'])
def test_a_judge_that_fails_leaves_it_to_the_local_check(handbook, server, failure):
    assistant = handbook(f"{RULE} [1]", verdicts={})
    server.judge = failure
    answer = assistant.ask(QUESTION)
    assert (answer.answer, answer.checked_by, codes(answer)) == (f"{RULE} [1]", "local", ["judge_failed"])


def test_a_false_sentence_is_mended(handbook, server):
    answer = handbook(FALSE, FALSE.replace("40", "25"), verdicts=VERDICTS).ask(QUESTION)
    assert (answer.answer, answer.notices) == ("You get 25 days of leave. [1] Ask your manager.", [])
    assert "You get 40 days" in server.prompt() and RULE in server.prompt()


@pytest.mark.parametrize("second_try", [FALSE, Fail(400)])
@pytest.mark.parametrize("verdicts", [VERDICTS, {"40 days": ("stated", "25 days of paid")}, None])
def test_failing_that_the_passages_words_take_its_place(handbook, server, second_try, verdicts):
    answer = handbook(FALSE, second_try, verdicts=verdicts).ask(QUESTION)
    assert answer.answer.startswith(f"{RULE} [1] Ask your manager.") and "sentences_replaced" in codes(answer)
    assert (len(server.requests), answer.certainty) == (2, "sure")
    assert_accounted_for(answer)


def test_one_doubtful_sentence_is_marked_and_the_rest_is_sure(handbook):
    verdicts = VERDICTS | {"web form": ("unfounded",)}
    answer = handbook("You get 25 days. [1] Book it by web form.", verdicts=verdicts).ask(QUESTION)
    assert (answer.answer, answer.certainty) == ("You get 25 days. [1] Book it by web form. (not confirmed)", "sure")


def test_what_is_worked_out_from_a_false_figure_is_not_ticked(handbook):
    verdicts = {"80": ("follows", "25 days of paid", "40 * 2")} | VERDICTS
    answer = handbook("You get 40 days. [1] Two years make 80 days. [1]", verdicts=verdicts).ask(QUESTION)
    assert [sentence.support for sentence in answer.sentences] == ["quoted", "unsupported"]
