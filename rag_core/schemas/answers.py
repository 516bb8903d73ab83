"""An answer and its parts."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from pydantic import Field

from rag_core.messages import Language, say
from rag_core.schemas.documents import DocumentClass, Frozen, Notice, Wording
from rag_core.schemas.tables import Computation
from rag_core.schemas.traces import CandidateTrace, Trace

RouteType = Literal["question", "summary", "chitchat", "unknown"]
Support = Literal["quoted", "supported", "unsupported", "computed", "framing"]
Certainty = Literal["sure", "unsure", "none"]
Layout = Literal["paragraph", "continuation", "heading", "item", "code", "header_row", "row"]


class TurnCitation(Frozen):
    passage_id: str = Field(pattern=r"^p[0-9]{1,15}$")
    span: tuple[int, int]


class Turn(Frozen):
    """One message of the conversation so far."""

    role: Literal["user", "assistant", "system"]
    content: str
    citations: list[TurnCitation] = []
    """What an answer cited. Without these, a follow-up has to find the answer's passages again by its words."""


class Route(Frozen):
    type: RouteType
    confidence: float
    reason: Wording


class Located(Frozen):
    passage_id: str
    document_id: str
    source: str
    page: int | None
    heading: str
    provision: str | None = None
    """The number of the section, article or clause that it is in."""
    group: Literal["provision", "case"] | None = None
    by_ocr: bool = False

    @property
    def place(self) -> str:
        return self.place_in("en")

    def place_in(self, language: Language) -> str:
        heading = self.heading.rpartition(" > ")[2] if self.provision else self.heading
        page = say("answers.page", language, page=self.page) if self.page else ""
        return ", ".join(filter(None, [self.source, page, heading, "OCR" if self.by_ocr else ""]))


class Passage(Located):
    text: str
    score: float | None = None
    """The reranker's, from 0 to 1; null where it did not run."""


class Citation(Located):
    n: int
    document_class: DocumentClass
    quote: str
    span: tuple[int, int]
    """The quote's place in the passage's text."""
    paragraph: str | None = None
    """Its number, in a judgment that numbers them."""

    def place_in(self, language: Language) -> str:
        return ", ".join(filter(None, [super().place_in(language), f"¶ {self.paragraph}" if self.paragraph else ""]))


Finding = Literal["contradicted", "unconfirmed"]


class Sentence(Frozen):
    text: str
    citations: list[int] = []
    support: Support
    layout: Layout = "paragraph"
    """What it starts. A `continuation` follows the sentence before it on the same line."""
    prefix: str = ""
    """An item's indentation and bullet or number, or a code block's language."""
    emphasis: tuple[int, int] | None = None
    """The place in `text` of the words that answer, where they are known."""
    finding: Finding | None = None
    """Why it is `unsupported`: the passage says otherwise, or nothing could confirm it."""

    def around_emphasis(self) -> list[str]:
        """The text before, in and after it, or else the text whole."""
        if self.emphasis is None:
            return [self.text]
        start, end = self.emphasis
        return [self.text[:start], self.text[start:end], self.text[end:]]


class Surveyed(Frozen):
    """A question that was put to each of these documents, by id."""

    question: str
    documents: list[str]


class Answer(Frozen):
    answer: str
    refused: bool
    certainty: Certainty | None = None
    """`unsure` is the nearest that the documents come, and `none` a refusal. Null for small talk."""
    route: Route
    sentences: list[Sentence]
    citations: list[Citation]
    passages: list[Passage]
    acts: list[str] = []
    """The titles of those whose provisions it cites or was asked about."""
    notices: list[Notice]
    computation: Computation | None = None
    surveyed: Surveyed | None = None
    choices: list[str] = []
    """Where the question can be read in several ways, a question for each."""
    trace: Trace
    seconds: float

    def as_turn(self) -> Turn:
        """Gives the answer as a message for the history of a later question."""
        cited = [TurnCitation(passage_id=citation.passage_id, span=citation.span) for citation in self.citations]
        return Turn(role="assistant", content=self.answer, citations=cited)

    def place_of(self, passage_id: str) -> tuple[int, CandidateTrace | None]:
        """Its final rank, or 0 if it has none, and its scores in the search that gave it that."""
        order = [passage.passage_id for passage in self.passages]
        searches = sorted(
            self.trace.searches, key=lambda s: [candidate.passage_id for candidate in s.candidates[:2]] != order[:2]
        )
        found = (
            (n, candidate)
            for s in searches
            for n, candidate in enumerate(s.candidates, 1)
            if candidate.passage_id == passage_id
        )
        rank, candidate = next(found, (0, None))
        return order.index(passage_id) + 1 if passage_id in order else rank, candidate

    def grouped_citations(self) -> dict[str | None, list[Citation]]:
        """Those of ordinary documents, then provisions, then cases. An empty group is left out."""
        groups = {
            name: [citation for citation in self.citations if citation.group == name]
            for name in (None, "provision", "case")
        }
        return {name: citations for name, citations in groups.items() if citations}


class Event(Frozen):
    """From `Assistant.stream`: a `step` begins, some unchecked `text` arrives, and last the `answer`.

    Text belongs to the step before it: a new `write` or `quote` step withdraws it. `checked` text comes only on
    request. It is the final answer's, piece by piece, unless the model fails later.
    """

    type: Literal["step", "text", "checked", "answer"]
    step: str | None = None
    text: str | None = None
    answer: Answer | None = None


def markers_shown(sentences: Sequence[Sentence]) -> list[list[int]]:
    """The citation numbers to print after each sentence. Those of one unbroken quote share one, after the last."""
    shown = [sentence.citations for sentence in sentences]
    for n, (sentence, following) in enumerate(pairwise(sentences)):
        if sentence.support == following.support == "quoted" and sentence.citations == following.citations:
            shown[n] = []
    return shown
