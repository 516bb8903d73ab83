"""Pairs the sentences of two documents: the same, moved, changed, or in only one."""

from dataclasses import dataclass
from typing import Literal

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from rag_core.library.comparing.statements import Statement

Kind = Literal["added", "removed", "changed", "moved"]

# Two sentences count as one that was edited if their similarity, out of 100, reaches a threshold.
_THRESHOLD_IN_PLACE = 58
_THRESHOLD_ELSEWHERE = 72
_THRESHOLD_SHORT_ELSEWHERE = 92
_IN_PLACE_BONUS = 5
_FEWEST_WORDS_MOVED = 4
_MOST_PAIRS = 2_000_000
"""Up to this many pairs are all compared. Beyond it, a sentence is compared with those that share its rarest words."""
_MOST_CANDIDATES = 60

_PlacedEdit = tuple[float, Kind, int | None, int | None]
"""This holds an edit's position in the new document, its kind, and its sentence's old and new index."""


@dataclass(frozen=True)
class Edit:
    kind: Kind
    old: tuple[Statement, ...]
    new: tuple[Statement, ...]


def edits_between(old: list[Statement], new: list[Statement]) -> list[Edit]:
    """Returns the edits in the order of the new document.

    Sentences that the two documents share in order are paired first. Those left over lie in the gaps between them, and
    each later step takes out the ones that it explains. The rest were removed or added.
    """
    same: list[tuple[int, int]] = []
    # These map the index of each unpaired sentence, old or new, to where its gap begins in the new document.
    unpaired_old: dict[int, int] = {}
    unpaired_new: dict[int, int] = {}
    gap = 0
    for step in Indel.opcodes([statement.key for statement in old], [statement.key for statement in new]):
        if step.tag == "equal":
            same += zip(range(step.src_start, step.src_end), range(step.dest_start, step.dest_end), strict=True)
            gap = step.dest_end
        else:
            unpaired_old |= dict.fromkeys(range(step.src_start, step.src_end), gap)
            unpaired_new |= dict.fromkeys(range(step.dest_start, step.dest_end), gap)
    _drop_reflowed(old, new, unpaired_old, unpaired_new)
    pairs = _take_moved(old, new, unpaired_old, unpaired_new) + _take_edited(old, new, unpaired_old, unpaired_new)
    pairs += [("changed", old_index, new_index) for old_index, new_index in _pointing_elsewhere(old, new, same)]
    placed: list[_PlacedEdit] = [(new_index, kind, old_index, new_index) for kind, old_index, new_index in pairs]
    placed += [(gap_start - 0.5, "removed", old_index, None) for old_index, gap_start in unpaired_old.items()]
    placed += [(new_index, "added", None, new_index) for new_index in unpaired_new]
    placed.sort(key=_reading_order)
    return _in_runs(placed, old, new)


def _reading_order(edit: _PlacedEdit) -> tuple[float, int]:
    position, _, old_index, _ = edit
    return position, old_index or 0


def _drop_reflowed(
    old: list[Statement], new: list[Statement], unpaired_old: dict[int, int], unpaired_new: dict[int, int]
) -> None:
    """Drops sentences whose words are the same on both sides, and are only split or spaced in another way."""
    for old_index, new_index in _opening_alike(old, new, unpaired_old, unpaired_new):
        old_text = new_text = ""
        old_end, new_end = old_index, new_index
        # The shorter side grows by a sentence at a time, until the two are equal or disagree.
        while (old_text != new_text or not old_text) and old_text.startswith(new_text[: len(old_text)]):
            if len(old_text) <= len(new_text) and old_end in unpaired_old:
                old_text += old[old_end].key.replace(" ", "")
                old_end += 1
            elif len(old_text) > len(new_text) and new_end in unpaired_new:
                new_text += new[new_end].key.replace(" ", "")
                new_end += 1
            else:
                break
        if old_text and old_text == new_text and _figures(old[old_index:old_end]) == _figures(new[new_index:new_end]):
            for index in range(old_index, old_end):
                del unpaired_old[index]
            for index in range(new_index, new_end):
                del unpaired_new[index]


def _opening_alike(
    old: list[Statement], new: list[Statement], unpaired_old: dict[int, int], unpaired_new: dict[int, int]
) -> list[tuple[int, int]]:
    """Returns the pairs of an old and a new sentence in the same gap where, spaces aside, one begins the other."""
    sentences = [
        (gap, old[old_index].key.replace(" ", ""), "old", old_index) for old_index, gap in unpaired_old.items()
    ]
    sentences += [
        (gap, new[new_index].key.replace(" ", ""), "new", new_index) for new_index, gap in unpaired_new.items()
    ]
    sentences.sort()  # Sorting puts a beginning right before all the sentences that it begins.
    pairs = []
    for rank, (gap, beginning, side, place) in enumerate(sentences):
        for other_gap, text, other_side, other_place in sentences[rank + 1 : rank + 1 + _MOST_CANDIDATES]:
            if other_gap != gap or not text.startswith(beginning):
                break
            if other_side != side:
                pairs.append((place, other_place) if side == "old" else (other_place, place))
    return sorted(pairs)


def _figures(statements: list[Statement]) -> list[str]:
    return [word for statement in statements for word in statement.key.split() if word.isdigit()]


def _take_moved(
    old: list[Statement], new: list[Statement], unpaired_old: dict[int, int], unpaired_new: dict[int, int]
) -> list[tuple[Kind, int, int]]:
    """Pairs the equal sentences that changed place, and returns those that count as moved.

    A short sentence, such as a title, counts only if a longer one beside it moved too.
    """
    arrivals: dict[str, list[int]] = {}
    for new_index in unpaired_new:
        arrivals.setdefault(new[new_index].key, []).append(new_index)
    pairs: list[tuple[Kind, int, int]] = []
    for old_index in [old_index for old_index in unpaired_old if arrivals.get(old[old_index].key)]:
        if arrivals[old[old_index].key]:
            new_index = arrivals[old[old_index].key].pop(0)
            pairs.append(("moved", old_index, new_index))
            del unpaired_old[old_index], unpaired_new[new_index]
    long_sentences = {old_index for _, old_index, _ in pairs if len(old[old_index].key.split()) >= _FEWEST_WORDS_MOVED}
    return [
        (kind, old_index, new_index)
        for kind, old_index, new_index in pairs
        if long_sentences & {old_index + offset for offset in (-1, 0, 1, 2)}
    ]


def _take_edited(
    old: list[Statement], new: list[Statement], unpaired_old: dict[int, int], unpaired_new: dict[int, int]
) -> list[tuple[Kind, int, int]]:
    """Pairs the sentences that are alike enough to be edits. The pairs that are most alike are taken first."""
    can_compare_all = len(unpaired_old) * len(unpaired_new) <= _MOST_PAIRS
    by_word: dict[str, list[int]] = {}
    for new_index in unpaired_new:
        for word in set(new[new_index].key.split()):
            by_word.setdefault(word, []).append(new_index)
    scored = []
    for old_index, gap in unpaired_old.items():
        is_short = len(old[old_index].key.split()) < _FEWEST_WORDS_MOVED
        threshold_elsewhere = _THRESHOLD_SHORT_ELSEWHERE if is_short else _THRESHOLD_ELSEWHERE
        candidates = unpaired_new if can_compare_all else _sharing_rare_words(old[old_index], by_word)
        for new_index in candidates:
            is_in_place = unpaired_new[new_index] == gap
            threshold = _THRESHOLD_IN_PLACE if is_in_place else threshold_elsewhere
            if score := fuzz.ratio(old[old_index].key, new[new_index].key, score_cutoff=threshold):
                bonus = _IN_PLACE_BONUS if is_in_place else 0
                scored.append((score + bonus, old_index, new_index))
    pairs: list[tuple[Kind, int, int]] = []
    for _, old_index, new_index in sorted(scored, reverse=True):
        if old_index in unpaired_old and new_index in unpaired_new:
            pairs.append(("changed", old_index, new_index))
            del unpaired_old[old_index], unpaired_new[new_index]
    return pairs


def _sharing_rare_words(statement: Statement, by_word: dict[str, list[int]]) -> set[int]:
    """Returns the indexes of the new sentences that share a statement's rarest words."""
    words = sorted(set(statement.key.split()))
    rarest_first = sorted((by_word[word] for word in words if word in by_word), key=len)
    candidates: set[int] = set()
    for indexes in rarest_first:
        if candidates and len(candidates) + len(indexes) > _MOST_CANDIDATES:
            break
        candidates.update(indexes)
    return candidates


def _pointing_elsewhere(
    old: list[Statement], new: list[Statement], same: list[tuple[int, int]]
) -> list[tuple[int, int]]:
    """Returns the otherwise equal pairs in which a cross-reference leads to a different provision.

    A cross-reference that only follows its provision to a new number has not changed.
    """
    renumbered: dict[str, set[str]] = {}
    for old_index, new_index in same:
        renumbered.setdefault(old[old_index].provision, set()).add(new[new_index].provision)

    def leads_elsewhere(old_number: str, new_number: str) -> bool:
        if old_number == new_number:
            return False
        expected_numbers = renumbered.get(old_number, set()) - {""}
        return bool(expected_numbers) and new_number not in expected_numbers

    return [
        (old_index, new_index)
        for old_index, new_index in same
        if any(map(leads_elsewhere, old[old_index].references, new[new_index].references))
    ]


def _in_runs(placed: list[_PlacedEdit], old: list[Statement], new: list[Statement]) -> list[Edit]:
    """Joins the sentences that were added, removed or moved together under one heading into one edit."""
    edits: list[Edit] = []
    last: tuple[Kind, int | None, int | None] | None = None
    for _, kind, old_index, new_index in placed:
        old_side = () if old_index is None else (old[old_index],)
        new_side = () if new_index is None else (new[new_index],)
        heading = (new[new_index] if new_index is not None else old[old_index or 0]).heading
        old_before = None if old_index is None else old_index - 1
        new_before = None if new_index is None else new_index - 1
        continues_run = last == (kind, old_before, new_before) and kind != "changed"
        if continues_run and heading == (edits[-1].new or edits[-1].old)[-1].heading:
            edits[-1] = Edit(kind, edits[-1].old + old_side, edits[-1].new + new_side)
        else:
            edits.append(Edit(kind, old_side, new_side))
        last = kind, old_index, new_index
    return edits
