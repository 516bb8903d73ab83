"""The limits on a written answer, and what becomes of a sentence that fails its check."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from rag_core.guardrails import violations
from rag_core.guardrails.claims import Claim
from rag_core.guardrails.grounds import Checked, whole_sentences
from rag_core.guardrails.violations import GuardrailError
from rag_core.messages import say
from rag_core.quoting.drafts import Line
from rag_core.reading.blocks import cells_of
from rag_core.storage.records import Quote

_WINDOW_MARGIN = 0.05


@dataclass
class Edited:
    lines: list[Line] = field(default_factory=list)
    breaches: list[GuardrailError] = field(default_factory=list)
    """The breaches of the policy that were put right. The user is told of them."""


@dataclass(frozen=True)
class Policy:
    max_answer_tokens: int
    max_answer_chars: int
    max_citations: int
    strict: bool

    def answer_tokens(self, window: int) -> int:
        return min(self.max_answer_tokens, window // 4)

    def prompt_tokens(self, window: int) -> int:
        return int(window * (1 - _WINDOW_MARGIN)) - self.answer_tokens(window)

    def within_length(self, claims: list[Claim], *, was_cut_off: bool = False) -> list[Claim]:
        """Returns the whole sentences that fit the limit on length."""
        if was_cut_off and claims and not claims[-1].text.endswith((".", "!", "?")):
            claims = claims[:-1]
        size = 0
        for n, claim in enumerate(claims):
            size += len(claim.text)
            if size > self.max_answer_chars:
                return claims[:n]
        return claims

    def edit(self, checked: Sequence[Checked]) -> Edited:
        """Puts the passage's own words in place of a false sentence, and marks or drops an unconfirmed one."""
        edited = Edited(_with_false_ones_replaced(checked))
        if count := sum(sentence.finding == "contradicted" for sentence in checked):
            edited.breaches.append(violations.FalseSentenceError(say("checks.false_replaced", count=count)))
        if self.strict and (count := sum(line.support == "unsupported" for line in edited.lines)):
            edited.lines = _without_unconfirmed(edited.lines)
            edited.breaches.append(violations.UnsupportedSentenceError(say("checks.unsupported_removed", count=count)))
        elif count := sum(line.support == "unsupported" for line in edited.lines):
            edited.breaches.append(violations.UnsupportedSentenceError(say("checks.unsupported_marked", count=count)))
        return self._within_citations(edited)

    def _within_citations(self, edited: Edited) -> Edited:
        """The answer ends before the sentence that would pass the cap: a claim is never kept without its citation."""
        quotes: set[Quote] = set()
        for n, line in enumerate(edited.lines):
            quotes.update(() if line.support == "computed" else line.quotes)
            if len(quotes) > self.max_citations:
                breach = violations.TooManyCitationsError(say("checks.too_many_citations", count=self.max_citations))
                return Edited(edited.lines[:n], [*edited.breaches, breach])
        return edited


def as_line(checked: Checked) -> Line:
    claim = checked.claim
    return Line(claim.text, checked.support, checked.quotes, claim.layout, claim.prefix, finding=checked.finding)


def _with_false_ones_replaced(checked: Sequence[Checked]) -> list[Line]:
    """The words that replace a table's row wait for the end of the table."""
    lines: list[Line] = []
    after_table: list[Line] = []
    for sentence in checked:
        claim = sentence.claim
        if claim.layout != "row":
            lines += after_table
            after_table = []
        if sentence.finding != "contradicted":
            lines.append(as_line(sentence))
            continue
        own_words = [Line(quote.text, "quoted", (quote,)) for quote in map(whole_sentences, sentence.quotes)]
        if claim.layout == "header_row":
            lines.append(_blank_header(claim.text))
        if claim.layout.endswith("row"):
            after_table += own_words
        elif claim.layout in ("code", "heading"):
            lines += own_words
        else:
            lines.append(replace(own_words[0], layout=claim.layout, prefix=claim.prefix))
            lines += [replace(line, layout="continuation") for line in own_words[1:]]
    return lines + after_table


def _without_unconfirmed(lines: list[Line]) -> list[Line]:
    """A sentence that followed a dropped one on its line takes over its place."""
    kept = []
    dropped: Line | None = None
    for line in lines:
        if line.support == "unsupported" and line.layout == "header_row":
            kept.append(_blank_header(line.text))
        elif line.support == "unsupported":
            dropped = dropped if line.layout == "continuation" else line
        else:
            takes_over = dropped and line.layout == "continuation"
            kept.append(replace(line, layout=dropped.layout, prefix=dropped.prefix) if dropped and takes_over else line)
            dropped = None
    return kept


def _blank_header(header: str) -> Line:
    return Line("|" + "  |" * len(cells_of(header)), layout="header_row")
