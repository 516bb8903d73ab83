"""Questions as they are kept. The pages use this without loading the workflow."""

from collections.abc import Iterable

from rag_core.text.normalising import clean, one_line

LONGEST_QUESTION = 1000


def checked_questions(questions: Iterable[str]) -> list[str]:
    """Each once, without the empty ones."""
    every = [questions] if isinstance(questions, str) else questions
    return list(dict.fromkeys(filter(None, (one_line(clean(each))[:LONGEST_QUESTION] for each in every))))
