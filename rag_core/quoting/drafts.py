"""An answer before its citations are numbered, and how it becomes text."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from rapidfuzz import fuzz

from rag_core.messages import say
from rag_core.schemas import (
    Certainty,
    Citation,
    Computation,
    Finding,
    Layout,
    Notice,
    Sentence,
    Support,
    Surveyed,
)
from rag_core.storage.records import Quote, StoredPassage
from rag_core.text.normalising import letters

REFUSAL = say("answers.refusal")


@dataclass(frozen=True)
class Line:
    text: str
    support: Support = "framing"
    quotes: tuple[Quote, ...] = ()
    layout: Layout = "paragraph"
    prefix: str = ""
    emphasis: tuple[int, int] | None = None
    finding: Finding | None = None
    is_key: bool = False


DraftKind = Literal[
    "passage", "written", "refusal", "small_talk", "summary", "recap", "more", "last_answer",
    "list", "each_document", "provision", "figure", "changes",
]  # fmt: skip


@dataclass(frozen=True)
class Draft:
    lines: list[Line]
    certainty: Certainty | None = "sure"
    notices: list[Notice] = field(default_factory=list)
    computation: Computation | None = None
    choices: list[str] = field(default_factory=list)
    surveyed: Surveyed | None = None
    kind: DraftKind = "passage"
    read: list[list[StoredPassage]] = field(default_factory=list)
    """For a summary, the passages that were read of each document."""
    checked_by: Literal["model", "local"] | None = None

    @property
    def refused(self) -> bool:
        return self.certainty == "none"

    def with_notice(self, code: str, message: str) -> "Draft":
        return replace(self, notices=[*self.notices, Notice(code=code, message=message)])

    def cited(self) -> list[StoredPassage]:
        return list({quote.passage.id: quote.passage for line in self.lines for quote in line.quotes}.values())


def own_words(*texts: str, refused: bool = False) -> Draft:
    """Returns a draft of one paragraph that claims nothing about the documents."""
    lines = [Line(text, layout="continuation" if n else "paragraph") for n, text in enumerate(texts)]
    return Draft(lines, "none" if refused else "sure")


def is_refusal(text: str) -> bool:
    refusals = letters(REFUSAL), letters(say("answers.refusal", "ko"))
    return any(fuzz.ratio(letters(text)[: len(refusal)], refusal) >= 90 for refusal in refusals)


def numbered(lines: Sequence[Line]) -> tuple[list[Sentence], list[Citation]]:
    """Returns the lines as sentences, and their citations numbered from 1 in order of first use."""
    quotes = dict.fromkeys(quote for line in lines for quote in line.quotes)
    numbers = {quote: n for n, quote in enumerate(quotes, 1)}
    sentences = [
        Sentence(
            text=line.text,
            citations=[numbers[quote] for quote in line.quotes],
            support=line.support,
            layout=line.layout,
            prefix=line.prefix,
            emphasis=line.emphasis,
            finding=line.finding,
            is_key=line.is_key,
        )
        for line in lines
    ]
    return sentences, [_citation(n, quote) for quote, n in numbers.items()]


def _citation(n: int, quote: Quote) -> Citation:
    return Citation(
        **quote.passage.public().model_dump(exclude={"text", "score"}),
        n=n,
        document_class=quote.passage.document_class,
        quote=quote.text,
        span=(quote.start, quote.end),
        paragraph=quote.paragraph,
        time=quote.time,
    )
