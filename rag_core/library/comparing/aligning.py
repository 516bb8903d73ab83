"""Pairs the sentences of two documents: the same, moved, changed, or in only one."""

from dataclasses import dataclass
from typing import Literal

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from rag_core.library.comparing.statements import Statement

Kind = Literal["added", "removed", "changed", "moved"]

_IN_PLACE, _ELSEWHERE = 58, 72
"""How alike two sentences must be, of 100, to be one that was edited."""
_FEWEST_WORDS_MOVED = 4
_MOST_PAIRS = 2_000_000
"""Up to this many pairs are all compared. Beyond it, a sentence is compared with those that share its rarest words."""
_RIVALS = 60


@dataclass(frozen=True)
class Edit:
    kind: Kind
    old: tuple[Statement, ...]
    new: tuple[Statement, ...]


def edits_between(old: list[Statement], new: list[Statement]) -> list[Edit]:
    """In the order of the new document."""
    same: list[tuple[int, int]] = []
    gone: dict[int, int] = {}
    come: dict[int, int] = {}  # each with the place, in the new document, of the gap that it is in
    gap = 0
    for step in Indel.opcodes([statement.key for statement in old], [statement.key for statement in new]):
        if step.tag == "equal":
            same += zip(range(step.src_start, step.src_end), range(step.dest_start, step.dest_end), strict=True)
            gap = step.dest_end
        else:
            gone |= dict.fromkeys(range(step.src_start, step.src_end), gap)
            come |= dict.fromkeys(range(step.dest_start, step.dest_end), gap)
    _drop_reflowed(old, new, gone, come)
    pairs = _take_moved(old, new, gone, come) + _take_edited(old, new, gone, come)
    pairs += [("changed", o, n) for o, n in _pointing_elsewhere(old, new, same)]
    found: list[tuple[float, Kind, int | None, int | None]] = [(n, kind, o, n) for kind, o, n in pairs]
    found += [(place - 0.5, "removed", o, None) for o, place in gone.items()]
    found += [(n, "added", None, n) for n in come]
    return _in_runs(sorted(found, key=lambda each: (each[0], each[2] or 0)), old, new)


def _drop_reflowed(old: list[Statement], new: list[Statement], gone: dict[int, int], come: dict[int, int]) -> None:
    """The same words, cut into sentences or spaced in another way."""
    for o, n in _opening_alike(old, new, gone, come):
        ours, theirs, o_end, n_end = "", "", o, n
        while (ours != theirs or not ours) and ours.startswith(theirs[: len(ours)]):
            if len(ours) <= len(theirs) and o_end in gone:
                ours, o_end = ours + old[o_end].key.replace(" ", ""), o_end + 1
            elif len(ours) > len(theirs) and n_end in come:
                theirs, n_end = theirs + new[n_end].key.replace(" ", ""), n_end + 1
            else:
                break
        if ours and ours == theirs and _figures(old[o:o_end]) == _figures(new[n:n_end]):
            for places, run in ((gone, range(o, o_end)), (come, range(n, n_end))):
                for place in run:
                    del places[place]


def _opening_alike(
    old: list[Statement], new: list[Statement], gone: dict[int, int], come: dict[int, int]
) -> list[tuple[int, int]]:
    """The pairs in one gap where, spaces aside, one sentence is the beginning of the other."""
    sentences = [(gap, old[o].key.replace(" ", ""), "old", o) for o, gap in gone.items()]
    sentences += [(gap, new[n].key.replace(" ", ""), "new", n) for n, gap in come.items()]
    sentences.sort()  # a beginning now comes right before all the sentences that it begins
    pairs = []
    for at, (gap, beginning, side, place) in enumerate(sentences):
        for other_gap, text, other_side, other_place in sentences[at + 1 : at + 1 + _RIVALS]:
            if other_gap != gap or not text.startswith(beginning):
                break
            if other_side != side:
                pairs.append((place, other_place) if side == "old" else (other_place, place))
    return sorted(pairs)


def _figures(statements: list[Statement]) -> list[str]:
    return [word for statement in statements for word in statement.key.split() if word.isdigit()]


def _take_moved(
    old: list[Statement], new: list[Statement], gone: dict[int, int], come: dict[int, int]
) -> list[tuple[Kind, int, int]]:
    """A short title has moved only along with its text."""
    arrivals: dict[str, list[int]] = {}
    for n in come:
        arrivals.setdefault(new[n].key, []).append(n)
    pairs: list[tuple[Kind, int, int]] = []
    for o in [o for o in gone if arrivals.get(old[o].key)]:
        if arrivals[old[o].key]:
            pairs.append(("moved", o, n := arrivals[old[o].key].pop(0)))
            del gone[o], come[n]
    long = {o for _, o, _ in pairs if len(old[o].key.split()) >= _FEWEST_WORDS_MOVED}
    return [pair for pair in pairs if long & {pair[1] + step for step in (-1, 0, 1, 2)}]


def _take_edited(
    old: list[Statement], new: list[Statement], gone: dict[int, int], come: dict[int, int]
) -> list[tuple[Kind, int, int]]:
    """The pairs that are most alike are taken first."""
    is_feasible = len(gone) * len(come) <= _MOST_PAIRS
    by_word: dict[str, list[int]] = {}
    for n in come:
        for word in set(new[n].key.split()):
            by_word.setdefault(word, []).append(n)
    scored = []
    for o, gap in gone.items():
        for n in come if is_feasible else _sharing_rare_words(old[o], by_word):
            is_near = come[n] == gap
            least = _IN_PLACE if is_near else _ELSEWHERE + 20 * (len(old[o].key.split()) < _FEWEST_WORDS_MOVED)
            if score := fuzz.ratio(old[o].key, new[n].key, score_cutoff=least):
                scored.append((score + 5 * is_near, o, n))
    pairs: list[tuple[Kind, int, int]] = []
    for _, o, n in sorted(scored, reverse=True):
        if o in gone and n in come:
            pairs.append(("changed", o, n))
            del gone[o], come[n]
    return pairs


def _sharing_rare_words(statement: Statement, by_word: dict[str, list[int]]) -> set[int]:
    holders = sorted((by_word[word] for word in sorted(set(statement.key.split())) if word in by_word), key=len)
    rivals: set[int] = set()
    for places in holders:
        if rivals and len(rivals) + len(places) > _RIVALS:
            break
        rivals.update(places)
    return rivals


def _pointing_elsewhere(
    old: list[Statement], new: list[Statement], same: list[tuple[int, int]]
) -> list[tuple[int, int]]:
    """A cross-reference may follow its section to a new number. One that now leads to another section has changed."""
    became: dict[str, set[str]] = {}
    for o, n in same:
        became.setdefault(old[o].provision, set()).add(new[n].provision)
    return [
        (o, n)
        for o, n in same
        if any(
            was != now and (leads := became.get(was, set()) - {""}) and now not in leads
            for was, now in zip(old[o].references, new[n].references, strict=False)
        )
    ]


def _in_runs(
    found: list[tuple[float, Kind, int | None, int | None]], old: list[Statement], new: list[Statement]
) -> list[Edit]:
    """Sentences that came, went or moved together under one heading are one edit."""
    edits: list[Edit] = []
    last: tuple[Kind, int | None, int | None] | None = None
    for _, kind, o, n in found:
        ours, theirs = (() if o is None else (old[o],)), (() if n is None else (new[n],))
        heading = (new[n] if n is not None else old[o or 0]).heading
        goes_on = last == (kind, o if o is None else o - 1, n if n is None else n - 1) and kind != "changed"
        if goes_on and heading == (edits[-1].new or edits[-1].old)[-1].heading:
            edits[-1] = Edit(kind, edits[-1].old + ours, edits[-1].new + theirs)
        else:
            edits.append(Edit(kind, ours, theirs))
        last = kind, o, n
    return edits
