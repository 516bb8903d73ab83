"""The record of how an answer was made. The inspector shows this, never a rerun."""

from typing import Literal

from rag_core.schemas.documents import Frozen, Wording

Placing = Literal["best_sentence", "chance", "fusion", "same_page", "reference", "copy"]


class StepTrace(Frozen):
    name: str
    seconds: float


class CandidateTrace(Frozen):
    """One passage's scores. A score is null where that stage did not see the passage."""

    passage_id: str
    source: str
    keyword_score: float | None = None
    keyword_rank: int | None = None
    vector_score: float | None = None
    vector_rank: int | None = None
    fused_score: float
    fused_rank: int | None = None
    rerank_score: float | None = None
    duplicate_of: str | None = None
    chance: float | None = None
    """The probability that one of its sentences is the answer, given that one of the sentences that were read is."""
    placed_by: Placing | None = None
    """What gave the passage its rank, if that was recorded."""
    document_id: str | None = None
    rank: int | None = None
    """Its final rank, which is noted once other candidates have been erased from around it."""


class SearchTrace(Frozen):
    query: str
    candidates: list[CandidateTrace]
    """The candidates in their final order, followed by the duplicates."""
    seconds: dict[str, float]
    """The time that each stage took: keyword, vector, fusion, sentences and rerank."""
    is_incomplete: bool = False
    """Whether an erasure took out candidates that may have been of other documents."""


class ToolCall(Frozen):
    tool: str
    subject: str
    """What the tool was asked for."""
    sources: int
    """How many passages the tool returned."""
    seconds: float


class ModelCall(Frozen):
    purpose: str
    """What the reply was: tools, search, answer, decline, malformed, notes or verdicts."""
    prompt: str = ""
    """What was sent, apart from the conversation and what an earlier call had sent already."""
    reply: str
    sources: dict[int, str]
    """The passages in the prompt, by the number that the model saw."""
    prompt_tokens: int
    reply_tokens: int | None = None
    passages_trimmed: int = 0
    turns_trimmed: int = 0
    trimmed: list[str] = []
    """The passages that were left out to make the prompt fit."""


class CheckTrace(Frozen):
    """The verdict on one sentence that the model wrote."""

    text: str
    markers: list[int]
    as_cited: bool
    """True if the sentence's own citation marker led to a passage that supports it."""
    support: str
    finding: str | None = None
    reason: Wording


class GraphEdge(Frozen):
    """A provision is `in` an act, and a document or provision `cites` a provision."""

    start: str
    relation: str
    end: str


class ReferenceTrace(Frozen):
    """What the reference graph made of the question."""

    parsed: list[str] = []
    constraints: list[str] = []
    """The documents that the search was limited to."""
    provisions: list[str] = []
    cases: list[str] = []
    fallback: bool = False
    """True if the constraints matched nothing, so that all documents were searched."""
    best_similarity: float | None = None
    graph_error: Wording | None = None
    vector_error: Wording | None = None
    no_provision: bool = False
    no_case: bool = False
    edges: list[GraphEdge] = []


class Trace(Frozen):
    question: str = ""
    language: str = "en"
    searched: list[tuple[int, int]] = []
    """The revisions in scope, as ranges of their ids."""
    newest_revision: int = 0
    """The id of the newest revision that the asker could read, whether or not it was in scope."""
    route_probabilities: dict[str, float] = {}
    standalone_question: str | None = None
    rephrased_question: str | None = None
    shape: str | None = None
    """What kind of answer was made."""
    label: str | None = None
    """What the classifier took the request to want."""
    tool_calls: list[ToolCall] = []
    searches: list[SearchTrace] = []
    evidence: dict[str, float] = {}
    """The signals behind `certainty`."""
    references: ReferenceTrace | None = None
    """What the reference graph found, or null for a library with no provisions and no cases."""
    model: str | None = None
    model_calls: list[ModelCall] = []
    shown: dict[int, str] = {}
    """The revisions that the model was shown anything of, each with its document's id."""
    checks: list[CheckTrace] = []
    steps: list[StepTrace] = []
