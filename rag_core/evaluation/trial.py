"""Compares a language model with quoting on a few built-in questions. None of the user's text is sent."""

import statistics
import tempfile
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from rag_core.answering.assistant import Assistant
from rag_core.errors import ChatError
from rag_core.evaluation.verdicts import says
from rag_core.guardrails.checker import Checker
from rag_core.library.library import Library
from rag_core.messages import joined, say
from rag_core.models.chat_model import ChatModel
from rag_core.models.local_models import LocalModels
from rag_core.schemas import Answer
from rag_core.settings import Settings

_FILE = Path(__file__).with_name("trial.toml")


@dataclass(frozen=True)
class Trial:
    asked: int
    right: int
    right_by_quoting: int
    seconds: float
    """The median time that an answer took."""

    def in_words(self) -> str:
        if self.right > self.right_by_quoting:
            verdict = "better"
        elif self.right < self.right_by_quoting:
            verdict = "worse"
        else:
            verdict = "same"
        counts = say(
            "models.trial", right=self.right, asked=self.asked, quoted=self.right_by_quoting, seconds=self.seconds
        )
        return joined([counts, say(f"models.trial_{verdict}")])


def try_model(settings: Settings, on_progress: Callable[[float], object] = lambda _: None) -> Trial:
    """Runs the trial in a temporary library. Raises `ChatError` if the model does not reply."""
    samples = tomllib.loads(_FILE.read_text("utf-8"))
    right = by_quoting = 0
    seconds = []
    # The result of the judge's trial is kept in the real data folder, so it is settled here who judges.
    is_judge = Checker(settings, LocalModels.chosen_in(settings), ChatModel(settings)).judge() is not None
    settings = settings.model_copy(update={"check_by": "model" if is_judge else "local"})
    with tempfile.TemporaryDirectory() as folder:
        overrides = {"data": Path(folder), "database_url": None, "store_url": None, "general_answers": False}
        library = Library(settings.model_copy(update=overrides))
        library.add_uploads([(name, text.encode()) for name, text in samples["documents"].items()])
        writing, quoting = Assistant(library), Assistant(library.with_settings(llm=None))
        writing.warm_up()
        for n, (question, expected) in enumerate(samples["questions"].items(), 1):
            answer = writing.ask(question)
            if failure := next((notice for notice in answer.notices if notice.code == "model_failed"), None):
                raise ChatError("rejected", failure.message)
            # An answer that fell back to quoting does not count for the model.
            steps = answer.trace.steps
            is_from_model = answer.refused or (bool(steps) and steps[-1].name == "guard")
            if is_from_model and _is_right(answer, expected):
                right += 1
            if _is_right(quoting.ask(question), expected):
                by_quoting += 1
            seconds.append(answer.seconds)
            on_progress(n / len(samples["questions"]))
    return Trial(len(seconds), right, by_quoting, statistics.median(seconds))


def _is_right(answer: Answer, expected: list[str]) -> bool:
    """An empty `expected` means that the documents lack the answer, and any answer that is not sure is then right."""
    if not expected:
        return answer.certainty != "sure"
    cited_text = " ".join(sentence.text for sentence in answer.sentences if sentence.citations)
    return not answer.refused and any(says(cited_text, reference) for reference in expected)
