import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from rag_core import Answer
from rag_core.errors import InputError

QUESTION = "How long does the warranty last?"


def test_ask_stream_and_chat_agree(samples):
    events = list(samples.stream(QUESTION, history=[]))
    assert [event.step for event in events if event.type == "step"] == ["classify", "search", "quote"]
    assert events[-1].type == "answer"
    assert events[-1].answer.answer == samples.ask(QUESTION).answer == asyncio.run(samples.chat([], QUESTION)).answer


def test_the_trace_is_of_the_answer_itself(samples):
    answer = samples.ask(QUESTION)
    [search] = answer.trace.searches
    best = search.candidates[0]
    assert [c.passage_id for c in search.candidates] == [passage.passage_id for passage in answer.passages]
    assert (best.keyword_rank, best.vector_rank, best.rerank_score) == (1, 1, answer.passages[0].score)
    assert 0 < sum(step.seconds for step in answer.trace.steps) <= answer.seconds
    assert Answer.model_validate_json(answer.model_dump_json()) == answer


def test_threads_share_one_assistant(samples):
    questions = [QUESTION, "월세는 얼마인가요?", "E-101"] * 2
    with ThreadPoolExecutor(6) as pool:
        assert [a.answer for a in pool.map(samples.ask, questions)] == [samples.ask(q).answer for q in questions]


def test_bad_arguments_are_named(samples):
    with pytest.raises(InputError, match="History"):
        samples.ask(QUESTION, ["just a string"])
    with pytest.raises(InputError, match="at least 1"):
        samples.search(QUESTION, k=0)
