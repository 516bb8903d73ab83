"""Fits the weights of the sentence check, and reports on each group of sentences by a fit that left it out.

python -m benchmarks.fitting.support FILE...
"""

import json
import statistics
import sys
from pathlib import Path

from rag_core.guardrails.support import SupportVerdict, check, judge_signals

from benchmarks.fitting import regression
from benchmarks.fitting.examples import Labelled
from benchmarks.support import sentences
from rag_core import Settings
from rag_core.models import weights
from rag_core.models.local_models import Entailer

_WORTH = 12
"""The sample weight of each sentence. It sets how much a group counts against the pull of the weights towards zero."""

Seen = list[tuple[bool, SupportVerdict]]


def fitted(groups: list[Seen]) -> dict[str, float]:
    """Fits the weights to the sentences that no exact rule has settled."""
    rows = [
        [Labelled(verdict.signals, is_true, _WORTH) for is_true, verdict in seen if verdict.signals] for seen in groups
    ]
    return regression.odds(rows, list(rows[0][0].signals))


def figures(seen: Seen, fit: dict[str, float]) -> dict[str, float]:
    results = []
    for is_true, verdict in seen:
        new_verdict = judge_signals(verdict.signals, fit) if verdict.signals else verdict
        results.append((is_true, new_verdict.supported))
    shares = {
        "accuracy": [is_true == is_supported for is_true, is_supported in results],
        "true_marked": [not is_supported for is_true, is_supported in results if is_true],
        "false_caught": [not is_supported for is_true, is_supported in results if not is_true],
    }
    return {name: round(statistics.mean(values), 3) for name, values in shares.items()}


def main(paths: list[Path]) -> None:
    entailer = Entailer(Settings().checker)
    groups: dict[str, Seen] = {}
    for row in (sentence for path in paths for sentence in sentences(path)):
        verdict = check(row.claim, row.evidence, entailer, about=row.about)
        groups.setdefault(row.group, []).append((row.is_true, verdict))
    for name, seen in groups.items():
        other_groups = [group for group_name, group in groups.items() if group_name != name]
        print(json.dumps({"left_out": name} | figures(seen, fitted(other_groups))))
    shipped = weights.shipped().model_copy(update={"supported": fitted(list(groups.values()))})
    weights.FILE.write_text(shipped.model_dump_json(indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main([*map(Path, sys.argv[1:])])
