"""The tools that a language model may call, and the cards that tell it what each document is."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

from pydantic import Field, ValidationError

from rag_core.answering.features import FEATURES
from rag_core.errors import FootnoteError, InputError, cause_of, without_paths
from rag_core.library.answer_log import StoppedError
from rag_core.library.corpus import Corpus
from rag_core.library.tools import ModelTool, ToolOutput
from rag_core.messages import say
from rag_core.schemas import Notice
from rag_core.search.naming import name_terms
from rag_core.search.tool import SearchCall
from rag_core.storage.records import DerivedSource, LiveRevision
from rag_core.text.terms import terms

_LONGEST_CREDIT = 120
_MOST_CARDS = 10
_NAMES_AT_ONCE = 200

logger = logging.getLogger(__name__)


class DocumentsCall(ModelTool):
    """Lists the documents, or describes those that have some words in their name, title or author."""

    name: ClassVar[str] = "documents"
    words: str = ""
    start: int = Field(0, ge=0, description="Where to go on from, as an earlier result says.")

    def in_words(self) -> str:
        return say("tools.listing")

    def run(self, corpus: Corpus) -> ToolOutput:
        documents, cards = corpus.documents, []
        if wanted := set(terms(self.words)):
            shared = {
                document.id: len(wanted & (name_terms(document) | set(terms(_credits_of(document)))))
                for document in documents
            }
            documents = sorted((match for match in documents if shared[match.id]), key=lambda match: -shared[match.id])
            cards = [card_of(document, corpus) for document in documents[:_MOST_CARDS]]
        stop = self.start + _NAMES_AT_ONCE
        note = f"For more, call again with start={stop}." if stop < len(documents) else ""
        return ToolOutput([list_of(documents[self.start : stop], len(documents)), *cards], note)


def all_tools() -> list[type[ModelTool]]:
    return [SearchCall, *(tool for feature in reversed(FEATURES) for tool in feature.TOOLS), DocumentsCall]


def tools_for(corpus: Corpus, *, can_see: bool) -> list[type[ModelTool]]:
    return [tool for tool in all_tools() if tool.is_useful(corpus) and (can_see or not tool.needs_sight)]


def parse_call(tools: list[type[ModelTool]], name: str, arguments: Mapping[str, Any] | None) -> ModelTool:
    """Raises `InputError`, with a message from which the model can put its call right."""
    if (tool := next((tool for tool in tools if tool.name == name), None)) is None:
        raise InputError(say("tools.no_such_tool", name=name[:50], names=", ".join(tool.name for tool in tools)))
    if not isinstance(arguments, Mapping):
        raise InputError(say("tools.bad_arguments", cause="JSON"))
    try:
        return tool.model_validate(dict(arguments))
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(say("tools.bad_arguments", cause=f"{problem['loc'][0]}: {problem['msg']}")) from None


def run_call(call: ModelTool, corpus: Corpus) -> ToolOutput:
    """A tool that fails tells the model why, so that the model can try another way."""
    try:
        return call.run(corpus)
    except StoppedError:
        raise
    except Exception as error:
        if not isinstance(error, FootnoteError):
            logger.info("a tool failed", exc_info=True)
            corpus.log.notice("feature_failed", say("answers.feature_failed", cause=without_paths(cause_of(error))))
        return ToolOutput(note=without_paths(cause_of(error)))


def card_of(document: LiveRevision, corpus: Corpus) -> DerivedSource:
    title, author, year = document.credits
    date = document.year or (document.title_page or {}).get("date")
    details = {"Title": title, "Author": author, "Year" if date == year else "Date": date, "Pages": document.pages}
    lines = [" ".join(f"{name}: {value}." for name, value in details.items() if value)]
    for tool in all_tools():
        with corpus.log.despite_failure():
            lines.append(tool.describe(document, corpus))
    lines += [Notice(**stored).message for stored in document.notices]
    return DerivedSource.of([document], say("tools.card"), "\n".join(filter(None, lines)))


def _credits_of(document: LiveRevision) -> str:
    return ", ".join(str(detail)[:_LONGEST_CREDIT] for detail in document.credits if detail)


def list_of(documents: list[LiveRevision], total: int) -> DerivedSource:
    """Names some documents, out of `total`."""
    lines = [f"Documents: {total}." if len(documents) == total else f"Documents: {total}, among them:"]
    for document in documents:
        details = _credits_of(document)
        lines.append(f"{document.source} ({details})" if details else document.source)
    listing = DerivedSource.of(documents, say("tools.documents"), "\n".join(lines))
    return replace(listing, source=say("tools.documents"), heading="")
