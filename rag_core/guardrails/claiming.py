"""Says how likely a line is to claim nothing. It is a logistic regression, fitted to training/claims."""

import re
import zlib
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from rag_core.guardrails.claims import Claim
from rag_core.models.embedder import Embedder
from rag_core.models.local_models import probability
from rag_core.models.vectors import Vectors

FILE = Path(__file__).with_name("claiming.npz")
WIDTH = 2**15


def features(claim: Claim) -> list[int]:
    """Hashes the line's words, pairs of words, endings and shape."""
    words = re.findall(r"\w+|[^\w\s]", re.sub(r"\d+", "0", claim.text.replace("**", "").lower().replace("’", "'")))
    names = [*words, *(f"{first} {second}" for first, second in pairwise(["^", *words, "$"]))]
    for word in words:
        if not word.isascii():  # Korean puts much of its grammar at the end of a word.
            names += [f"{word[:2]}-", f"-{word[-1:]}", f"-{word[-2:]}", f"-{word[-3:]}"]
    layout = "paragraph" if claim.layout in ("continuation", "line") else claim.layout.removeprefix("header_")
    names += [f"layout {layout}", f"length {min(len(words) // 3, 6)}"]
    return sorted({zlib.crc32(name.encode()) % WIDTH for name in names})


def chance_of_no_claim(claim: Claim, embedder: Embedder) -> float:
    """Goes by the line's meaning as well as its words, if it is given the embedder that it was fitted with."""
    fitted, rows = _fitted(), features(claim)
    if embedder.key != str(fitted["embedder"]):
        return probability(float(fitted["by_words"][rows].sum() / len(rows) ** 0.5 + fitted["by_words"][-1]))
    weights = fitted["by_words_and_meaning"]
    meaning = embedder.embed_query(claim.text) @ weights[WIDTH:-1]
    return probability(float(weights[rows].sum() / len(rows) ** 0.5 + meaning + weights[-1]))


@cache
def _fitted() -> dict[str, Vectors]:
    with np.load(FILE) as saved:
        return {name: saved[name] if name == "embedder" else saved[name].astype(np.float32) for name in saved.files}
