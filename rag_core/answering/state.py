"""What flows through the workflow."""

from dataclasses import dataclass
from typing import Any

from rag_core.agent.dialogue import Dialogue
from rag_core.agent.writer import Writer
from rag_core.errors import ChatError
from rag_core.feature import Feature, Request
from rag_core.library.corpus import Corpus
from rag_core.quoting.drafts import Draft
from rag_core.schemas import Turn
from rag_core.search.evidence import Evidence

Update = dict[str, Any]
"""The fields that a step sets."""


@dataclass
class Opening:
    """What the first step is given."""

    text: str
    history: list[Turn]
    corpus: Corpus
    writer: Writer | None

    @property
    def usable_writer(self) -> Writer | None:
        return None if self.corpus.log.has_lost_model else self.writer

    def is_driven_by_model(self) -> bool:
        """Says whether there is a language model that calls tools. Such a model gets every request."""
        try:
            return self.usable_writer is not None and self.usable_writer.model.calls_tools
        except ChatError as error:
            self.corpus.log.lose_model(error)
            return False


@dataclass
class Classified(Opening):
    request: Request
    feature: Feature | None
    """It is the one that recognised the request, and None for a request that wants a passage."""


@dataclass
class State(Classified):
    """What every step after the search is given."""

    evidence: Evidence
    dialogue: Dialogue | None = None
    draft: Draft | None = None
    """The workflow ends once there is one."""
