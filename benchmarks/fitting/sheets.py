"""Fits the sheet planner's weights to labelled questions, and reports on sets that were left out.

    python -m benchmarks.fitting.sheets WORK

A question is labelled with its answer alone, so each reading is run to see whether it gives that.
The results are kept in WORK.
"""

import json
import random
import shelve
import sys
from collections.abc import MutableMapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_matrix, vstack
from sklearn.feature_extraction import DictVectorizer

from benchmarks.fitting.plain_questions import plain_questions
from benchmarks.fitting.sheet_results import gives
from benchmarks.fitting.sheet_sets import SheetSet, sheet_sets
from rag_core import Library, Settings
from rag_core.sheets.fitting import tables_for, tidied
from rag_core.sheets.loading import by_shape, sheets_in
from rag_core.sheets.outcomes import by_result, margin
from rag_core.sheets.planning import ranking
from rag_core.sheets.planning.links import QueryReading
from training.libraries import folders, questions_in

_PROSE_QUESTIONS = 25
"""Each set is also asked this many questions about prose, which no reading answers."""
_PLAIN_QUESTIONS = 6
"""For each table."""
_ROUNDS = (10, 20)
"""In each round, this many of a question's best queries are run."""
_SHRINKAGE = 0.35
_FOLDS = 6
_SURE_AND_WRONG = 0.003
_LEAST_WEIGHT = 0.02

Numbers = NDArray[np.float64]


@dataclass
class Asked:
    number: int
    question: str
    answer: Any
    readings: list[QueryReading]
    signals: Any
    keys: list[str]
    is_added: bool
    """True for a question that is only there to teach, and is left out of the figures."""


def _asked(number: int, labelled: SheetSet, work: Path) -> list[Asked]:
    """A follow-up comes after the reading that the shipped weights give the question before it."""
    library = Library(Settings(data=work / labelled.name, llm="none"))
    library.add_uploads(labelled.files, quick=True)
    corpus, chance = library.corpus(), random.Random(number)
    tables = tables_for(by_shape(sheets_in(corpus.documents)), corpus)
    prose = [chance.choice(questions_in(folder)).text for folder in chance.sample(folders(), _PROSE_QUESTIONS)]
    alone = [turns for turns in labelled.answers if isinstance(turns, str)]
    # Some questions that stand alone are asked after another too, to teach that the subject may change.
    changes = {(chance.choice(alone), question): labelled.answers[question] for question in chance.sample(alone, 12)}
    cases = [(turns, answer, tables) for turns, answer in (labelled.answers | changes | dict.fromkeys(prose)).items()]
    cases += [(*case, [table]) for table in tables for case in plain_questions(table, _PLAIN_QUESTIONS)]
    asked = []
    for turns, answer, in_scope in cases:
        *earlier, question = map(tidied, [turns] if isinstance(turns, str) else turns)
        last = None
        for turn in earlier:
            last = ranking.rank(turn, in_scope, corpus.query_embedder, last).to_follow
        found = list(ranking.candidates(question, in_scope, corpus.query_embedder, last))
        readings = [reading for reading, *_ in found]
        keys = [
            f"{labelled.name} {answer} {one.table.id} {one.query.model_dump_json(exclude_defaults=True)}"
            for one in readings
        ]
        signals = [{name: value for name, value in (of_linking | own).items() if value} for _, of_linking, own in found]
        asked.append(Asked(number, question, answer, readings, signals, keys, turns not in labelled.answers))
    return asked


def _run_best(asked: Asked, weights: Numbers, count: int, results: MutableMapping[str, bool]) -> None:
    best = {asked.keys[n]: asked.readings[n] for n in np.argsort(-(asked.signals @ weights), kind="stable")}
    for key, reading in list(best.items())[:count]:
        if key not in results:
            results[key] = gives(reading.table, reading.query, asked.answer)


def _fitted(questions: list[Asked], results: MutableMapping[str, bool], start: Numbers) -> Numbers:
    """Makes the readings that give the answer likeliest together. A row of zeros stands for "none is right"."""
    blocks, is_right, sizes = [], [], []
    for asked in questions:
        right = [asked.answer is not None and results.get(key, False) for key in asked.keys]
        if asked.readings and (any(right) or asked.answer is None):
            blocks += [asked.signals, csr_matrix((1, len(start)))]
            is_right += [*right, asked.answer is None]
            sizes.append(len(right) + 1)
    signals, rights, starts = vstack(blocks).tocsr(), np.array(is_right), np.cumsum([0, *sizes[:-1]])

    def loss(weights: Numbers) -> tuple[float, Numbers]:
        scores = signals @ weights
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
        total, right = np.add.reduceat(odds, starts), np.add.reduceat(odds * rights, starts) + 1e-300
        gradient = odds / np.repeat(total, sizes) - odds * rights / np.repeat(right, sizes)
        cost = float(np.log(total / right).sum() + _SHRINKAGE * weights @ weights)
        return cost, signals.T @ gradient + 2 * _SHRINKAGE * weights

    return np.asarray(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 60}).x)


def _outcome(asked: Asked, weights: Numbers) -> tuple[float | None, bool]:
    """Gives the margin, or None if there is no figure, and whether it is right."""
    ranked = ranking.ranked(list(zip(asked.readings, asked.signals @ weights, strict=True)))
    if not ranked.best:
        return None, False
    results = by_result(ranked)
    reading = results[0].reading
    return margin(results[0], ranked), asked.answer is not None and gives(reading.table, reading.query, asked.answer)


def _figures(outcomes: list[tuple[Asked, float | None, bool]], least: float) -> dict[str, float]:
    answerable = [(chance, is_right) for asked, chance, is_right in outcomes if asked.answer is not None]
    shares = {
        "right": [is_right for _, is_right in answerable],
        "sure_and_right": [is_right and (chance or 0) >= least for chance, is_right in answerable],
        "no_wrong_figure": [is_right or chance is None for _, chance, is_right in outcomes],
        "no_sure_wrong_figure": [is_right or (chance or 0) < least for _, chance, is_right in outcomes],
    }
    return {name: round(float(np.mean(values)), 4) for name, values in shares.items()}


def main(work: Path) -> list[tuple[Asked, float | None, bool]]:
    work.mkdir(parents=True, exist_ok=True)
    with shelve.open(work / "results") as stored:
        results = dict(stored)
        questions = [
            asked for number, labelled in enumerate(sheet_sets(), 1) for asked in _asked(number, labelled, work)
        ]
        vectoriser = DictVectorizer().fit(signals for asked in questions for signals in asked.signals)
        names = vectoriser.feature_names_
        for asked in questions:
            asked.signals = vectoriser.transform(asked.signals or [{}])[: len(asked.readings)]
        # With no weights yet, the first round runs the readings whose links score best.
        weights = np.array([ranking.shipped().signals.get(name, float(name.endswith(" score"))) for name in names])
        for count in _ROUNDS:
            for asked in questions:
                if asked.answer is not None:
                    _run_best(asked, weights, count, results)
            weights = _fitted(questions, results, weights)
        stored.update({key: result for key, result in results.items() if key not in stored})
    outcomes = []
    for fold in range(_FOLDS):
        without = _fitted(
            [asked for asked in questions if asked.number % _FOLDS != fold], results, np.zeros(len(names))
        )
        outcomes += [(asked, *_outcome(asked, without)) for asked in questions if asked.number % _FOLDS == fold]
    own = [outcome for outcome in outcomes if not outcome[0].is_added]
    trials = [percent / 100 for percent in range(50, 100)]
    least = next(
        (one for one in trials if _figures(own, one)["no_sure_wrong_figure"] >= 1 - _SURE_AND_WRONG), trials[-1]
    )
    print(json.dumps({"left_out": len(own), "least_to_be_sure": least} | _figures(own, least)))
    kept = {
        name: round(float(weight), 2)
        for name, weight in zip(names, weights, strict=True)
        if abs(weight) >= _LEAST_WEIGHT
    }
    ranking.FILE.write_text(
        ranking.PlannerWeights(least_to_be_sure=least, signals=kept).model_dump_json(indent=0) + "\n", "utf-8"
    )
    return outcomes


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
