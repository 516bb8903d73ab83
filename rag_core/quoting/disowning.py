"""Spots a text that its own document disowns: an example of what not to do, or an argument that is then rejected."""

import re

from rag_core.search.units import Unit, introduces

_DISOWNS = re.compile(
    r"\b(?:do not|don['’]t|never|avoid) (?:do|use|write|run|doing|using)\b.*(?::|this\b)|\b(?:wrong|bad"
    r"|incorrect)(?: way| example|:)"
    r"|anti-?pattern|common mistake|\b(?:myth|misconception)\b|⛔|❌|하지 ?마(?:세요|십시오)|잘못된 (?:예|방법)"
    r"|나쁜 예|안 ?됩니다:",
    re.I,
)
_ARGUES = re.compile(
    r"\b(?:argue[sd]?|contend(?:s|ed)?|submit(?:s|ted)|urged|claim(?:s|ed)|allege[sd]) that\b|주장[한하했]", re.I
)
_REJECTS = re.compile(
    r"\b(?:reject\w*|(?:cannot|can['’]t|unable to|do not|don['’]t) (?:be )?(?:accept|agree|sustain)\w*|disagree\w*"
    r"|(?:no|without) "
    r"(?:merit|substance|force)|untenable|misconceived|(?:argument|contention|submission) (?:must )?fails?"
    r"|(?:this|that) is (?:wrong|incorrect|false|unsafe|a mistake))\b|이유 ?없|받아들이지|받아들일 수 없|배척",
    re.I,
)


def is_disowned(unit: Unit, units: list[Unit]) -> bool:
    at = units.index(unit)
    return bool(framing(units, at, at)) or bool(_DISOWNS.search(unit.passage.heading.rpartition(" > ")[2] + ":"))


def framing(units: list[Unit], first: int, at: int) -> list[int]:
    """Returns the indexes of the units that disown the one at `at`: a "don't" before it, or a rebuttal after it.

    The excerpt so far begins at `first`.
    """
    unit = units[at]
    framing = []
    if unit.is_warning:
        return []
    if first and _DISOWNS.search(units[first - 1].text) and (introduces(units[first - 1]) or unit.kind == "code"):
        framing.append(first - 1)
    arguments = [
        n for n in range(max(0, at - 3), at + 1) if units[n].shares_block(unit) and _ARGUES.search(units[n].text)
    ]
    reach = range(at + 1, min(len(units), at + (6 if arguments else 2)))
    rebuttals = [n for n in reach if _REJECTS.search(units[n].text) and (arguments or units[n].opens_with_a_pronoun)]
    argument_start = arguments[-1] if arguments else at
    if rebuttals and not any(_REJECTS.search(units[n].text) for n in range(argument_start, at + 1)):
        framing += [*arguments[-1:], rebuttals[0]]
    return framing
