"""Fits the local check to training/claims and training/replies, and prints figures from examples that were left out.

    python -m training.fit_check [--cache FILE] [--also FILE.jsonl]

`--also` adds labelled claims from elsewhere, as JSON lines with `origin`, `claim`, `evidence` and `supported`.
"""

import argparse
import json
import re
import shelve
import tomllib
from collections.abc import Iterator, MutableMapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from rag_core import Settings
from rag_core.guardrails import claiming
from rag_core.guardrails.claims import Claim, claims_of
from rag_core.guardrails.grounds import Grounds
from rag_core.guardrails.local_check import LocalCheck, Weighing
from rag_core.models import weights
from rag_core.models.embedder import Embedder
from rag_core.models.local_models import Entailer, Entailment
from rag_core.storage.records import StoredPassage

_FOLDER = Path(__file__).parent
_FALSE_ONES_TICKED = 0.08
"""The threshold for a tick is set so that this share of the false sentences gets one."""
_TRUE_ONES_DENIED = 0.01


class LabelledClaim(NamedTuple):
    group: str
    claim: Claim
    grounds: Grounds
    label: str


class _CachedEntailer(Entailer):
    cache: MutableMapping[str, Any]

    def judge(self, premises: Sequence[str], claim: str) -> list[Entailment]:
        key = json.dumps([premises, claim])
        if key not in self.cache:
            self.cache[key] = super().judge(premises, claim)
        return list(self.cache[key])


def replies() -> Iterator[LabelledClaim]:
    for path in sorted((_FOLDER / "replies").glob("*.toml")):
        for case in tomllib.loads(path.read_text("utf-8"))["case"]:
            sources = {
                n: replace(StoredPassage.loose(n, source["file"], source["text"], source["heading"]), document=0)
                for n, source in enumerate(case["sources"], 1)
            }
            grounds = Grounds(sources, case["request"], case["request"])
            labels, lines = zip(*(line.split(": ", 1) for line in case["reply"].strip().split("\n")), strict=True)
            for n, label in enumerate(labels):
                yield LabelledClaim(path.stem, claims_of("\n".join(lines[: n + 1]), [])[-1], grounds, label)


def with_a_wrong_figure(examples: list[LabelledClaim]) -> Iterator[LabelledClaim]:
    """Changes the first figure of each stated sentence, since the written errors are nearly all of subtler kinds."""
    for example in examples:
        text = re.sub(r"(?<![\w.,])\d+", lambda figure: str(int(figure[0]) * 3 // 2 + 3), example.claim.text, count=1)
        if example.label == "stated" and text != example.claim.text:
            yield example._replace(claim=replace(example.claim, text=text), label="wrong_figure")


def from_elsewhere(path: Path) -> Iterator[LabelledClaim]:
    for row in map(json.loads, filter(None, path.read_text("utf-8").split("\n"))):
        evidence = row["evidence"] if isinstance(row["evidence"], str) else "\n".join(row["evidence"])
        grounds = Grounds({1: StoredPassage.loose(1, "", evidence)})
        yield LabelledClaim(
            row["origin"], Claim(row["claim"], (1,)), grounds, "stated" if row["supported"] else "false"
        )


def fit_claiming(embedder: Embedder) -> None:
    examples = [(example.claim, example.label == "no_claim") for example in replies()]
    for path in sorted((_FOLDER / "claims").glob("*.txt")):
        lines = path.read_text("utf-8").splitlines()
        examples += [(claim, path.name.startswith("no_")) for line in lines for claim in claims_of(line, [])[:1]]
    rows = [claiming.features(claim) for claim, _ in examples]
    values = [len(row) ** -0.5 for row in rows for _ in row]
    starts = np.cumsum([0, *map(len, rows)])
    words = sparse.csr_matrix((values, np.concatenate(rows), starts), shape=(len(rows), claiming.WIDTH))
    meaning = np.stack([embedder.embed_query(claim.text) for claim, _ in examples])
    labels = np.array([is_no_claim for _, is_no_claim in examples])
    fitted: dict[str, Any] = {}
    for name, matrix in {"by_words": words, "by_words_and_meaning": sparse.hstack([words, meaning], "csr")}.items():
        regression = LogisticRegression(C=20, solver="liblinear")
        passes = cross_val_predict(regression, matrix, labels, cv=5, method="predict_proba")[:, 1] >= 0.8
        print(f"{name}: passes {passes[labels].mean():.3f} of no claims and {passes[~labels].mean():.3f} of claims")
        regression.fit(matrix, labels)
        fitted[name] = np.append(regression.coef_[0], regression.intercept_).astype(np.float16)
    np.savez_compressed(claiming.FILE, embedder=embedder.key, **fitted)


def fit_verdicts(examples: list[LabelledClaim], weighings: list[Weighing]) -> None:
    names = list(weighings[0].signals)
    signals = np.array([[weighing.signals[name] for name in names] for weighing in weighings], float)
    labels, groups = (np.array([getattr(example, field) for example in examples]) for field in ("label", "group"))
    is_true = np.isin(labels, ["stated", "follows"])
    is_written = labels != "wrong_figure"
    is_proved = np.array([weighing.failed_proof is None for weighing in weighings])
    is_own = np.isin(groups, [path.stem for path in (_FOLDER / "replies").glob("*.toml")])
    supported, support = _fitted(signals, is_true, groups, is_proved & is_written, names)
    contradicted, denial = _fitted(signals, np.isin(labels, ["contradicted", "wrong_figure"]), groups, is_own, names)
    least_to_tick = float(np.quantile((support * is_proved)[is_own & is_written & ~is_true], 1 - _FALSE_ONES_TICKED))
    least_to_deny = float(np.quantile(denial[is_own & is_true], 1 - _TRUE_ONES_DENIED))
    is_denied = denial >= least_to_deny
    is_ticked = is_proved & (support >= least_to_tick) & ~is_denied
    for group in dict.fromkeys(groups):
        true, false = (groups == group) & is_true, (groups == group) & is_written & ~is_true
        shares = {
            "true_ticked": is_ticked[true],
            "false_ticked": is_ticked[false],
            "true_denied": is_denied[true],
            "false_denied": is_denied[false],
            "true_unproved": ~is_proved[true],
        }
        print(json.dumps({"left_out": group} | {name: round(float(hits.mean()), 3) for name, hits in shares.items()}))
    print(f"wrong figures denied: {is_denied[~is_written].mean():.3f}")
    thresholds = {"least_to_tick": round(least_to_tick, 3), "least_to_deny": round(least_to_deny, 3)}
    shipped = weights.shipped().model_copy(update={"supported": supported, "contradicted": contradicted} | thresholds)
    weights.FILE.write_text(shipped.model_dump_json(indent=2) + "\n", "utf-8")


def _fitted(signals: Any, labels: Any, groups: Any, is_used: Any, names: list[str]) -> tuple[dict[str, float], Any]:
    """Gives the weights, and each example's probability by a fit that left its group out."""
    regression = LogisticRegression(C=1, max_iter=1000)
    chances = np.zeros(len(labels))
    for group in set(groups):
        others = is_used & (groups != group)
        regression.fit(signals[others], labels[others])
        chances[groups == group] = regression.predict_proba(signals[groups == group])[:, 1]
    regression.fit(signals[is_used], labels[is_used])
    values = [*regression.coef_[0], regression.intercept_[0]]
    return {name: round(float(value), 3) for name, value in zip([*names, "base"], values, strict=True)}, chances


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cache", help="keep the entailment model's outputs in this file between runs")
    parser.add_argument("--also", type=Path)
    options = parser.parse_args()
    embedder = Embedder(Settings.model_fields["embedder"].default)
    entailer = _CachedEntailer(Settings.model_fields["checker"].default)
    fit_claiming(embedder)
    examples = [example for example in replies() if example.label != "no_claim"]
    examples += list(with_a_wrong_figure(examples))
    examples += from_elsewhere(options.also) if options.also else []
    check = LocalCheck(entailer, embedder, weights.shipped())
    with ExitStack() as stack:
        entailer.cache = stack.enter_context(shelve.open(options.cache)) if options.cache else {}
        weighings = [
            check.weigh(claim, grounds.cited_by(claim) or list(grounds.sources.values()), grounds)
            for _, claim, grounds, _ in examples
        ]
    fit_verdicts(examples, weighings)


if __name__ == "__main__":
    main()
