"""What a claim is checked against, and what comes of checking it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from rag_core.guardrails.claims import Claim
from rag_core.schemas import CheckTrace, Finding, Support
from rag_core.storage.records import DerivedSource, Quote, StoredPassage
from rag_core.text.marks import standing
from rag_core.text.sentences import sentence_spans
from rag_core.text.terms import terms

_LONGEST_SENTENCE = 500


@dataclass(frozen=True)
class Checked:
    claim: Claim
    support: Support
    reason: str
    quotes: tuple[Quote, ...] = ()
    """The words that decide it. For an unconfirmed claim, the nearest words of the sources that it cites."""
    finding: Finding | None = None
    is_unfounded: bool = False
    """True if nothing speaks for it. A cited sentence that is merely too hard for the local check is not unfounded."""

    @property
    def is_confirmed(self) -> bool:
        return self.support not in ("unsupported", "framing")

    def traced(self, grounds: "Grounds") -> CheckTrace:
        return CheckTrace(
            text=self.claim.text,
            markers=list(self.claim.markers),
            support=self.support,
            finding=self.finding,
            as_cited=self.is_confirmed and any(quote.passage in grounds.cited_by(self.claim) for quote in self.quotes),
            reason=self.reason,
        )


@dataclass(frozen=True)
class Grounds:
    sources: Mapping[int, StoredPassage]
    request: str = ""
    said: str = ""
    """All that the user has said in the conversation, and today's date. A claim may take its figures from there."""
    found_for: Mapping[Claim, list[int]] = field(default_factory=dict)
    """For a text that cites nothing, the sources that a search for each claim found, best first."""

    def cited_by(self, claim: Claim) -> list[StoredPassage]:
        return [self.sources[n] for n in dict.fromkeys(claim.markers) if n in self.sources]

    def likeliest_for(self, claim: Claim) -> list[int]:
        """Gives the numbers of the sources, with those that are likeliest to bear on a claim first."""
        if claim in self.found_for:
            return self.found_for[claim]
        wanted = set(terms(f"{claim.statement} {claim.under}"))
        return sorted(self.sources, key=lambda n: -len(wanted & _terms_of(self.sources[n])))

    def unconfirmed(self, claim: Claim, reason: str, *, is_unfounded: bool = True) -> Checked:
        """The claim keeps its citations, so that a person can look for themselves."""
        quotes = tuple(nearest_words(claim.statement, passage) for passage in self.cited_by(claim))
        return Checked(claim, "unsupported", reason, quotes, "unconfirmed", is_unfounded)


def about(passage: StoredPassage) -> str:
    """Describes a source as the model was told of it. A claim may rightly name any of this."""
    name = re.sub(r"_|(?<=[^\W\d])-(?=\w)|(?<=[vV])(?=\d)", " ", re.sub(r"\.[A-Za-z]\w{1,4}$", "", passage.source))
    page = passage.page and f"page {passage.page}"
    sql = passage.sql if isinstance(passage, DerivedSource) else ""
    parts = (name, passage.title, passage.author, passage.year, passage.heading, *_clause_numbers(passage), page, sql)
    return ", ".join(dict.fromkeys(str(part) for part in parts if part))


def _clause_numbers(passage: StoredPassage) -> list[str]:
    """Item 8 under section 12 is rightly called clause 12.8, though the text never writes that."""
    section = re.search(r"\d+(?:\.\d+)*", passage.heading.rpartition(" > ")[2])
    return [f"{section[0]}.{item}" for item in re.findall(r"(?m)^ *(\d{1,2})\. ", passage.text)] if section else []


def evidence_in(passages: Iterable[StoredPassage]) -> str:
    return "\n".join(f"{about(passage)}\n{standing(passage.text)}" for passage in passages)


def sentences_of(passage: StoredPassage) -> list[Quote]:
    """Splits a source into sentences. A line break ends one, and a very long one is cut between words."""
    quotes = []
    for line in re.finditer(r"[^\n]+", passage.text):
        for start, end in sentence_spans(line[0]):
            offset = line.start() + start
            for piece in re.finditer(rf"\S.{{0,{_LONGEST_SENTENCE}}}(?!\S)|\S+", line[0][start:end]):
                quotes.append(Quote(passage, offset + piece.start(), offset + piece.end()))
    return quotes


def whole_sentences(quote: Quote) -> Quote:
    touched = [part for part in sentences_of(quote.passage) if part.start < quote.end and part.end > quote.start]
    return Quote(quote.passage, touched[0].start, touched[-1].end) if touched else quote


def nearest_words(statement: str, passage: StoredPassage) -> Quote:
    """Quotes the sentence that has most of the statement's terms or, where none has any, the whole passage."""
    best = max(sentences_of(passage), key=lambda sentence: overlap(statement, sentence.text), default=None)
    return best if best and overlap(statement, best.text) else Quote(passage, 0, len(passage.text))


def overlap(statement: str, evidence: str) -> float:
    """Returns the share of the statement's terms that the evidence holds."""
    wanted = set(terms(statement))
    return len(wanted & set(terms(evidence))) / len(wanted) if wanted else 0.0


@lru_cache(maxsize=2048)
def _terms_of(passage: StoredPassage) -> frozenset[str]:
    return frozenset(terms(evidence_in([passage])))
