"""A case passes only if its answer is still the one that was kept."""

import pytest

from rag_core import Assistant
from rag_core.evaluation import case_from, evaluate
from rag_core.evaluation.verdicts import says
from rag_core.schemas import Scope
from tests.scripted import citing, judging


def kept(assistant, question, right_source=None):
    saved = assistant.library.conversations()
    exchange = saved.add_question(saved.start(question).conversation_id, question)
    saved.set_answer(exchange, assistant.ask(question))
    assistant.library.cases().put(case_from(saved.exchange(exchange), [], Scope(), right_source))


def outcome(assistant):
    [result] = evaluate(assistant, assistant.library.cases().all()).results
    return result.verdicts["correct"], result.error or ""


def test_a_file_that_was_erased_and_added_with_another_figure(add, library, assistant):
    add({"rules.txt": "The largest grant is $5,000."})
    kept(assistant, "What is the largest grant?")
    library.remove("rules.txt")
    add({"rules.txt": "The largest grant is $500."})
    is_correct, why = outcome(assistant)
    assert not is_correct and "erased" in why


@pytest.mark.parametrize("verdict", ["stated", "contradicted"])
def test_a_model_that_now_gives_another_figure(verdict, add, library, server):
    add({"leave.txt": "Parents get 12 weeks of leave."})
    assistant = Assistant(library.with_settings(**server.settings() | {"check_by": "model"}))
    server.judge = judging({"12 weeks": ("stated", "12 weeks of leave"), "2 weeks": (verdict, "12 weeks of leave")})
    server.replies = [citing("Parents get 12 weeks. [[12 weeks]]")] * 2
    kept(assistant, "How much leave do parents get?")
    assert outcome(assistant) == (True, "")
    server.replies = [citing("Parents get only 2 weeks. [[12 weeks]]")] * 3
    assert not outcome(assistant)[0]


@pytest.mark.parametrize("is_correction", [False, True])
def test_an_edit_to_another_sentence_of_the_source_breaks_nothing(is_correction, add, library, assistant):
    text = "The largest grant is $5,000. Forms are at the {}."
    add({"rules.txt": text.format("desk")})
    kept(assistant, "What is the largest grant?", library.passages("rules.txt")[0] if is_correction else None)
    add({"rules.txt": text.format("library")})
    assert outcome(assistant) == (True, "")


@pytest.mark.parametrize("text", ["$4,000", "$4.50", "$14", "$4 million", "1,4"])
def test_a_figure_is_not_found_within_another(text):
    assert not says(f"It costs {text} a year.", "$4") and says("It costs $4, or less.", "$4")
