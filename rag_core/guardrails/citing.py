"""Finds the passages that support a claim: those that it cites or, failing that, others that were retrieved."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from rag_core.guardrails.claims import Claim
from rag_core.guardrails.facts import mismatch
from rag_core.guardrails.premises import bearing_on
from rag_core.guardrails.support import check, is_sentence_of, overlap
from rag_core.messages import say
from rag_core.models.checker import Entailer
from rag_core.schemas import Support
from rag_core.storage.records import Quote, StoredPassage
from rag_core.text.language import language_of
from rag_core.text.normalising import letters
from rag_core.text.terms import terms

_OTHERS_TRIED = 2
_LEAST_OVERLAP = 0.3
_LEAD = re.compile(
    r"^(?:(?:yes|no)[,.]|(?:according to|based on|as stated in) (?:the )?(?:\w+ )?(?:sources?|documents?|passages?"
    r"|text|context|information)"
    r"(?: \w+)?,|the answer is:?|문서에 따르면,?|네[,.])\s+",
    re.I,
)
_SAYS_WHAT_IS_MISSING = re.compile(
    r"(?:however, |but )?(?:the )?(?:\w+ )?(?:sources?|documents?|passages?) (?:do|does|did)(?: not|n['’]t) "
    r"(?:say|mention|state|specify|cover|give|provide|include|contain)[^,;]*|I (?:assume|am assuming"
    r"|take it) (?:that )?you[^,;]*"
    r"|(?:문서|자료|출처)에[는서]*[^,;]*(?:나와 있지 않|없|언급되지 않)[^,;]{0,8}",
    re.I,
)


@dataclass(frozen=True)
class Checked:
    claim: Claim
    support: Support
    reason: str
    quotes: tuple[Quote, ...] = ()
    as_cited: bool = False
    """The model's own marker was right."""


def cite(claim: Claim, sources: Mapping[int, StoredPassage], entailer: Entailer, header: str = "") -> Checked:
    """`header` is the header of the table that a row is in."""
    if _is_only_framing(claim, sources):
        return Checked(claim, "framing", say("checks.only_framing"))
    cited = list({sources[n].id: sources[n] for n in claim.markers if n in sources}.values())
    others = [passage for passage in sources.values() if passage not in cited]
    if claim.layout == "code":
        return _cite_code(claim, cited, others)
    statement = _statement(claim, header)
    reason = say("checks.no_passage")
    for group in _groups(statement, cited, others):
        verdict = check(statement, "\n".join(_evidence(passage) for passage in group), entailer)
        if verdict.supported:
            quotes = tuple(_quote(statement, passage) for passage in group)
            is_quote = is_sentence_of(claim.text, quotes[0].text) and claim.text in quotes[0].text
            return Checked(claim, "quoted" if is_quote else "supported", verdict.reason, quotes, group[0] in cited)
        reason = verdict.reason if cited[:1] == group else reason
    if _introduces(claim) and not mismatch(statement, "\n".join(map(_evidence, sources.values()))):
        return Checked(claim, "framing", say("checks.only_introduces"))
    return Checked(claim, "unsupported", reason)


def _groups(statement: str, cited: list[StoredPassage], others: list[StoredPassage]) -> list[list[StoredPassage]]:
    """Each cited passage alone, then together, then the likeliest others, alone and as a pair."""

    def likeness(passage: StoredPassage) -> float:
        is_foreign = language_of(passage.text) != language_of(statement)
        return max(overlap(statement, _evidence(passage)), _LEAST_OVERLAP * is_foreign)

    rivals = [*cited, *others]
    cited, others = ([p for p in group if not _is_about_another(statement, p, rivals)] for group in (cited, others))
    cited = sorted(cited, key=likeness, reverse=True)[:3]
    likely = [passage for passage in sorted(others, key=likeness, reverse=True) if likeness(passage) >= _LEAST_OVERLAP]
    groups = [[passage] for passage in cited] + [cited] * (len(cited) > 1) + [[p] for p in likely[:_OTHERS_TRIED]]
    pair = [*cited[:1], *likely][:2]
    if len(pair) == 2 and overlap(statement, " ".join(map(_evidence, pair))) > max(map(likeness, pair)) + 0.15:
        groups.append(pair)
    return groups


def _is_about_another(statement: str, passage: StoredPassage, rivals: list[StoredPassage]) -> bool:
    """It lacks the statement's subject, and a rival has that and all else that it has.

    The entailment model can pass "the warranty is two years" on "the notice period is two years".
    """
    wanted = terms(statement)
    shared = set(wanted) & set(terms(_evidence(passage)))
    if not shared or wanted[0] in shared:
        return False
    return any(shared | {wanted[0]} <= set(terms(_evidence(rival))) for rival in rivals)


def _cite_code(claim: Claim, cited: list[StoredPassage], others: list[StoredPassage]) -> Checked:
    """Code has no paraphrase: it is in a passage, spacing aside, or it is unsupported."""
    pattern = re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, claim.text.split())) + r"(?!\w)")
    for passage in [*cited, *others]:
        if found := pattern.search(passage.text):
            support: Support = "quoted" if claim.text in found[0] else "supported"
            return Checked(claim, support, say("checks.code_found"), (Quote(passage, *found.span()),), passage in cited)
    return Checked(claim, "unsupported", say("checks.code_missing"))


def _statement(claim: Claim, header: str) -> str:
    if claim.layout == "row":
        cells = zip(header.strip("| ").split("|"), claim.text.strip("| ").split("|"), strict=False)
        return ", ".join(f"{name.strip()}: {cell.strip()}" for name, cell in cells) or claim.text
    statement = _LEAD.sub("", claim.text.replace("**", ""))
    return statement[:1].upper() + statement[1:]


def _evidence(passage: StoredPassage) -> str:
    """With its credits, since a sentence may rightly name the author."""
    credits = ", ".join(str(part) for part in (passage.title, passage.author, passage.year) if part)
    return f"{credits}\n{passage.with_heading}" if credits else passage.with_heading


def _quote(statement: str, passage: StoredPassage) -> Quote:
    """The sentences that carry the statement or, where no words are shared, the whole passage."""
    spans = bearing_on(statement, passage.text)
    if not spans or language_of(passage.text) != language_of(statement):
        return Quote(passage, 0, len(passage.text))
    best, whole = spans[0], overlap(statement, passage.text)
    if (
        letters(statement) == letters(passage.text[slice(*best)])
        or overlap(statement, passage.text[slice(*best)]) > whole - 0.2
    ):
        return Quote(passage, *best)
    return Quote(passage, min(start for start, _ in spans[:2]), max(end for _, end in spans[:2]))


def _is_only_framing(claim: Claim, sources: Mapping[int, StoredPassage]) -> bool:
    if claim.layout == "code":
        return False
    if claim.text.endswith("?"):  # "Did you know that it is 90 days?" is a claim
        return not mismatch(claim.text, "\n".join(map(_evidence, sources.values())))
    return _SAYS_WHAT_IS_MISSING.fullmatch(claim.text) is not None


def _introduces(claim: Claim) -> bool:
    is_short = len(claim.text.split()) <= 14
    return claim.layout == "header_row" or (is_short and (claim.layout == "heading" or claim.text.endswith(":")))
