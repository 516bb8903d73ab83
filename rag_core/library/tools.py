"""The `tool` decorator for functions of a `Corpus`, and the protocol that their results follow."""

import time
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from rag_core.library.corpus import Corpus
from rag_core.schemas import ToolCall
from rag_core.storage.records import StoredPassage


class ToolResult(Protocol):
    @property
    def sources(self) -> Sequence[StoredPassage]:
        """The passages that an answer may cite."""

    @property
    def subject(self) -> str:
        """What the tool was asked for, in a few words."""


P = ParamSpec("P")
Result = TypeVar("Result", bound=ToolResult)


def tool(function: Callable[Concatenate[Corpus, P], Result]) -> Callable[Concatenate[Corpus, P], Result]:
    """Marks a function as a tool, so that each call is in the answer's trace."""

    @wraps(function)
    def recorded(corpus: Corpus, /, *arguments: P.args, **options: P.kwargs) -> Result:
        corpus.log.check_wanted()
        start = time.perf_counter()
        result = function(corpus, *arguments, **options)
        call = ToolCall(
            tool=function.__name__,
            subject=result.subject,
            sources=len(result.sources),
            seconds=time.perf_counter() - start,
        )
        corpus.log.tool_calls.append(call)
        return result

    return recorded
