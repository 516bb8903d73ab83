"""What a node returns when the language model or the reference graph lets it down."""

import logging
from functools import wraps

from rag_core.answering.state import Node, State, StoppedError, Tools
from rag_core.answering.writing.writer import Writer
from rag_core.errors import ChatError, FootnoteError, StorageError, cause_of, without_paths
from rag_core.guardrails.violations import GuardrailError
from rag_core.messages import joined, say
from rag_core.schemas import Notice

logger = logging.getLogger(__name__)


def usable_writer(state: State, tools: Tools) -> Writer | None:
    """After one failure the rest of the answer does without, and does not wait again."""
    return None if state.get("model_failed") else tools.writer


def without_model(error: FootnoteError, state: State) -> State:
    if isinstance(error, ChatError):
        code, message = "model_failed", say("answers.model_failed", state["language"], cause=error)
    else:
        code = error.code if isinstance(error, GuardrailError) else "check_failed"
        message = joined([error, say("answers.written_without_model")])
    return {"model_failed": True, "notices": [Notice(code=code, message=message)]}


def without_graph(error: StorageError, state: State) -> State:
    cause = without_paths(cause_of(error))
    message = say("legal.graph_failed", state["language"], cause=cause)
    return {"graph_error": cause, "notices": [Notice(code="graph_failed", message=message)]}


def or_the_passages(feature: Node) -> Node:
    """A feature that fails adds nothing but a notice, and the question goes on to be answered from the passages."""

    @wraps(feature)
    def guarded(state: State, tools: Tools) -> State:
        try:
            return feature(state, tools)
        except StoppedError:
            raise
        except Exception as error:
            logger.info("%s failed", feature.__name__, exc_info=True)
            message = say("answers.feature_failed", state["language"], cause=without_paths(cause_of(error)))
            return {"notices": [Notice(code="feature_failed", message=message)]}

    return guarded
