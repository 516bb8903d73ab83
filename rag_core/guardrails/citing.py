"""Finds the passages that support a claim: those that it cites or, failing that, others that were retrieved."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from rag_core.guardrails.attributions import as_words, without_attribution
from rag_core.guardrails.claims import Claim, claims_of
from rag_core.guardrails.facts import missing, opposed
from rag_core.guardrails.framing import is_remark
from rag_core.guardrails.premises import bearing_on, spans_of
from rag_core.guardrails.support import SupportVerdict, check, is_sentence_of, overlap
from rag_core.guardrails.yes_or_no import is_reversed
from rag_core.messages import say
from rag_core.models.local_models import Entailer
from rag_core.schemas import Finding, Support
from rag_core.storage.records import Quote, StoredPassage
from rag_core.text.language import language_of
from rag_core.text.normalising import letters
from rag_core.text.quantities import quantities
from rag_core.text.terms import terms

_OTHERS_TRIED = 2
_LEAST_OVERLAP = 0.3
_SENTENCES_TRIED = 8


@dataclass(frozen=True)
class Checked:
    claim: Claim
    support: Support
    reason: str
    quotes: tuple[Quote, ...] = ()
    as_cited: bool = False
    """Whether the model's own citation marker was right."""
    finding: Finding | None = None
    in_doubt: Quote | None = None
    """The quote that the claim cites, if no fault was found and only the entailment model is unconvinced."""
    is_remark: bool = False
    """Whether the claim is only a remark on what the documents lack."""


@dataclass
class Checker:
    """Checks one reply. It remembers its verdicts, so that a sentence checked on arrival is not checked again."""

    sources: Mapping[int, StoredPassage]
    entailer: Entailer
    question: str = ""
    _done: dict[tuple[Claim, str], Checked] = field(default_factory=dict)

    def claims(self, reply: str) -> list[Claim]:
        return claims_of(reply, [passage.text for passage in self.sources.values()])

    def checked(self, claims: Sequence[Claim]) -> Iterator[Checked]:
        header = ""
        given = self.question
        for claim in claims:
            if claim.layout == "header_row":
                header = claim.text
            if (claim, header) not in self._done:
                self._done[claim, header] = self._cite(claim, header, given)
            yield self._done[claim, header]
            given += f" {claim.text}"

    def _cite(self, claim: Claim, header: str, given: str) -> Checked:
        """`header` is the header of the table that a row is in."""
        cited = list({self.sources[n].id: self.sources[n] for n in claim.markers if n in self.sources}.values())
        others = [passage for passage in self.sources.values() if passage not in cited]
        if claim.layout == "code":
            return _cite_code(claim, cited, others)
        statement = _statement(claim, header)
        all_evidence = "\n".join(map(_evidence, self.sources.values()))
        # A question claims nothing, unless it brings a fact of its own: "Did you know it is 90 days?"
        if claim.text.endswith("?") and not missing(claim.text, all_evidence):
            return Checked(claim, "framing", say("checks.only_framing"))
        names = " ".join(map(_about, self.sources.values()))
        if is_remark(statement, f"{given} {names}") and not is_sentence_of(statement, all_evidence):
            return Checked(claim, "framing", say("checks.only_framing"), is_remark=True)
        only_introduces = _introduces(claim) and not (
            missing(statement, all_evidence) or opposed(statement, all_evidence)
        )
        failed = Checked(claim, "unsupported", say("checks.no_passage"), finding="unconfirmed")
        for group in _groups(statement, cited, [] if only_introduces else others):
            text = "\n".join(passage.text for passage in group)
            about = "\n".join(dict.fromkeys(map(_about, group)))
            verdict = check(statement, text, self.entailer, about=about, given=given)
            if verdict.supported:
                return self._passed(claim, statement, group, verdict, group[0] in cited)
            if group == cited:
                is_in_doubt = verdict.signals is not None and verdict.finding == "unconfirmed"
                in_doubt = self._quote(statement, group[0]) if is_in_doubt else None
                failed = replace(failed, reason=verdict.reason, finding=verdict.finding, in_doubt=in_doubt)
        return Checked(claim, "framing", say("checks.only_introduces")) if only_introduces else failed

    def _passed(
        self, claim: Claim, statement: str, group: list[StoredPassage], verdict: SupportVerdict, as_cited: bool
    ) -> Checked:
        if is_reversed(statement, self.question, self.entailer):
            return Checked(claim, "unsupported", say("checks.verdict_reversed"), finding="contradicted")
        quotes = tuple(self._quote(statement, passage) for passage in group)
        support: Support
        if is_sentence_of(claim.text, quotes[0].text) and claim.text in quotes[0].text:
            support = "quoted"
        elif verdict.is_computed:
            support = "computed"
        else:
            support = "supported"
        return Checked(claim, support, verdict.reason, quotes, as_cited)

    def _quote(self, statement: str, passage: StoredPassage) -> Quote:
        """Picks what to quote. Across languages no words are shared, so the entailment model picks the sentence."""
        if language_of(passage.text) == language_of(statement):
            return _quote(statement, passage)
        sentences = [Quote(passage, *span) for span in spans_of(passage.text)]
        likely = [quote for quote in sentences if quantities(quote.text) & quantities(statement)] or sentences
        judged = self.entailer.judge([quote.text for quote in likely[:_SENTENCES_TRIED]], statement)
        chances = [entailment.follows for entailment in judged]
        follows, best = max(zip(chances, likely, strict=False), key=lambda pair: pair[0])
        return best if follows >= 0.5 or len(likely) == 1 else Quote(passage, 0, len(passage.text))


def _groups(statement: str, cited: list[StoredPassage], others: list[StoredPassage]) -> list[list[StoredPassage]]:
    """Returns the groups of passages to check the statement against, in the order in which to try them.

    First comes each cited passage alone, then the cited ones together, then the likeliest others, alone and as a pair.
    """
    rivals = [*cited, *others]
    is_translated = bool(rivals) and language_of(rivals[0].text) != language_of(statement)

    def likeness(passage: StoredPassage) -> float:
        is_foreign = language_of(passage.text) != language_of(statement) and (passage in cited or is_translated)
        return max(overlap(statement, _evidence(passage)), _LEAST_OVERLAP if is_foreign else 0.0)

    all_cited = cited
    # From here on, `cited` is the narrowed list, inside `likeness` too.
    cited = [passage for passage in cited if not _is_about_another(statement, passage, rivals)]
    others = [passage for passage in others if not _is_about_another(statement, passage, rivals)]
    cited = sorted(cited, key=likeness, reverse=True)[:3]
    likely = [passage for passage in sorted(others, key=likeness, reverse=True) if likeness(passage) >= _LEAST_OVERLAP]
    groups = [[passage] for passage in cited]
    if len(all_cited) > 1:
        groups.append(all_cited)
    groups += [[passage] for passage in likely[:_OTHERS_TRIED]]
    pair = [*cited[:1], *likely][:2]
    if len(pair) == 2 and overlap(statement, " ".join(map(_evidence, pair))) > max(map(likeness, pair)) + 0.15:
        groups.append(pair)
    return groups


def _is_about_another(statement: str, passage: StoredPassage, rivals: list[StoredPassage]) -> bool:
    """Whether the passage lacks the statement's subject, while a rival has it and every term that the passage matches.

    The entailment model can pass "the warranty is two years" on "the notice period is two years".
    """
    wanted = terms(without_attribution(statement, _about(passage), passage.text))
    shared = set(wanted) & set(terms(_evidence(passage)))
    if not shared or wanted[0] in shared:
        return False
    return any(shared | {wanted[0]} <= set(terms(_evidence(rival))) for rival in rivals)


def _cite_code(claim: Claim, cited: list[StoredPassage], others: list[StoredPassage]) -> Checked:
    """Code has no paraphrase: it is in a passage, spacing aside, or it is unsupported."""
    pattern = re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, claim.text.split())) + r"(?!\w)")
    for passage in [*cited, *others]:
        if match := pattern.search(passage.text):
            support: Support = "quoted" if claim.text in match[0] else "supported"
            return Checked(claim, support, say("checks.code_found"), (Quote(passage, *match.span()),), passage in cited)
    return Checked(claim, "unsupported", say("checks.code_missing"), finding="unconfirmed")


def _statement(claim: Claim, header: str) -> str:
    """Returns the text to check for a claim. In a table's row, each cell is given its column's name."""
    if claim.layout == "row":
        cells = zip(header.strip("| ").split("|"), claim.text.strip("| ").split("|"), strict=False)
        return ", ".join(f"{name.strip()}: {cell.strip()}" for name, cell in cells) or claim.text
    return claim.text.replace("**", "")


def _about(passage: StoredPassage) -> str:
    """Describes a passage's source as the model was told of it. The model may rightly name any of this."""
    page = passage.page and f"page {passage.page}"
    parts = (as_words(passage.source), passage.title, passage.author, passage.year, passage.heading, page)
    return ", ".join(dict.fromkeys(str(part) for part in parts if part))


def _evidence(passage: StoredPassage) -> str:
    return f"{_about(passage)}\n{passage.text}"


def _quote(statement: str, passage: StoredPassage) -> Quote:
    """Quotes the sentences that carry the statement or, where no words are shared, the whole passage."""
    spans = bearing_on(statement, passage.text)
    if not spans:
        return Quote(passage, 0, len(passage.text))
    best = spans[0]
    sentence = passage.text[slice(*best)]
    passage_overlap = overlap(statement, passage.text)
    if letters(statement) == letters(sentence) or overlap(statement, sentence) > passage_overlap - 0.2:
        return Quote(passage, *best)
    return Quote(passage, min(start for start, _ in spans[:2]), max(end for _, end in spans[:2]))


def _introduces(claim: Claim) -> bool:
    is_short = len(claim.text.split()) <= 14
    return claim.layout == "header_row" or (is_short and (claim.layout == "heading" or claim.text.endswith(":")))
