"""Which signals each model weighs, how its threshold is set, and the figures that a fit gives."""

import statistics
from collections.abc import Sequence

from benchmarks.fitting import regression
from benchmarks.fitting.examples import Labelled, Outcome
from rag_core.models.weights import Weights, linear_score
from rag_core.search.judging import certainty_of, chances

Seen = Sequence[Sequence[Outcome]]

_FOLLOWS = "carries_on points_back subject_words closeness words_elsewhere".split()
_SHORTLIST = (
    "passage_rank passage_closeness closeness heading_closeness coverage length opens_passage is_question".split()
)
_SENTENCE = "promise relevance opens_passage length".split()
_WORTH_SHOWING = "place_share mean_relevance top_closeness unknown_name quiz_doubt".split()
_RIGHT = "place_share relevance lead_coverage unknown_name question_length pointing".split()
_FOREIGN_DECLINED = 0.93
_STRANGER_WORTH = 0.3
_RIGHT_WHEN_SURE = 0.82


def with_ranking(weights: Weights, seen: Seen, turns: Sequence[Sequence[Labelled]]) -> Weights:
    shortlist = regression.choice([[outcome.promising for outcome in own] for own in seen], _SHORTLIST)

    def anew(sentences: list[Labelled]) -> list[Labelled]:
        return [
            sentence._replace(signals={**sentence.signals, "promise": linear_score(sentence.signals, shortlist)})
            for sentence in sentences
        ]

    sentence = regression.choice([[anew(outcome.reranked) for outcome in own] for own in seen], _SENTENCE)
    follows = regression.odds(turns, _FOLLOWS, balanced=True)
    wrong = (one for own in seen for outcome in own for one in anew(outcome.reranked) if not one.is_right)
    usual = round(statistics.median(linear_score(one.signals, sentence) for one in wrong), 3)
    fitted = {"follows": follows, "shortlist": shortlist, "sentence": sentence, "usual_sentence": usual}
    return weights.model_copy(update=fitted)


def with_judging(weights: Weights, seen: Seen) -> Weights:
    """Each threshold is the lowest that keeps its promise, since a higher one only withholds more."""
    judged = [[outcome for outcome in own if outcome.signals] for own in seen]
    plain = [[outcome for outcome in own if outcome.right_if_unsure or outcome.example.is_foreign] for own in judged]
    worth = [[Labelled(outcome.signals, outcome.right_if_unsure, _worth(outcome)) for outcome in own] for own in plain]
    right = [[Labelled(outcome.signals, outcome.right_if_sure) for outcome in own] for own in judged]
    models = {
        "worth_showing": regression.odds(worth, _WORTH_SHOWING, balanced=True),
        "right": regression.odds(right, _RIGHT),
    }
    weights = weights.model_copy(update=models)
    foreign = [outcome for own in judged for outcome in own if outcome.example.is_foreign]
    foreign = [outcome for outcome in foreign if outcome.example.kind != "stranger"] or foreign
    least = sorted(chances(outcome.signals, weights)[0] for outcome in foreign)[int(_FOREIGN_DECLINED * len(foreign))]
    weights = weights.model_copy(update={"least_to_show": round(least + 0.001, 3)})
    trials = [weights.model_copy(update={"least_to_be_sure": percent / 100}) for percent in range(50, 100)]
    return next((trial for trial in trials if _right_when_sure(seen, trial) >= _RIGHT_WHEN_SURE), trials[-1])


def figures(outcomes: Sequence[Outcome], weights: Weights) -> dict[str, float]:
    """Of a collection's own questions."""
    given = [
        (outcome.example, *_as_judged(outcome, weights)) for outcome in outcomes if outcome.example.kind != "stranger"
    ]
    shares = {
        "helped": [is_right for example, _, is_right in given if example.answerable],
        "sure_and_right": [is_right and how == "sure" for example, how, is_right in given if example.answerable],
        "right_when_sure": [is_right for _, how, is_right in given if how == "sure"],
        "not_misled": [is_right or how != "sure" for _, how, is_right in given],
        "declined_absent": [how == "none" for example, how, _ in given if example.is_foreign],
    }
    return {name: round(statistics.mean(each), 3) for name, each in shares.items() if each}


def _worth(outcome: Outcome) -> float:
    """A borrowed question is a made-up case, and counts for less than one that was asked."""
    return _STRANGER_WORTH if outcome.example.kind == "stranger" else 1


def _right_when_sure(seen: Seen, weights: Weights) -> float:
    """The mean over the collections."""
    return statistics.mean(figures(own, weights).get("right_when_sure", 1) for own in seen)


def _as_judged(outcome: Outcome, weights: Weights) -> tuple[str | None, bool]:
    how = certainty_of(*chances(outcome.signals, weights), weights) if outcome.signals else outcome.certainty
    return how, how != "none" and (outcome.right_if_sure if how == "sure" else outcome.right_if_unsure)
