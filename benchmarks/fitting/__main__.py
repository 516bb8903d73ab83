"""Fits `rag_core/models/weights.json` to labelled collections, and reports on each by a fit that left it out.

    python -m benchmarks.fitting WORK COLLECTION... --foreign COLLECTION

A collection is a folder with `docs/` and `questions.jsonl`. Their libraries are kept in WORK, with each left-out fit.
Which sentences the reranker reads depends on the weights in use, so after a change of signals, run it twice.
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

_STRANGERS = 6


def main(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("collections", type=Path, nargs="+")
    parser.add_argument(
        "--foreign", type=Path, required=True, help="a collection whose absent questions fit no library"
    )
    parser.add_argument("--out", type=Path, default=weights.FILE)
    given = parser.parse_args(arguments)
    if len(given.collections) < 2:
        parser.error("give at least two collections, so that one can be left out")
    collections = _collections(given.collections, given.work, given.foreign)
    others = {
        left: [collection for collection in collections if collection is not left] for left in [*collections, None]
    }

    seen = {collection: list(collection.outcomes(weights.shipped(), with_sentences=True)) for collection in collections}
    ranking = {
        left: models.with_ranking(
            weights.shipped(), [seen[collection] for collection in rest], [collection.turns for collection in rest]
        )
        for left, rest in others.items()
    }
    # The judge learns from rankings that had not seen their questions, as a user's will be.
    seen = {
        collection: list(collection.outcomes(ranking[collection], with_sentences=False)) for collection in collections
    }
    for left, rest in others.items():
        fitted = models.with_judging(ranking[left], [seen[collection] for collection in rest])
        path = given.work / f"without-{left.folder.name}.json" if left else given.out
        path.write_text(fitted.model_dump_json(indent=2) + "\n", "utf-8")
        if left:
            print(json.dumps({"left_out": left.folder.name} | models.figures(seen[left], fitted)), flush=True)


def _collections(folders: list[Path], work: Path, foreign: Path) -> list[Collection]:
    """Each borrows a few foreign questions, so that the judge meets those in every kind of library."""
    pool = [example.question for example in Collection(foreign, work).examples if example.kind == "absent"]
    if not pool:
        sys.exit(f"{foreign} has no question whose kind is `absent`.")
    few = {folder: random.Random(folder.name).sample(pool, min(_STRANGERS, len(pool))) for folder in folders}
    return [Collection(folder, work, tuple(pool if folder == foreign else few[folder])) for folder in folders]


if __name__ == "__main__":
    main(sys.argv[1:])
