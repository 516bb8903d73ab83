"""Whether a text supports a claim: the one check behind every written sentence, and behind `footnote check`."""

import math
import re
from dataclasses import dataclass

from rag_core.guardrails.arithmetic import worked_out
from rag_core.guardrails.attachments import dropped_condition, misplaced
from rag_core.guardrails.attributions import without_attribution
from rag_core.guardrails.facts import is_negated, is_restricted, missing, missing_figures, opposed, without_negation
from rag_core.guardrails.premises import bearing_on, premise, rows_as_sentences, spans_of
from rag_core.messages import say
from rag_core.models import weights
from rag_core.models.local_models import Entailer, probability
from rag_core.schemas import Finding
from rag_core.text.language import language_of
from rag_core.text.marks import EMPTY_BOX, standing, unticked, without_unticked
from rag_core.text.normalising import clean, letters, numbers
from rag_core.text.terms import terms

_PARAGRAPH_NUMBER = re.compile(r"^(?:\d{1,3}\. |\(\d{1,2}\) |[①-⑳] ?)")
_CLOSE_WORDING = 0.5
_SURELY_CONTRADICTED = 0.8


@dataclass(frozen=True)
class SupportVerdict:
    reason: str
    finding: Finding | None = None
    """Why the claim is not supported. It is None for a supported claim."""
    is_computed: bool = False
    signals: weights.Signals | None = None
    """The signals that the verdict rests on, if the entailment model was asked."""

    @property
    def supported(self) -> bool:
        return self.finding is None


def check(claim: str, evidence: str, entailer: Entailer, *, about: str = "", given: str = "") -> SupportVerdict:
    """`about` names the source: file, title and heading. `given` is the question, and the answer so far."""
    claim, evidence = standing(clean(claim)).strip(), standing(clean(evidence)).strip()
    if any(_denies(claim, option) for option in unticked(evidence)):
        return SupportVerdict(say("checks.not_ticked"))
    if EMPTY_BOX not in claim:
        evidence = without_unticked(evidence)
    if not letters(claim) or not letters(evidence):
        return SupportVerdict(say("checks.evidence_empty" if letters(claim) else "checks.claim_empty"), "unconfirmed")
    if is_sentence_of(claim, evidence):
        return SupportVerdict(say("checks.same_sentence"))
    claim = without_attribution(claim, about, evidence)
    evidence = rows_as_sentences(evidence)
    whole = f"{about}\n{evidence}"
    spans = bearing_on(claim, evidence)
    nearest = [evidence[start:end] for start, end in spans[:2]] or [premise(claim, evidence)]
    sums = [worked_out(figure, claim, " ".join(nearest)) for figure in missing_figures(claim, whole)]
    calculations = ", ".join(filter(None, sums))
    if reason := missing(claim, f"{whole}\n{calculations}"):
        has_rival = bool(sums and numbers(nearest[0])) and overlap(claim, nearest[0]) >= _CLOSE_WORDING
        return SupportVerdict(reason, "contradicted" if has_rival else "unconfirmed")
    if reason := opposed(claim, evidence):
        return SupportVerdict(reason, "contradicted")
    if not calculations and (reason := misplaced(claim, nearest[0], evidence)):
        return SupportVerdict(reason, "contradicted")
    if reason := dropped_condition(claim, nearest[0], given):
        return SupportVerdict(reason, "unconfirmed")
    if any(_is_short_answer(claim, evidence[start:end]) for start, end in spans_of(evidence)):
        return SupportVerdict(say("checks.its_words"))
    if calculations and overlap(claim, whole) >= _CLOSE_WORDING:  # the entailment model cannot add
        return SupportVerdict(say("checks.recomputed", sum=calculations), is_computed=True)
    return judge_signals(_signals(claim, evidence, nearest[0], about, entailer), weights.shipped().supported)


def judge_signals(signals: weights.Signals, fitted: weights.Signals) -> SupportVerdict:
    chance = probability(weights.linear_score(signals, fitted))
    if chance >= 0.5:
        return SupportVerdict(say("checks.follows", follows=chance), signals=signals)
    if (against := signals["contradicts"]) > _SURELY_CONTRADICTED:
        return SupportVerdict(say("checks.contradicted", contradicts=against), "contradicted", signals=signals)
    return SupportVerdict(say("checks.does_not_follow", follows=chance), "unconfirmed", signals=signals)


def _signals(claim: str, evidence: str, nearest: str, about: str, entailer: Entailer) -> weights.Signals:
    """Asks the entailment model, and returns the signals that `judge_signals` weighs.

    Over several sentences the model grows unsure, and mixes up their subjects. So it also reads the nearest sentence
    alone.
    """
    names_source = set(terms(claim)) & set(terms(about)) - set(terms(nearest))
    lead = f"{' '.join(about.split())}: " if names_source else ""
    is_foreign = language_of(claim) != language_of(evidence)
    relevant = evidence[:1500] if is_foreign else premise(claim, evidence)
    from_relevant, from_nearest = entailer.judge([lead + relevant, lead + (relevant if is_foreign else nearest)], claim)
    nearest_overlap = overlap(claim, f"{about} {nearest}")
    evidence_overlap = _CLOSE_WORDING if is_foreign else overlap(claim, f"{about} {evidence}")
    is_long = len(evidence) > 2 * len(relevant)
    is_several = relevant != nearest
    follows = _log_odds(max(from_relevant.follows, from_nearest.follows))
    nearest_contradicts = 0 if _both_deny(claim, nearest) else from_nearest.contradicts
    return {
        "follows": follows,
        "doubt": min(follows, 0),
        "contradicts": min(from_relevant.contradicts, nearest_contradicts),
        "is_several": is_several,
        "close_and_contradicts": nearest_overlap * nearest_contradicts if is_several else 0.0,
        "overlap": evidence_overlap if is_several else 0.0,
        "is_long": is_long,
        "long_follows": follows if is_long else 0.0,
    }


def _is_short_answer(claim: str, sentence: str) -> bool:
    """Whether the claim is a phrase in the sentence's own words, such as "within 14 days".

    The entailment model can judge only whole statements.
    """
    is_phrase = not claim.endswith((".", "!", "?")) and ": " not in claim
    return is_phrase and letters(claim) in letters(sentence) and is_negated(claim) == is_negated(sentence)


def _both_deny(one: str, other: str) -> bool:
    """Whether one text denies with a negation and the other without one, as in "does not cover" and "excludes".

    The entailment model takes a "not" on one side alone for a contradiction.
    """
    negated, plain = sorted((one, other), key=is_negated, reverse=True)
    return is_negated(negated) and not is_negated(plain) and is_restricted(plain)


def _log_odds(chance: float) -> float:
    chance = min(0.995, max(0.005, chance))
    return math.log(chance / (1 - chance))


def _denies(claim: str, option: str) -> bool:
    """Whether the claim says no more than that the option does not hold."""
    return is_negated(claim) and not is_negated(option) and overlap(without_negation(claim), option) >= 0.75


def is_sentence_of(claim: str, evidence: str) -> bool:
    """Whether the claim is a whole sentence of the evidence.

    A part will not do, since it may drop the words that reverse it. Numbers are compared too, since "1.5" has the same
    letters as "15".
    """
    claim = _PARAGRAPH_NUMBER.sub("", claim)
    sentences = (_PARAGRAPH_NUMBER.sub("", evidence[start:end]) for start, end in spans_of(evidence))
    return any(letters(claim) == letters(sentence) and numbers(claim) == numbers(sentence) for sentence in sentences)


def overlap(claim: str, evidence: str) -> float:
    """Returns the share of the claim's terms that the evidence holds."""
    wanted = set(terms(claim))
    return len(wanted & set(terms(evidence))) / len(wanted) if wanted else 0.0
