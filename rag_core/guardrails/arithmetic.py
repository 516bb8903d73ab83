"""Recomputes a figure that a claim works out from two cited ones."""

import math
import re
from collections.abc import Iterator
from itertools import permutations

from rag_core.text.quantities import quantities

_COMBINES = re.compile(
    r"\b(?:total|altogether|in all|combined|including|together|plus|minus|difference|(?:more|less|higher|lower|longer"
    r"|shorter|fewer)\b.*\bthan|comes? to|amounts? to|works? out|that is|i\.e|so)\b|[=+×]|합[계치하쳐]|총 |포함"
    r"|차이|보다|므로",
    re.I,
)
_PERIODS = {
    r"\b(?:year|annual)|\d년|연간": (12, 52, 4),
    r"\bquarter|분기": (3,),
    r"\bweek|\d ?주": (7, 5),
}


def worked_out(figure: str, claim: str, cited: str) -> str | None:
    """Returns the calculation that gives the figure, such as "25 + 8 = 33", or None if there is none.

    Some pair of figures gives almost any small number, so the claim must say that it combines them.
    """
    in_cited = _values(cited)
    in_both = in_cited & _values(claim)
    if figure.count(".") > 1 or not _COMBINES.search(claim):
        return None
    pairs = [pair for pair in permutations(sorted(in_cited), 2) if len(in_both) < 2 or set(pair) <= in_both]
    candidates = [(f"{a:g} {sign} {b:g}", value) for a, b in pairs for sign, value in _results(a, b, claim)]
    factors = [count for period, counts in _PERIODS.items() if re.search(period, claim, re.I) for count in counts]
    for value in sorted(in_both or in_cited):
        candidates += [(f"{value:.15g} × {factor}", value * factor) for factor in factors]
    for calculation, value in candidates:
        if math.isclose(value, float(figure), abs_tol=0.005):
            return f"{calculation} = {figure}"
    return None


def _results(a: float, b: float, claim: str) -> Iterator[tuple[str, float]]:
    yield from (("+", a + b), ("−", a - b), ("×", a * b))
    if b:
        yield "÷", a / b
    if "%" in claim:
        yield "% ×", a * b / 100


def _values(text: str) -> set[float]:
    return {float(quantity) for quantity in quantities(text) if quantity.count(".") < 2}
