"""The one policy that every written answer passes through."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rag_core.guardrails import violations
from rag_core.guardrails.citing import Checked, Checker
from rag_core.guardrails.claims import Claim
from rag_core.guardrails.violations import GuardrailError
from rag_core.messages import Language, say
from rag_core.storage.records import Quote, StoredPassage
from rag_core.text.language import language_of
from rag_core.text.normalising import letters

_WINDOW_MARGIN = 0.05


@dataclass
class CheckedReply:
    checked: list[Checked] = field(default_factory=list)
    """Every sentence that was checked, dropped ones too."""
    kept: list[Checked] = field(default_factory=list)
    mended: list[GuardrailError] = field(default_factory=list)
    """The breaches of the policy that were put right. The user is told of them."""
    fatal: GuardrailError | None = None
    """Why the reply cannot be used at all."""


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

    def review(
        self, reply: str, checker: Checker, language: Language, *, was_cut_off: bool = False, is_partial: bool = False
    ) -> CheckedReply:
        """The last sentence of a partial reply is left out, since its end or its marker may be yet to come."""
        review = CheckedReply()
        sources = checker.sources
        claims = checker.claims(reply)
        if is_partial:
            claims = claims[:-1]
        claims = self._within_length(claims, was_cut_off, review)
        if _is_in_wrong_language(claims, sources, language):
            review.fatal = violations.WrongLanguageError(say("checks.wrong_language"))
            return review
        if unknown := sorted({n for claim in claims for n in claim.markers} - sources.keys()):
            listed = ", ".join(map(str, unknown))
            review.mended.append(violations.UnknownCitationError(say("checks.unknown_citation", numbers=listed)))
        review.checked = list(checker.checked(claims))
        review.kept = self._within_citations(self._without_unsupported(review), review)
        if not any(checked.quotes or checked.in_doubt for checked in review.kept):
            review.fatal = violations.NothingSupportedError(say("checks.nothing_supported"))
        return review

    def _within_length(self, claims: list[Claim], was_cut_off: bool, review: CheckedReply) -> list[Claim]:
        """Returns the claims that fit the length limit. Small models loop, so a repeated sentence is kept once."""
        if was_cut_off and claims and not claims[-1].text.endswith((".", "!", "?")):
            claims = claims[:-1]
        distinct: dict[str, Claim] = {}
        for claim in claims:
            distinct.setdefault("".join(claim.text.split()), claim)
        fitting, size = [], 0
        for claim in distinct.values():
            size += len(claim.text)
            if size <= self.max_answer_chars:
                fitting.append(claim)
        if was_cut_off or size > self.max_answer_chars:
            review.mended.append(violations.AnswerTooLongError(say("checks.answer_cut_short")))
        return fitting

    def _without_unsupported(self, review: CheckedReply) -> list[Checked]:
        if count := sum(checked.support == "unsupported" for checked in review.checked):
            key = "checks.unsupported_removed" if self.strict else "checks.unsupported_marked"
            review.mended.append(violations.UnsupportedSentenceError(say(key, count=count)))
        return [checked for checked in review.checked if not (self.strict and checked.support == "unsupported")]

    def _within_citations(self, checked: list[Checked], review: CheckedReply) -> list[Checked]:
        """The answer ends before the sentence that would pass the cap: a claim is never kept without its citation."""
        quotes: set[Quote] = set()
        for n, sentence in enumerate(checked):
            quotes.update(sentence.quotes)
            if len(quotes) > self.max_citations:
                message = say("checks.too_many_citations", count=self.max_citations)
                review.mended.append(violations.TooManyCitationsError(message))
                return checked[:n]
        return checked


def _is_in_wrong_language(claims: list[Claim], sources: Mapping[int, StoredPassage], language: Language) -> bool:
    """Quotes and code stay as written, so only the model's own words count."""
    quotable = letters(" ".join(passage.text for passage in sources.values()))
    own_words = " ".join(
        claim.text for claim in claims if claim.layout != "code" and letters(claim.text) not in quotable
    )
    # The first range covers Japanese and Chinese, and the second runs from Cyrillic to Arabic.
    foreign_chars = sum("\u3040" <= char <= "\u9fff" or "\u0400" <= char <= "\u06ff" for char in own_words)
    in_other_script = foreign_chars > len(own_words) / 2
    return len(letters(own_words)) > 10 and (in_other_script or language_of(own_words) != language)
