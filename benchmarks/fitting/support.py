"""Fits the weights of the sentence check, and reports on each group of sentences by a fit that left it out.

python -m benchmarks.fitting.support FILE...
"""

import json
import statistics
import sys
from pathlib import Path

from benchmarks.fitting import regression
from benchmarks.fitting.examples import Labelled
from benchmarks.support import sentences
from rag_core import Settings
from rag_core.guardrails.support import SupportVerdict, check, judge_signals
from rag_core.models import weights
from rag_core.models.local_models import Entailer

_WORTH = 12
"""Of a group, against the pull of the weights towards zero."""

Seen = list[tuple[bool, SupportVerdict]]


def fitted(groups: list[Seen]) -> dict[str, float]:
    """Only sentences that no exact rule has settled reach the weights."""
    rows = [[Labelled(v.signals, is_true, _WORTH) for is_true, v in seen if v.signals] for seen in groups]
    return regression.odds(rows, list(rows[0][0].signals))


def figures(seen: Seen, fit: dict[str, float]) -> dict[str, float]:
    passed = [(is_true, (judge_signals(v.signals, fit) if v.signals else v).supported) for is_true, v in seen]
    shares = {
        "accuracy": [is_true == said for is_true, said in passed],
        "true_marked": [not said for is_true, said in passed if is_true],
        "false_caught": [not said for is_true, said in passed if not is_true],
    }
    return {name: round(statistics.mean(each), 3) for name, each in shares.items()}


def main(paths: list[Path]) -> None:
    entailer, groups = Entailer(Settings().checker), dict[str, Seen]()
    for row in (sentence for path in paths for sentence in sentences(path)):
        verdict = check(row.claim, row.evidence, entailer, about=row.about)
        groups.setdefault(row.group, []).append((row.is_true, verdict))
    for name, seen in groups.items():
        print(json.dumps({"left_out": name} | figures(seen, fitted([v for k, v in groups.items() if k != name]))))
    shipped = weights.shipped().model_copy(update={"supported": fitted(list(groups.values()))})
    weights.FILE.write_text(shipped.model_dump_json(indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main([*map(Path, sys.argv[1:])]) if sys.argv[1:] else sys.exit(__doc__)
