"""Which signals each model weighs, how its threshold is set, and the figures that a fit gives."""

import statistics
from collections.abc import Sequence

from benchmarks.fitting import regression
from benchmarks.fitting.examples import Labelled, Outcome
from rag_core.models.weights import Weights
from rag_core.search.judging import certainty_of, chances

Seen = Sequence[Sequence[Outcome]]
"""The outcomes of the questions, grouped by collection."""

_FOLLOWS = "carries_on points_back subject_words closeness words_elsewhere".split()
_SENTENCE = "answers in_passage fused passage_rank closeness coverage length opens_passage is_question".split()
_WORTH_SHOWING = ["bears", "unknown_name"]
_RIGHT = "answers place_share lead_coverage unknown_name".split()
_FOREIGN_DECLINED = 0.96
_STRANGER_WORTH = 0.3
_RIGHT_WHEN_SURE = 0.9


def with_ranking(weights: Weights, seen: Seen, turns: Sequence[Sequence[Labelled]]) -> Weights:
    """Returns the weights with those that rank sentences and spot follow-ups fitted again."""
    sentence = regression.choice([[outcome.sentences for outcome in outcomes] for outcomes in seen], _SENTENCE)
    follows = regression.odds(turns, _FOLLOWS, balanced=True)
    return weights.model_copy(update={"follows": follows, "sentence": sentence})


def with_judging(weights: Weights, seen: Seen) -> Weights:
    """Returns the weights with the judge and its two thresholds fitted again.

    Each threshold is the lowest that meets its target, since a higher one only withholds more answers.
    """
    judged = [[outcome for outcome in outcomes if outcome.signals] for outcomes in seen]
    clear_cut = [
        [outcome for outcome in outcomes if outcome.right_if_unsure or outcome.example.is_foreign]
        for outcomes in judged
    ]
    worth = [
        [Labelled(outcome.signals, outcome.right_if_unsure, _worth(outcome)) for outcome in outcomes]
        for outcomes in clear_cut
    ]
    right = [[Labelled(outcome.signals, outcome.right_if_sure) for outcome in outcomes] for outcomes in judged]
    models = {
        "worth_showing": regression.odds(worth, _WORTH_SHOWING, balanced=True),
        "right": regression.odds(right, _RIGHT),
    }
    weights = weights.model_copy(update=models)
    foreign = [outcome for outcomes in judged for outcome in outcomes if outcome.example.is_foreign]
    foreign = [outcome for outcome in foreign if outcome.example.kind != "stranger"] or foreign
    foreign_chances = sorted(chances(outcome.signals, weights)[0] for outcome in foreign)
    highest_declined = foreign_chances[int(_FOREIGN_DECLINED * len(foreign))]
    weights = weights.model_copy(update={"least_to_show": round(highest_declined + 0.001, 3)})
    trials = [weights.model_copy(update={"least_to_be_sure": percent / 100}) for percent in range(50, 100)]
    return next((trial for trial in trials if _right_when_sure(judged, trial) >= _RIGHT_WHEN_SURE), trials[-1])


def figures(outcomes: Sequence[Outcome], weights: Weights) -> dict[str, float]:
    """Scores the weights on a collection's own questions, leaving out the borrowed ones."""
    judged = [
        (outcome.example, *_as_judged(outcome, weights)) for outcome in outcomes if outcome.example.kind != "stranger"
    ]
    answerable = [(certainty, is_right) for example, certainty, is_right in judged if example.answerable]
    shares = {
        "helped": [is_right for _, is_right in answerable],
        "sure_and_right": [is_right and certainty == "sure" for certainty, is_right in answerable],
        "right_when_sure": [is_right for _, certainty, is_right in judged if certainty == "sure"],
        "not_misled": [is_right or certainty != "sure" for _, certainty, is_right in judged],
        "declined_absent": [certainty == "none" for example, certainty, _ in judged if example.is_foreign],
    }
    return {name: round(statistics.mean(values), 3) for name, values in shares.items() if values}


def _worth(outcome: Outcome) -> float:
    """A borrowed question is a made-up case, and counts for less than one that was asked."""
    return _STRANGER_WORTH if outcome.example.kind == "stranger" else 1


def _right_when_sure(judged: Seen, weights: Weights) -> float:
    """Returns the share of sure answers that are right.

    A collection that lends its absent questions is left out, since its near misses were written to mislead.
    """
    usual = [
        outcomes
        for outcomes in judged
        if all(outcome.example.kind != "absent" or not outcome.example.is_foreign for outcome in outcomes)
    ]
    return figures([outcome for outcomes in usual for outcome in outcomes], weights).get("right_when_sure", 1)


def _as_judged(outcome: Outcome, weights: Weights) -> tuple[str | None, bool]:
    """Returns the certainty that these weights give the answer, and whether the answer is then right."""
    certainty = certainty_of(*chances(outcome.signals, weights), weights) if outcome.signals else outcome.certainty
    if certainty == "none":
        return certainty, False
    return certainty, outcome.right_if_sure if certainty == "sure" else outcome.right_if_unsure
