"""Whether a text supports a claim: the one check behind every written sentence, and behind `footnote check`."""

import re
from dataclasses import dataclass

from rag_core.guardrails.facts import is_negated, mismatch, without_negation
from rag_core.guardrails.premises import bearing_on, premise, spans_of
from rag_core.messages import say
from rag_core.models.checker import Entailer, Entailment
from rag_core.text.marks import EMPTY_BOX, standing, unticked, without_unticked
from rag_core.text.normalising import clean, letters, numbers
from rag_core.text.terms import terms

_PARAGRAPH_NUMBER = re.compile(r"^(?:\d{1,3}\. |\(\d{1,2}\) |[①-⑳] ?)")
_ENTAILED = 0.35
_FAINTLY_ENTAILED = 0.05
_CLOSE_WORDING = 0.5


@dataclass(frozen=True)
class Verdict:
    supported: bool
    reason: str


def check(claim: str, evidence: str, entailer: Entailer) -> Verdict:
    claim, evidence = standing(clean(claim)).strip(), standing(clean(evidence)).strip()
    if any(_denies(claim, option) for option in unticked(evidence)):
        return Verdict(True, say("checks.not_ticked"))
    evidence = evidence if EMPTY_BOX in claim else without_unticked(evidence)
    if not letters(claim) or not letters(evidence):
        return Verdict(False, say("checks.evidence_empty" if letters(claim) else "checks.claim_empty"))
    if is_sentence_of(claim, evidence):
        return Verdict(True, say("checks.same_sentence"))
    if reason := mismatch(claim, evidence):
        return Verdict(False, reason)
    relevant = premise(claim, evidence)
    judged = entailer.judge(relevant, claim)
    if judged.follows >= _ENTAILED:
        return Verdict(True, say("checks.follows", follows=judged.follows))
    if (
        relevant != evidence
        and overlap(claim, evidence) >= _CLOSE_WORDING
        and _holds_up(claim, evidence, judged, entailer)
    ):
        return Verdict(True, say("checks.close_wording"))
    if judged.contradicts > 0.5:
        return Verdict(False, say("checks.contradicted", contradicts=judged.contradicts))
    return Verdict(False, say("checks.does_not_follow", follows=judged.follows))


def _denies(claim: str, option: str) -> bool:
    """The claim says no more than that the option does not hold."""
    return is_negated(claim) and not is_negated(option) and overlap(without_negation(claim), option) >= 0.75


def _holds_up(claim: str, evidence: str, judged: Entailment, entailer: Entailer) -> bool:
    """Over several sentences the model grows unsure, and takes one about something else for a contradiction."""
    start, end = next(iter(bearing_on(claim, evidence)), (0, len(evidence)))
    nearest = entailer.judge(evidence[start:end], claim)
    return nearest.contradicts < 0.5 and (nearest.follows >= 0.5 or judged.follows >= _FAINTLY_ENTAILED)


def is_sentence_of(claim: str, evidence: str) -> bool:
    """A whole one. A part may drop the words that reverse it, and "1.5" has the letters of "15"."""
    claim = _PARAGRAPH_NUMBER.sub("", claim)
    found = (_PARAGRAPH_NUMBER.sub("", evidence[start:end]) for start, end in spans_of(evidence))
    return any(letters(claim) == letters(sentence) and numbers(claim) == numbers(sentence) for sentence in found)


def overlap(claim: str, evidence: str) -> float:
    """The share of the claim's terms that the evidence holds."""
    wanted = set(terms(claim))
    return len(wanted & set(terms(evidence))) / len(wanted) if wanted else 0.0
