"""Judges how likely the best sentence is to answer. Every signal has a say, and none has a veto."""

from rag_core.library.corpus import Corpus
from rag_core.models.local_models import probability
from rag_core.models.weights import Signals, Weights, linear_score
from rag_core.schemas import Certainty
from rag_core.search.evidence import Evidence
from rag_core.search.hybrid import Results
from rag_core.search.query import coverage
from rag_core.search.sentences import Candidate
from rag_core.storage.records import Quote
from rag_core.text.particulars import names
from rag_core.text.terms import terms

_CAUTION_WORTH = 0.5
"""Each 2 of the `caution` setting takes 1 from the log odds."""
_EXACT = 5.0
"""The log odds for a code or phrase that is found as typed."""
_NEAR = 0.4
"""Evidence that reaches this share of the threshold for showing is near enough to send to a language model."""
_BEST = 5
_LONGEST_BOLD = 80


def judged(corpus: Corpus, results: Results) -> Evidence:
    if not results.sentences:
        return Evidence(results)
    lead, weights = results.sentences[0], corpus.models.weights
    signals = _signals(results)
    worth, chance = chances(signals, weights, corpus.settings.caution)
    if results.query.is_lookup and lead.hit.exactness == 1:
        worth = chance = probability(_EXACT - _CAUTION_WORTH * corpus.settings.caution)
    certainty = certainty_of(worth, chance, weights)
    verdict = {"chance": chance, "least_to_be_sure": weights.least_to_be_sure}
    verdict |= {"worth_showing": worth, "least_to_show": weights.least_to_show}
    is_near = worth >= _NEAR * weights.least_to_show
    return Evidence(results, certainty, chance, verdict | signals, _fit_for_bold(lead), is_near)


def chances(signals: Signals, weights: Weights, caution: float = 0) -> tuple[float, float]:
    """Returns two chances: that the documents bear on the question, and that the best place answers it."""
    worth = linear_score(signals, weights.worth_showing)
    right = linear_score(signals, weights.right)
    return probability(worth - _CAUTION_WORTH * caution), probability(right - _CAUTION_WORTH * caution)


def certainty_of(worth: float, chance: float, weights: Weights) -> Certainty:
    if worth < weights.least_to_show:
        return "none"
    return "sure" if chance >= weights.least_to_be_sure else "unsure"


def _signals(results: Results) -> dict[str, float]:
    query, sentences = results.query, results.sentences
    lead = sentences[0]
    own_rarity = query.own(query.rarity([hit.terms for hit in results.hits]))
    terms_by_passage = [copy.terms for near in sentences[:_BEST] for copy in (near.hit, *near.hit.duplicates)]
    terms_by_name = [set(terms(name)) for name in names(query.own_words)]
    has_unknown_name = any(name and not any(name <= held for held in terms_by_passage) for name in terms_by_name)
    # The share counts only as far as the reader believes in the passage, since a win in a tiny library proves nothing.
    share = sum(sentence.chance for sentence in sentences if sentence.hit is lead.hit)
    return {
        "answers": lead.signals["answers"],
        "bears": max(sentence.signals["bears"] for sentence in sentences),
        "place_share": share * probability(lead.signals["answers"] + 2),
        "lead_coverage": coverage(own_rarity, lead.hit.terms),
        "unknown_name": float(has_unknown_name),
    }


def _fit_for_bold(lead: Candidate) -> Quote | None:
    longest = min(_LONGEST_BOLD, len(lead.unit.text) - 5)
    return lead.words if lead.words and lead.unit.is_prose and len(lead.words.text) < longest else None
