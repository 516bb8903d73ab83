"""The check that needs no language model. It ticks or denies only what it is sure of."""

import math
import re
from dataclasses import dataclass, replace

from rag_core.guardrails import facts
from rag_core.guardrails.claiming import chance_of_no_claim
from rag_core.guardrails.claims import Claim
from rag_core.guardrails.grounds import Checked, Grounds, evidence_in, overlap, sentences_of
from rag_core.guardrails.proofs import may_be_a_claim
from rag_core.messages import say
from rag_core.models.embedder import Embedder
from rag_core.models.local_models import Entailer, probability
from rag_core.models.weights import Signals, Weights, linear_score
from rag_core.reading.blocks import cells_of
from rag_core.schemas import Support
from rag_core.storage.records import DerivedSource, Quote, StoredPassage
from rag_core.text.language import language_of
from rag_core.text.marks import EMPTY_BOX, standing, without_unticked
from rag_core.text.normalising import weight
from rag_core.text.terms import terms
from rag_core.text.word_classes import IMPLIED_NEGATION, NEGATION

_SURELY_NO_CLAIM = 0.8
_OTHERS_TRIED = 2
_MOST_SENTENCES_COMPARED = 30
_LONGEST_PREMISE = 700


@dataclass(frozen=True)
class Weighing:
    """What the models make of a claim beside some sources."""

    signals: Signals
    quotes: tuple[Quote, ...]
    failed_proof: str | None


@dataclass(frozen=True)
class LocalCheck:
    entailer: Entailer
    embedder: Embedder
    weights: Weights

    def check(self, claim: Claim, grounds: Grounds) -> Checked:
        """Raises `ModelError` if a model cannot be run."""
        cited = grounds.cited_by(claim)
        others = [grounds.sources[n] for n in grounds.likeliest_for(claim) if n not in claim.markers]
        if claim.layout == "code":
            return _checked_code(claim, [*cited, *others], grounds)
        for passage in cited or others:
            if same := facts.same_sentence(claim.text, passage):
                support: Support = "quoted" if claim.text in same.text else "supported"
                return Checked(claim, support, say("checks.same_sentence"), (same,))
        if not (cited or others):
            return self._unless_no_claim(grounds.unconfirmed(claim, say("checks.no_passage")), grounds)
        checked = self.verdict(claim, self.weigh(claim, cited or others[:_OTHERS_TRIED], grounds), grounds)
        if not checked.is_confirmed and cited and others and self._is_miscited(claim, cited, others[0]):
            moved = self.verdict(claim, self.weigh(claim, others[:1], grounds), grounds)
            checked = moved if moved.is_confirmed else checked
        return self._unless_no_claim(checked, grounds)

    def second_opinion(self, claim: Claim, grounds: Grounds) -> Checked:
        """Checks a sentence that the judge says claims nothing, though it cites a source or has a figure."""
        if claim.layout != "code" and chance_of_no_claim(claim, self.embedder) >= 0.5:
            quotes = grounds.unconfirmed(claim, "").quotes
            return Checked(claim, "framing", say("checks.only_framing"), quotes)
        return self.check(claim, grounds)

    def verdict(self, claim: Claim, weighing: Weighing, grounds: Grounds) -> Checked:
        against = probability(linear_score(weighing.signals, self.weights.contradicted))
        if against >= self.weights.least_to_deny:
            reason = weighing.failed_proof or say("checks.contradicted", contradicts=against)
            return Checked(claim, "unsupported", reason, weighing.quotes[:1], "contradicted", True)
        if weighing.failed_proof:
            return grounds.unconfirmed(claim, weighing.failed_proof)
        chance = probability(linear_score(weighing.signals, self.weights.supported))
        if chance < self.weights.least_to_tick:
            return grounds.unconfirmed(claim, say("checks.does_not_follow", follows=chance), is_unfounded=False)
        is_computed = any(isinstance(quote.passage, DerivedSource) and quote.passage.sql for quote in weighing.quotes)
        support: Support = "computed" if is_computed else "supported"
        return Checked(claim, support, say("checks.follows", follows=chance), weighing.quotes)

    def weigh(self, claim: Claim, passages: list[StoredPassage], grounds: Grounds) -> Weighing:
        """The entailment model grows unsure over many sentences, so it reads the nearest alone, then the best few."""
        statement = claim.statement
        ranked = self._ranked(statement, passages)
        (best, closeness), few = ranked[0], _leading([quote for quote, _ in ranked])
        nearest = _as_premise(best, statement)
        together = " ".join(_as_premise(quote, statement) for quote in few)
        heading = best.passage.heading.rpartition(" > ")[2]
        alone, in_context = self.entailer.judge([nearest, f"{heading}: {together}" if heading else together], statement)
        figures = facts.new_figures(statement, passages, grounds)
        failed_proof = facts.missing_particular(statement, passages, grounds)
        if figures:
            failed_proof = say("checks.number_missing", number=figures[0].value)
        has_rival = any(facts.is_misstated(figure, statement, nearest, grounds.request) for figure in figures)
        in_nearest = facts.values_in(f"{nearest} {grounds.said}")
        strays = [figure for figure in facts.figures_in(statement, nearest) if figure.value not in in_nearest]
        is_foreign = language_of(statement) != language_of(together)
        signals = {
            "follows_alone": _log_odds(alone.follows),
            "follows": _log_odds(in_context.follows),
            "contradicts_alone": _log_odds(alone.contradicts),
            "contradicts": _log_odds(in_context.contradicts),
            "both_contradict": _log_odds(min(alone.contradicts, in_context.contradicts)),
            "closeness": closeness,
            "overlap": 0.5 if is_foreign else overlap(statement, evidence_in(passages)),
            "overlap_alone": 0.4 if is_foreign else overlap(statement, nearest),
            "terms": math.log1p(len(terms(statement))),
            "negation_differs": _is_negative(statement) != _is_negative(nearest),
            "is_negative": _is_negative(statement),
            "is_fragment": not statement.endswith((".", "!", "?")),
            "has_figure": bool(facts.figures_in(statement, nearest)) and not figures,
            "stray_figure": any(facts.has_rival(figure, statement, nearest) for figure in strays),
            "new_figure": bool(figures),
            "rival_figure": has_rival,
        }
        return Weighing(signals, _one_each(few, best, grounds.cited_by(claim)), failed_proof)

    def _unless_no_claim(self, checked: Checked, grounds: Grounds) -> Checked:
        """A line passes as claiming nothing only once it has been weighed against the sources, and not been denied."""
        claim = checked.claim
        if claim.is_option and checked.finding:  # It is meant to be wrong, and must not be put right.
            return grounds.unconfirmed(claim, checked.reason, is_unfounded=False)
        if claim.only_asks_or_labels and checked.finding != "contradicted":
            return Checked(claim, "framing", say("checks.only_framing"))
        if may_be_a_claim(claim, grounds):
            return checked
        chance = chance_of_no_claim(claim, self.embedder)
        if checked.finding == "contradicted" and chance >= 0.5:  # It may be an honest remark on what is not said.
            return grounds.unconfirmed(claim, checked.reason, is_unfounded=False)
        if chance >= _SURELY_NO_CLAIM:
            return Checked(claim, "framing", say("checks.only_framing"))
        return replace(checked, is_unfounded=True) if checked.finding and chance < 0.5 else checked

    def _is_miscited(self, claim: Claim, cited: list[StoredPassage], other: StoredPassage) -> bool:
        """A citation is moved only to a source that has far more of the claim's words, as documents are often alike."""
        return overlap(claim.statement, evidence_in([other])) > overlap(claim.statement, evidence_in(cited)) + 0.3

    def _ranked(self, statement: str, passages: list[StoredPassage]) -> list[tuple[Quote, float]]:
        """Gives the passages' sentences, each with its closeness in meaning, nearest in words and meaning first."""
        sentences = [sentence for passage in passages for sentence in sentences_of(passage)]
        shared = {sentence: overlap(statement, sentence.text) for sentence in sentences}
        sentences = sorted(sentences, key=lambda sentence: -shared[sentence])[:_MOST_SENTENCES_COMPARED]
        vectors = self.embedder.embed_sentences([_as_premise(sentence, statement) or "-" for sentence in sentences])
        closeness = [
            self.embedder.closeness(float(cosine)) for cosine in vectors @ self.embedder.embed_query(statement)
        ]
        return sorted(zip(sentences, closeness, strict=True), key=lambda pair: -pair[1] - shared[pair[0]] / 2)


def _leading(ranked: list[Quote]) -> list[Quote]:
    """Gives the best sentences that fit a premise, in reading order."""
    chosen, room = ranked[:1], _LONGEST_PREMISE - weight(ranked[0].text)
    for quote in ranked[1:4]:
        if weight(quote.text) <= room:
            chosen.append(quote)
            room -= weight(quote.text)
    return sorted(chosen, key=lambda quote: (quote.passage.id, quote.start))


def _one_each(few: list[Quote], best: Quote, cited: list[StoredPassage]) -> tuple[Quote, ...]:
    """Cites the best sentence, and one from each other source that the writer cited and the premise drew on."""
    others = {quote.passage: quote for quote in few if quote.passage != best.passage and quote.passage in cited}
    return best, *others.values()


def _as_premise(sentence: Quote, statement: str) -> str:
    """A row means nothing without its header, and neither struck-out words nor an unticked option hold."""
    text = standing(sentence.text)
    if EMPTY_BOX not in statement:
        text = without_unticked(text)
    lines_before = sentence.passage.text[: sentence.start].split("\n")[:-1]
    header = ""
    while lines_before and lines_before[-1].startswith("|"):
        header = lines_before.pop()
    if not (header and text.startswith("|")):
        return text
    cells = zip(cells_of(header), cells_of(text), strict=False)
    return "; ".join(f"{name}: {cell}" for name, cell in cells if cell) + "."


def _is_negative(text: str) -> bool:
    return bool(NEGATION.search(text) or IMPLIED_NEGATION.search(text))


def _log_odds(chance: float) -> float:
    chance = min(0.999, max(0.001, chance))
    return math.log(chance / (1 - chance))


def _checked_code(claim: Claim, passages: list[StoredPassage], grounds: Grounds) -> Checked:
    """Code has no paraphrase: it is in a passage, spacing aside, or it is unconfirmed."""
    pattern = re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, claim.text.split())) + r"(?!\w)")
    for passage in passages:
        if match := pattern.search(passage.text):
            support: Support = "quoted" if claim.text in match[0] else "supported"
            return Checked(claim, support, say("checks.code_found"), (Quote(passage, *match.span()),))
    return grounds.unconfirmed(claim, say("checks.code_missing"))
