"""Checks a review's questions and answers before they are kept. The pages use this without loading the workflow."""

from collections.abc import Iterable

from rag_core.errors import InputError, ModelError
from rag_core.messages import say
from rag_core.schemas import Answer
from rag_core.text.normalising import clean, one_line

LONGEST_QUESTION = 1000
_WITHOUT_A_MODEL = ("vectors_incomplete", "keyword_failed", "vector_failed", "rerank_failed", "check_failed")


def checked_questions(questions: Iterable[str]) -> list[str]:
    """Tidies the questions and drops empty and repeated ones. Raises `InputError` if one is too long."""
    given = [questions] if isinstance(questions, str) else questions
    tidy = [one_line(clean(question)) for question in given]
    if too_long := next((question for question in tidy if len(question) > LONGEST_QUESTION), None):
        raise InputError(say("reviews.question_too_long", start=too_long[:40], most=LONGEST_QUESTION))
    return list(dict.fromkeys(filter(None, tidy)))


def check_fit_to_keep(answer: Answer) -> None:
    """Raises `ModelError` if the answer had to do without a model, since people act on a cell that says "not found"."""
    for notice in answer.notices:
        if notice.code in _WITHOUT_A_MODEL:
            raise ModelError(say("reviews.stopped", cause=notice.message))
