"""Tests a judge's verdict against what can be proved. The judge's word never overrules a proof that fails."""

from collections.abc import Sequence

from rag_core.guardrails import facts
from rag_core.guardrails.claims import Claim
from rag_core.guardrails.grounds import Checked, Grounds, about, evidence_in, nearest_words, whole_sentences
from rag_core.guardrails.judge import JudgeVerdict, QuotedWords
from rag_core.guardrails.working import (
    WorkedOut,
    WorkingError,
    can_be_worked_out,
    is_roughly,
    results_of,
)
from rag_core.messages import say
from rag_core.schemas import Support
from rag_core.storage.records import DerivedSource, Quote, StoredPassage
from rag_core.text.normalising import letters
from rag_core.text.quantities import StatedQuantity, stated_quantities


def proved(claim: Claim, verdict: JudgeVerdict, grounds: Grounds, reply: Sequence[Claim]) -> Checked | None:
    """Returns None where the judge says that there is no claim, and that needs a second opinion."""
    if verdict.verdict == "no_claim":
        is_beyond_doubt = claim.is_option or claim.only_asks_or_labels or not may_be_a_claim(claim, grounds)
        return Checked(claim, "framing", say("checks.only_framing")) if is_beyond_doubt else None
    if verdict.verdict == "unfounded":
        return grounds.unconfirmed(claim, say("checks.no_passage"))
    quotes = []
    for quoted in verdict.quotes or []:
        if (quote := _located(quoted, claim, grounds)) is None:
            return grounds.unconfirmed(claim, say("checks.judge_misquoted"))
        quotes.append(quote)
    if not quotes and not (verdict.verdict == "follows" and verdict.working):
        return grounds.unconfirmed(claim, say("checks.judge_gave_no_words"))
    if verdict.verdict == "contradicted":
        return Checked(claim, "unsupported", say("checks.judged_contradicted"), _merged(quotes), "contradicted", True)
    quotes = _to_cite(claim, quotes, grounds)
    if verdict.verdict == "stated":
        return _stated(claim, quotes, grounds)
    return _follows(claim, quotes, verdict.working, grounds, reply)


def may_be_a_claim(claim: Claim, grounds: Grounds) -> bool:
    """Says whether a sentence cites a source, is code, or has a figure other than the user's or a section's number."""
    if claim.markers or claim.layout == "code":
        return True
    texts = "\n".join(source.text for source in grounds.sources.values())
    in_sources = {(quantity.value, quantity.unit) for quantity in stated_quantities(texts) if quantity.unit}
    said = facts.values_in(grounds.said)
    labels = facts.values_in(" ".join(map(about, grounds.sources.values())))
    for value, unit, is_in_digits in facts.figures_in(claim.statement, texts):
        if (value, unit) in in_sources or (is_in_digits and value not in said and (unit or value not in labels)):
            return True
    return False


def _stated(claim: Claim, quotes: list[Quote], grounds: Grounds) -> Checked:
    statement, passages = claim.statement, [quote.passage for quote in quotes]
    if figures := facts.new_figures(statement, passages, grounds):
        figure, reason = figures[0], say("checks.number_missing", number=figures[0].value)
        for sentence in map(whole_sentences, quotes):
            if facts.is_misstated(figure, statement, sentence.text, grounds.request):
                return Checked(claim, "unsupported", reason, (sentence,), "contradicted", True)
        return grounds.unconfirmed(claim, reason)
    if missing := facts.missing_particular(statement, passages, grounds):
        return grounds.unconfirmed(claim, missing)
    support: Support = "supported"
    if any(isinstance(passage, DerivedSource) and passage.sql for passage in passages):
        support = "computed"
    elif (same := facts.same_sentence(claim.text, passages[0])) and claim.text in same.text:
        return Checked(claim, "quoted", say("checks.same_sentence"), (same,))
    return Checked(claim, support, say("checks.judged_stated"), _merged(quotes))


def _follows(
    claim: Claim, quotes: list[Quote], working: str | None, grounds: Grounds, reply: Sequence[Claim]
) -> Checked:
    """Every new figure must come out of the working. It may build on the reply's others, which are checked in turn."""
    passages = [*(quote.passage for quote in quotes), *grounds.cited_by(claim)]
    figures = facts.new_figures(claim.statement, passages, grounds)
    elsewhere = " ".join(other.statement for other in reply if other != claim)
    new_values = {figure.value for figure in figures}
    known = facts.values_in(f"{evidence_in(passages)}\n{grounds.said}") | (facts.values_in(elsewhere) - new_values)
    results = WorkedOut([], [])
    try:
        results = results_of(working or "", known)
    except WorkingError:
        if figures or not quotes:
            return grounds.unconfirmed(claim, say("checks.working_unusable", working=str(working)[:200]))
    is_worked_out = bool(results.values or results.dates)
    if not quotes and not any(map(results.gives, stated_quantities(claim.statement))):
        return grounds.unconfirmed(claim, say("checks.judge_gave_no_words"))
    cited_in_reply = list(dict.fromkeys(source for other in reply for source in grounds.cited_by(other)))
    in_no_source = facts.new_figures(claim.statement, cited_in_reply, grounds)
    for figure in (figure for figure in figures if not results.gives(figure)):
        is_near = any(is_roughly(figure, value) for value in results.values)
        if is_worked_out and len(new_values) == 1 and quotes and not is_near:
            reason = say("checks.working_differs", working=str(working)[:200], number=figure.value)
            return Checked(claim, "unsupported", reason, _merged(quotes), "contradicted", True)
        is_found = not is_worked_out and _has_a_working(figure, claim, quotes, grounds, elsewhere)
        if not is_found and figure in in_no_source:
            return grounds.unconfirmed(claim, say("checks.number_missing", number=figure.value))
    # The sentence may name anyone whom the reply has cited.
    if missing := facts.missing_particular(claim.statement, [*passages, *cited_in_reply], grounds, results.dates):
        return grounds.unconfirmed(claim, missing)
    reason = say("checks.recomputed", sum=str(working)[:200]) if is_worked_out else say("checks.judged_follows")
    return Checked(claim, "inferred", reason, _merged(quotes))


def _has_a_working(figure: StatedQuantity, claim: Claim, quotes: list[Quote], grounds: Grounds, elsewhere: str) -> bool:
    """Looks for the working that the judge did not give, among the figures that are nearest to hand."""
    quoted = " ".join(whole_sentences(quote).text for quote in quotes)
    nearest_first = " ".join([grounds.request, claim.statement, elsewhere, quoted])
    # Two steps reach most short numbers by chance, which is too weak where the source has a figure of its own.
    is_short = len(figure.value.replace(".", "").strip("0")) < 3
    steps = 1 if is_short and facts.has_rival(figure, claim.statement, quoted) else 2
    return can_be_worked_out(figure, [quantity.value for quantity in stated_quantities(nearest_first)], steps=steps)


def _located(quoted: QuotedWords, claim: Claim, grounds: Grounds) -> Quote | None:
    """Finds the judge's words. If a source that the writer cited has them too, that citation is kept."""
    if (source := grounds.sources.get(quoted.source)) is None:
        return None
    quote = facts.located(quoted.words, source)
    if quote is None:
        is_in_its_label = letters(quoted.words) and letters(quoted.words) in letters(f"{source.source} {about(source)}")
        return nearest_words(claim.statement, source) if is_in_its_label else None
    cited = grounds.cited_by(claim)
    in_cited = (facts.located(quoted.words, passage) for passage in ([] if source in cited else cited))
    return next(filter(None, in_cited), quote)


def _to_cite(claim: Claim, quotes: list[Quote], grounds: Grounds) -> list[Quote]:
    """Starts from the sources on which writer and judge agree, and adds any other that has a figure or name needed."""
    cited = grounds.cited_by(claim)
    chosen = [quote for quote in quotes if quote.passage in cited] or quotes

    def lacking(candidates: list[Quote]) -> int:
        passages = [quote.passage for quote in candidates]
        particular = facts.missing_particular(claim.statement, passages, grounds)
        return len(facts.new_figures(claim.statement, passages, grounds)) + (particular is not None)

    for quote in [*quotes, *(nearest_words(claim.statement, passage) for passage in cited)]:
        if quote not in chosen and lacking([*chosen, quote]) < lacking(chosen):
            chosen = [*chosen, quote]
    return chosen


def _merged(quotes: list[Quote]) -> tuple[Quote, ...]:
    """Makes one quote of those from the same passage, so that a sentence has one marker for each source."""
    spans: dict[StoredPassage, tuple[int, int]] = {}
    for quote in quotes:
        start, end = spans.get(quote.passage, (quote.start, quote.end))
        spans[quote.passage] = min(start, quote.start), max(end, quote.end)
    return tuple(Quote(passage, *span) for passage, span in spans.items())
