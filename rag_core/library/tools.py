"""Tools: functions of a `Corpus` whose calls are traced, and the form in which a language model is offered them."""

import time
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, wraps
from typing import Any, ClassVar, Concatenate, ParamSpec, Protocol, TypeVar

from pydantic import BaseModel, model_validator

from rag_core.library.corpus import Corpus
from rag_core.schemas import ToolCall
from rag_core.storage.records import LiveRevision, StoredPassage
from rag_core.text.normalising import clean, one_line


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


@dataclass(frozen=True)
class ToolOutput:
    """What a tool gives a language model."""

    sources: Sequence[StoredPassage] = ()
    """What the model may cite, the most useful first. The last ones are left out if there is no room for them."""
    note: str = ""
    """Guidance that is not for citing, in English."""
    picture: bytes | None = None
    is_in_order: bool = False
    """True if the sources are a stretch of one document, so that the model can read on from where they stop."""

    def note_on(self, left_out: Sequence[StoredPassage]) -> str:
        """Tells the model of the sources that there was no room for."""
        how_to_go_on = f" To read on, call again with start={left_out[0].position}." if self.is_in_order else ""
        return f"{len(left_out)} more sources did not fit.{how_to_go_on}"


class ModelTool(BaseModel):
    """A call of a tool by a language model. A subclass's docstring and fields are what the model is told of the tool.

    The fields are flat, since some providers refuse a schema that has references or alternatives.
    """

    name: ClassVar[str]
    needs_sight: ClassVar[bool] = False

    @classmethod
    def is_useful(cls, corpus: Corpus) -> bool:
        return bool(corpus.documents)

    @classmethod
    def describe(cls, document: LiveRevision, corpus: Corpus) -> str:
        """Says what a caller of this tool needs to know of a document. It goes on the document's card."""
        return ""

    @abstractmethod
    def in_words(self) -> str:
        """Tells the person who is waiting what is being done."""

    @abstractmethod
    def run(self, corpus: Corpus) -> ToolOutput:
        """May raise a `FootnoteError`, whose message is then given to the model."""

    @classmethod
    @cache
    def offer(cls) -> dict[str, Any]:
        """Describes the tool in the form of OpenAI's API."""
        schema = cls.model_json_schema()
        properties = {
            name: {key: value for key, value in field.items() if key in ("type", "items", "description")}
            for name, field in schema["properties"].items()
        }
        parameters = {"type": "object", "properties": properties, "required": schema.get("required", [])}
        function = {"name": cls.name, "description": one_line(schema["description"]), "parameters": parameters}
        return {"type": "function", "function": function}

    @model_validator(mode="before")
    @classmethod
    def _as_meant(cls, arguments: dict[str, Any]) -> dict[str, Any]:
        """Models send null for what they leave out, a number or a list for a text, and one name for a list of them."""
        given: dict[str, Any] = {}
        for name, field in cls.model_fields.items():
            if (value := arguments.get(name)) is None:
                continue
            values = value if isinstance(value, list) else [value]
            if field.annotation is str:
                given[name] = clean(", ".join(map(str, values)))
            elif field.annotation == list[str]:
                given[name] = [clean(str(item)) for item in values if item]
            else:
                given[name] = value
        return given
