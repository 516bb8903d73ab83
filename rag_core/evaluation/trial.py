"""Tries a language model on a few built-in questions, beside quoting. None of the user's text is sent."""

import statistics
import tempfile
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from rag_core.answering.assistant import Assistant
from rag_core.errors import ChatError
from rag_core.evaluation.verdicts import says
from rag_core.library.library import Library
from rag_core.messages import joined, say
from rag_core.schemas import Answer
from rag_core.settings import Settings

_FILE = Path(__file__).with_name("trial.toml")


@dataclass(frozen=True)
class Trial:
    asked: int
    right: int
    right_by_quoting: int
    seconds: float
    """The median for an answer."""

    def in_words(self) -> str:
        verdict = (
            "better"
            if self.right > self.right_by_quoting
            else "worse"
            if self.right < self.right_by_quoting
            else "same"
        )
        counts = say(
            "models.trial", right=self.right, asked=self.asked, quoted=self.right_by_quoting, seconds=self.seconds
        )
        return joined([counts, say(f"models.trial_{verdict}")])


def try_model(settings: Settings, on_progress: Callable[[float], object] = lambda _: None) -> Trial:
    """Raises `ChatError` if the model does not reply."""
    given, right, by_quoting, seconds = tomllib.loads(_FILE.read_text("utf-8")), 0, 0, []
    with tempfile.TemporaryDirectory() as folder:
        apart = {"data": Path(folder), "database_url": None, "store_url": None, "general_answers": False}
        library = Library(settings.model_copy(update=apart))
        library.add_uploads([(name, text.encode()) for name, text in given["documents"].items()])
        writing, quoting = Assistant(library), Assistant(library.with_settings(llm=None))
        writing.warm_up()
        for n, (question, expected) in enumerate(given["questions"].items(), 1):
            answer = writing.ask(question)
            if failure := next((notice for notice in answer.notices if notice.code == "model_failed"), None):
                raise ChatError("rejected", failure.message)
            is_the_models = answer.refused or any(step.name == "guard" for step in answer.trace.steps[-1:])
            right += is_the_models and _is_right(answer, expected)
            by_quoting += _is_right(quoting.ask(question), expected)
            seconds.append(answer.seconds)
            on_progress(n / len(given["questions"]))
    return Trial(len(seconds), right, by_quoting, statistics.median(seconds))


def _is_right(answer: Answer, expected: list[str]) -> bool:
    """With nothing expected, the documents do not say, and the answer must not be sure."""
    if not expected:
        return answer.certainty != "sure"
    upheld = " ".join(sentence.text for sentence in answer.sentences if sentence.citations)
    return not answer.refused and any(says(upheld, each) for each in expected)
