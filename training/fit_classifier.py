"""Fits the classifier to training/requests and writes its weights. It takes a few minutes on two cores."""

import argparse
import re
import zlib
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from rag_core import Settings
from rag_core.answering.classifier import CLASSES, ROLES, WITH_MARKED_WORDS, as_read, features, linear
from rag_core.models.embedder import Embedder
from rag_core.models.vectors import Vectors

_FOLDER = Path(__file__).with_name("requests")
_MARK = re.compile(r"[{}<>]")
_FEWEST_USES = 3
_MEANING_WORTH = 1.5
"""How much the request's vector counts beside each group of its features."""
_SCALE = 32
"""The weights are saved as whole numbers of this fraction, which compress well."""
_FOLDS = 5


class Example(NamedTuple):
    marked: str
    label: str

    @property
    def text(self) -> str:
        return _MARK.sub("", self.marked) if self.label in WITH_MARKED_WORDS else self.marked

    def roles(self) -> list[str]:
        roles, role = [], "request"
        for word in self.marked.split():
            role = "subject" if "{" in word else "name" if "<" in word else role
            roles.append(role)
            role = "request" if "}" in word or ">" in word else role
        return roles


def examples() -> list[Example]:
    return [
        Example(line, path.name.partition(".")[0])
        for path in sorted(_FOLDER.glob("*.txt"))
        for line in path.read_text("utf-8").splitlines()
    ]


def _vocabulary(rows: list[list[str]]) -> linear.Vocabulary:
    uses = Counter(name for row in rows for name in set(row))
    names = sorted(name for name, count in uses.items() if count >= _FEWEST_USES)
    rarity = 1 + np.log(len(rows) / np.array([uses[name] for name in names]))
    return linear.Vocabulary({name: n for n, name in enumerate(names)}, rarity.astype(np.float16).astype(np.float32))


def _matrix(rows: list[dict[int, float]], width: int) -> Any:
    starts = np.cumsum([0, *map(len, rows)])
    columns, values = [n for row in rows for n in row], [value for row in rows for value in row.values()]
    return sparse.csr_matrix((values, columns, starts), shape=(len(rows), width), dtype=np.float32)


def _regression(matrix: Any, labels: list[Any], freedom: float) -> LogisticRegression:
    return LogisticRegression(C=freedom, solver="newton-cg", tol=1e-4).fit(matrix, labels)


def _fit_labels(chosen: list[Example], vectors: Vectors) -> dict[str, Any]:
    groups = [features.of_request(as_read(example.text)) for example in chosen]
    vocabulary = _vocabulary([[name for group in of_example for name in group] for of_example in groups])
    words = _matrix([vocabulary.weighed(of_example) for of_example in groups], len(vocabulary.rows))
    labels = [example.label for example in chosen]
    alone = _regression(words, labels, 30)
    both = _regression(sparse.hstack([words, vectors * _MEANING_WORTH], format="csr"), labels, 30)
    both.coef_[:, words.shape[1] :] *= _MEANING_WORTH
    return {
        "labels": alone.classes_,
        "vocabulary": vocabulary,
        "by_words": np.vstack([alone.coef_.T, alone.intercept_]),
        "by_words_and_meaning": np.vstack([both.coef_.T, both.intercept_]),
    }


def _word_rows(chosen: list[Example]) -> tuple[list[list[str]], list[int]]:
    marked = [example for example in chosen if example.label in WITH_MARKED_WORDS]
    rows = [row for example in marked for row in features.of_words(example.text.split(), example.label)]
    return rows, [ROLES.index(role) for example in marked for role in example.roles()]


def _fit_roles(chosen: list[Example]) -> tuple[dict[str, int], Vectors]:
    rows, roles = _word_rows(chosen)
    known = dict(_vocabulary(rows).rows)
    model = _regression(_present(rows, known), roles, 1)
    weights = model.coef_.T.copy()
    weights[known["any"]] += model.intercept_
    return known, weights


def _present(rows: list[list[str]], known: dict[str, int]) -> Any:
    return _matrix([{known[name]: 1.0 for name in row if name in known} for row in rows], len(known))


def _save(every: list[Example], vectors: Vectors, embedder: Embedder) -> None:
    fitted, (word_features, word_roles) = _fit_labels(every, vectors), _fit_roles(every)
    weights = {name: fitted[name] for name in ("by_words", "by_words_and_meaning")} | {"word_roles": word_roles}
    whole: dict[str, Any] = {name: np.round(values * _SCALE).astype(np.int16) for name, values in weights.items()}
    np.savez_compressed(
        linear.FILE,
        labels=fitted["labels"],
        features=np.frombuffer("\n".join(fitted["vocabulary"].rows).encode(), np.uint8),
        rarity=fitted["vocabulary"].rarity.astype(np.float16),
        word_features=np.frombuffer("\n".join(word_features).encode(), np.uint8),
        embedder=embedder.key,
        scale=np.float32(_SCALE),
        **whole,
    )


def _report(every: list[Example], vectors: Vectors) -> None:
    """Prints the share that is right of a fifth of the examples, by a fit to the rest."""
    is_held = np.array([zlib.crc32(example.text.encode()) % _FOLDS == 0 for example in every])
    held = [example for example, is_so in zip(every, is_held, strict=True) if is_so]
    rest = [example for example, is_so in zip(every, is_held, strict=True) if not is_so]
    fitted = _fit_labels(rest, vectors[~is_held])
    for name in ("by_words", "by_words_and_meaning"):
        right, in_class = Counter[str](), 0
        for example, vector in zip(held, vectors[is_held], strict=True):
            values = fitted["vocabulary"].weighed(features.of_request(as_read(example.text)))
            chances = linear.chances(fitted[name], values, None if name == "by_words" else vector)
            label = fitted["labels"][chances.argmax()]
            right[example.label] += label == example.label
            in_class += CLASSES[label] == CLASSES[example.label]
        totals = Counter(example.label for example in held)
        print(f"{name}: class {in_class / len(held):.3f}, label {right.total() / len(held):.3f}")
        print("  " + ", ".join(f"{label} {right[label] / total:.2f}" for label, total in totals.items()))
    (known, weights), (rows, roles) = _fit_roles(rest), _word_rows(held)
    print(f"roles of words: {np.mean((_present(rows, known) @ weights).argmax(1) == roles):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--report", action="store_true", help="measure on examples that are left out; write nothing")
    is_reporting = parser.parse_args().report
    every, embedder = examples(), Embedder(Settings.model_fields["embedder"].default)
    vectors = np.stack([embedder.embed_query(as_read(example.text) or "-") for example in every])
    if is_reporting:
        _report(every, vectors)
    else:
        _save(every, vectors, embedder)


if __name__ == "__main__":
    main()
