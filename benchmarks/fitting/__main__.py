"""Fits `rag_core/models/weights.json` to labelled collections, and reports on each by a fit that left it out.

    python -m benchmarks.fitting WORK COLLECTION... --foreign COLLECTION

A collection is a folder with `docs/` and `questions.jsonl`. Their libraries are kept in WORK, with each left-out fit.
"""

import argparse
import json
import random
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.fitting import models
from benchmarks.fitting.examples import Collection
from rag_core.models import weights

_BORROWED_QUESTIONS = 5


def main(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("collections", type=Path, nargs="+")
    parser.add_argument(
        "--foreign", type=Path, nargs="+", required=True, help="collections whose questions fit no other library"
    )
    parser.add_argument("--out", type=Path, default=weights.FILE)
    options = parser.parse_args(arguments)
    if len(options.collections) < 2:
        parser.error("give at least two collections, so that one can be left out")
    collections = _collections(options.collections, options.work, options.foreign)
    # One fit leaves out each collection. The last, under None, leaves out nothing and is the one that is shipped.
    training_sets = {
        left_out: [collection for collection in collections if collection is not left_out]
        for left_out in [*collections, None]
    }

    outcomes = {
        collection: list(collection.outcomes(weights.shipped(), with_sentences=True)) for collection in collections
    }
    ranking = {
        left_out: models.with_ranking(
            weights.shipped(),
            [outcomes[collection] for collection in training],
            [collection.turns for collection in training],
        )
        for left_out, training in training_sets.items()
    }
    # The judge learns from rankings that were not fitted to their questions, as is the case for a user's questions.
    outcomes = {
        collection: list(collection.outcomes(ranking[collection], with_sentences=False)) for collection in collections
    }
    for left_out, training in training_sets.items():
        fitted = models.with_judging(ranking[left_out], [outcomes[collection] for collection in training])
        path = options.work / f"without-{left_out.folder.name}.json" if left_out else options.out
        path.write_text(fitted.model_dump_json(indent=2) + "\n", "utf-8")
        if left_out:
            figures = models.figures(outcomes[left_out], fitted)
            print(json.dumps({"left_out": left_out.folder.name} | figures), flush=True)


def _collections(folders: list[Path], work: Path, foreign: list[Path]) -> list[Collection]:
    """Lends each collection a few foreign questions, so that the judge meets those in every kind of library."""
    collections = []
    for folder in folders:
        strangers = []
        for lender in foreign:
            examples = Collection(lender, work).examples
            absent = [example.question for example in examples if example.kind == "absent"]
            pool = absent or [example.question for example in examples]
            strangers += absent if lender == folder else random.Random(folder.name).sample(pool, _BORROWED_QUESTIONS)
        collections.append(Collection(folder, work, tuple(strangers)))
    return collections


if __name__ == "__main__":
    main(sys.argv[1:])
