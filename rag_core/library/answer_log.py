"""The record of the work on one question. Tools and steps write to it, and the answer's trace is made from it."""

import logging
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from rag_core.errors import ChatError, FootnoteError, cause_of, without_paths
from rag_core.messages import joined, say
from rag_core.schemas import CheckTrace, ModelCall, Notice, SearchTrace, StepTrace, ToolCall
from rag_core.storage.records import StoredPassage

logger = logging.getLogger(__name__)


class StoppedError(Exception):
    """Ends the work on a question that nobody is waiting for, and with it the language model's reply."""


@dataclass
class AnswerLog:
    notices: list[Notice] = field(default_factory=list)
    steps: list[StepTrace] = field(default_factory=list)
    tool_calls: list[ToolCall] = field(default_factory=list)
    searches: list[SearchTrace] = field(default_factory=list)
    model_calls: list[ModelCall] = field(default_factory=list)
    shown: dict[int, str] = field(default_factory=dict)
    """The revisions that the language model has seen anything of, each with its document's id."""
    checks: list[CheckTrace] = field(default_factory=list)
    has_lost_model: bool = False
    """The language model has failed once, so the rest of the answer does without it and does not wait for it again."""
    has_lost_feature: bool = False
    stop: threading.Event = field(default_factory=threading.Event)
    """This event is set when the caller has stopped listening."""

    def notice(self, code: str, message: str) -> None:
        self.notices.append(Notice(code=code, message=message))

    def note_shown(self, passages: Iterable[StoredPassage]) -> None:
        for passage in passages:
            self.shown |= {revision: f"d{document}" for revision, document in passage.origins.items()}

    def check_wanted(self) -> None:
        if self.stop.is_set():
            raise StoppedError

    def lose_model(self, error: FootnoteError, code: str = "check_failed") -> None:
        """Gives up on the language model for this answer, and adds a notice that says why.

        `code` is the notice's code if the error is not the model server's, such as a reply that could not be checked.
        """
        self.has_lost_model = True
        if isinstance(error, ChatError):
            self.notice("model_failed", say("answers.model_failed", cause=error))
        else:
            self.notice(code, joined([error, say("answers.written_without_model")]))

    @contextmanager
    def despite_failure(self) -> Iterator[None]:
        """Turns a feature's error into a notice, so that the question is still answered from the passages."""
        try:
            yield
        except StoppedError:
            raise
        except Exception as error:
            logger.info("a feature failed", exc_info=True)
            self.has_lost_feature = True
            self.notice("feature_failed", say("answers.feature_failed", cause=without_paths(cause_of(error))))
