"""An answer and its parts."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from pydantic import Field

from rag_core.messages import Language, say
from rag_core.schemas.documents import DocumentClass, Frozen, Notice, Wording
from rag_core.schemas.tables import Computation
from rag_core.schemas.traces import CandidateTrace, SearchTrace, Trace

RouteType = Literal["question", "summary", "chitchat", "unknown"]
Support = Literal["quoted", "supported", "inferred", "unsupported", "computed", "framing"]
Certainty = Literal["sure", "unsure", "none"]
Layout = Literal["paragraph", "continuation", "line", "heading", "item", "code", "header_row", "row"]


class TurnCitation(Frozen):
    passage_id: str = Field(pattern=r"^[pr][0-9]{1,15}$")
    span: tuple[int, int]
    sql: str | None = Field(default=None, max_length=20_000)
    """For a query's result, the query. It is run again for a follow-up."""


class Turn(Frozen):
    """One message of the conversation so far."""

    role: Literal["user", "assistant", "system"]
    content: str
    citations: list[TurnCitation] = []
    """The passages that an answer cited. Without them, a follow-up has to find them again by the answer's words."""


class Route(Frozen):
    type: RouteType
    confidence: float
    reason: Wording


class Located(Frozen):
    passage_id: str
    """It starts with `p` for a document's own text, and with `r` for a result, such as a query's rows."""
    document_id: str
    source: str
    page: int | None
    heading: str
    provision: str | None = None
    """The number of the section, article or clause that the passage is in."""
    group: Literal["provision", "case"] | None = None
    by_ocr: bool = False
    address: str | None = None
    """The web address that its document was fetched from."""
    drawn_from: tuple[str, ...] = ()
    """For a result, the ids of all the documents that it was made from."""
    sql: str | None = None
    """For a query's result, the query."""

    @property
    def is_result(self) -> bool:
        return self.passage_id.startswith("r")

    @property
    def is_calculation(self) -> bool:
        """A calculation reads no table, so its figures may have come from any document that the model saw."""
        return self.is_result and not self.drawn_from

    @property
    def document_ids(self) -> tuple[str, ...]:
        return self.drawn_from if self.is_result else (self.document_id,)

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
    """The reranker's score, from 0 to 1, or null where it did not run."""


class Citation(Located):
    n: int
    document_class: DocumentClass
    quote: str
    span: tuple[int, int]
    """The quote's place in the passage's text."""
    paragraph: str | None = None
    """The number of the quote's paragraph, in a judgment that numbers them."""
    time: str | None = None
    """When the quote is spoken, in a transcript or subtitles, such as `12:05` or `1:02:40`."""

    def place_in(self, language: Language) -> str:
        paragraph = f"¶ {self.paragraph}" if self.paragraph else ""
        return ", ".join(filter(None, [super().place_in(language), paragraph, self.time]))


Finding = Literal["contradicted", "unconfirmed"]


class Sentence(Frozen):
    text: str
    citations: list[int] = []
    support: Support
    layout: Layout = "paragraph"
    """The kind of block that the sentence starts. A `continuation` follows the one before it on the same line, and
    a `line` on the next line of the same paragraph."""
    prefix: str = ""
    """An item's indentation and bullet or number, or a code block's language."""
    emphasis: tuple[int, int] | None = None
    """The place in `text` of the words that answer, where they are known."""
    finding: Finding | None = None
    """Why the sentence is `unsupported`: the passage says otherwise, or nothing could confirm it."""
    is_key: bool = False
    """True for the one that answers, among several sentences that are quoted together."""

    def around_emphasis(self) -> list[str]:
        """Splits the text into the parts before, in and after the emphasis. With none, the text is the only part."""
        if self.emphasis is None:
            return [self.text]
        start, end = self.emphasis
        return [self.text[:start], self.text[start:end], self.text[end:]]


class Surveyed(Frozen):
    """A question that was put to each of several documents, with their ids."""

    question: str
    documents: list[str]


class Answer(Frozen):
    answer: str
    refused: bool
    certainty: Certainty | None = None
    """`unsure` marks the nearest that the documents come to an answer, and `none` a refusal. Small talk has null."""
    route: Route
    sentences: list[Sentence]
    citations: list[Citation]
    passages: list[Passage]
    acts: list[str] = []
    """The titles of the acts whose provisions the answer cites or the question asked about."""
    notices: list[Notice]
    computation: Computation | None = None
    surveyed: Surveyed | None = None
    choices: list[str] = []
    """If the question can be read in several ways, this has a question for each reading."""
    checked_by: Literal["model", "local"] | None = None
    """Which check the sentences went through. It is null for an answer that only quotes."""
    trace: Trace
    seconds: float

    @property
    def is_verification(self) -> bool:
        """Says whether the sentences are a person's own text, which `Assistant.verify` has checked."""
        return self.trace.shape == "verified"

    def as_turn(self) -> Turn:
        """Gives the answer as a message for the history of a later question."""
        cited = [
            TurnCitation(passage_id=citation.passage_id, span=citation.span, sql=citation.sql)
            for citation in self.citations
        ]
        return Turn(role="assistant", content=self.answer, citations=cited)

    def place_of(self, passage_id: str) -> tuple[int, CandidateTrace | None]:
        """Returns a passage's final rank, or 0 if it has none, and its scores in the search that ranked it."""
        order = [passage.passage_id for passage in self.passages]

        def starts_differently(search: SearchTrace) -> bool:
            return [candidate.passage_id for candidate in search.candidates[:2]] != order[:2]

        # A search that starts with the same passages as the answer is looked at first.
        searches = sorted(self.trace.searches, key=starts_differently)
        matches = (
            (rank, candidate)
            for search in searches
            for rank, candidate in enumerate(search.candidates, 1)
            if candidate.passage_id == passage_id
        )
        rank, candidate = next(matches, (0, None))
        if passage_id in order:
            rank = order.index(passage_id) + 1
        return (candidate and candidate.rank) or rank, candidate

    def grouped_citations(self) -> dict[str | None, list[Citation]]:
        """Groups the citations: ordinary documents, then provisions, then cases. An empty group is left out."""
        groups = {
            name: [citation for citation in self.citations if citation.group == name]
            for name in (None, "provision", "case")
        }
        return {name: citations for name, citations in groups.items() if citations}


class Event(Frozen):
    """One event from `Assistant.stream`: a `step` begins, some unchecked `text` arrives, or, last, the `answer`.

    Text belongs to the step before it: a new step other than `guard` withdraws it. `checked` text comes only on
    request. It is the final answer's text, piece by piece, unless the model fails later.
    """

    type: Literal["step", "text", "checked", "answer"]
    step: str | None = None
    doing: Wording | None = None
    """What a step is doing, in words, where there is more to say than its name."""
    text: str | None = None
    answer: Answer | None = None


def markers_shown(sentences: Sequence[Sentence]) -> list[list[int]]:
    """Returns the citation numbers to print after each sentence.

    The sentences of one unbroken quote share their numbers, which are printed after the last of them.
    """
    shown = [sentence.citations for sentence in sentences]
    for n, (sentence, following) in enumerate(pairwise(sentences)):
        if sentence.support == following.support == "quoted" and sentence.citations == following.citations:
            shown[n] = []
    return shown


def blocks_of(sentences: Sequence[Sentence]) -> list[list[tuple[Sentence, list[int]]]]:
    """Groups the sentences into paragraphs, items and tables. Each has the citation numbers to print after it."""
    blocks: list[list[tuple[Sentence, list[int]]]] = []
    for sentence, numbers in zip(sentences, markers_shown(sentences), strict=True):
        opening = blocks[-1][0][0].layout if blocks else None
        is_next_row = sentence.layout == "row" and opening in ("header_row", "row")
        is_next_line = sentence.layout == "line" and opening in ("paragraph", "line")
        is_continuation = sentence.layout == "continuation" and opening not in (None, "code", "header_row", "row")
        if is_next_row or is_next_line or is_continuation:
            blocks[-1].append((sentence, numbers))
        else:
            blocks.append([(sentence, numbers)])
    return blocks
