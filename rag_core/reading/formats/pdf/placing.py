"""Groups words into lines by where they stand.

A file may draw a line's digits, or any part of it, long after the rest.
"""

import re
from collections import Counter
from collections.abc import Callable
from itertools import accumulate, pairwise

from rag_core.reading.formats.pdf.lines import NOT_STORED, Word

Letters = Callable[[Word], list[Word]]

_LEVEL = 0.45
_TOUCHING = 0.6
_A_SPACE = 0.17
"""These three are shares of a word's height."""


def runs_of(words: list[Word], letters: Letters = lambda word: [word]) -> list[list[Word]]:
    """Returns the words of each line. A line takes the place in the order at which its longest part is stored."""
    runs = _as_stored(words)
    # Runs that are stored one under another form a stack. `stacks` holds the number of each run's stack.
    stacks = list(accumulate((not _is_under(*pair) for pair in pairwise(runs)), initial=0))
    heights = Counter(stacks)
    for level in _levels(runs):
        home, *others = sorted(level, key=lambda n: runs[n][0].left)
        for other in others:
            # A cell that wraps is stored whole, and the next cell straight after it.
            are_cells = heights[stacks[home]] > 1 and (heights[stacks[other]] > 1 or stacks[other] == stacks[home] + 1)
            if merged := _merged(runs[home], runs[other], letters, are_cells):
                home, gone = sorted((home, other), key=lambda n: -_stored_length(runs[n]))
                runs[home], runs[gone] = merged, []
            elif runs[other][-1].right > runs[home][-1].right:
                home = other
    return [run for run in runs if run]


def _as_stored(words: list[Word]) -> list[list[Word]]:
    """Splits the words, in stored order, into runs that each go along one line."""
    runs: list[list[Word]] = []
    for word in words:
        last = runs[-1][-1] if runs else word
        height = max(last.height, word.height)
        is_next = abs(word.y - last.y) < 0.6 * height and word.left > last.right - height
        if runs and is_next and word.index != NOT_STORED:
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def _levels(runs: list[list[Word]]) -> list[list[int]]:
    """Returns the indexes of the runs that are level with each other, for each height that has more than one."""
    middles = sorted(((run[len(run) // 2], n) for n, run in enumerate(runs)), key=lambda pair: pair[0].y)
    levels: list[list[int]] = []
    first = None
    for word, n in middles:
        if first and word.y - first.y < _LEVEL * max(word.height, first.height):
            levels[-1].append(n)
        else:
            levels.append([n])
            first = word
    return [level for level in levels if len(level) > 1]


def _is_under(above: list[Word], run: list[Word]) -> bool:
    is_next = 0 < above[0].y - run[0].y < 2 * run[0].height
    return is_next and run[0].left < above[-1].right and run[-1].right > above[0].left


def _script(run: list[Word]) -> str:
    """Returns the kind of characters in a run, since a file that draws a line in parts does so font by font."""
    text = "".join(word.text for word in run)
    if not any(map(str.isalpha, text)):
        return "figures"
    return "hangul" if re.search("[가-힣]", text) else "letters"


def _stored_length(run: list[Word]) -> int:
    return sum(len(word.text) for word in run if word.index != NOT_STORED)


def _merged(left: list[Word], right: list[Word], letters: Letters, are_cells: bool) -> list[Word] | None:
    """Merges two level runs. Returns None if they stand apart, as columns do, or if one is printed over the other."""
    low, high = sorted(max(word.height for word in run) for run in (left, right))
    gap = right[0].left - left[-1].right
    has_field = NOT_STORED in (left[-1].index, right[0].index)
    if high > 2 * low or (gap > _TOUCHING * low and not has_field):
        return None
    if are_cells and not has_field and _script(left) == _script(right):
        return None
    if gap > -1 or has_field:
        return sorted([*left, *right], key=lambda word: word.left)
    all_letters = sorted(
        (letter for word in (*left, *right) for letter in letters(word)), key=lambda letter: letter.left
    )
    overprinted = sum(
        first.right - second.left > (second.right - second.left) / 2 + 0.5 for first, second in pairwise(all_letters)
    )
    return None if overprinted > 0.2 * min(map(_stored_length, (left, right))) else _spelt(all_letters)


def _spelt(letters: list[Word]) -> list[Word]:
    """Joins letters, which are in order from left to right, into words."""
    words = letters[:1]
    for letter in letters[1:]:
        last = words[-1]
        is_apart = letter.left - last.right > _A_SPACE * last.height
        if is_apart or abs(letter.y - last.y) > 0.15 * last.height or letter.is_struck != last.is_struck:
            words[-1] = last._replace(space_follows=is_apart)
            words.append(letter)
        else:
            words[-1] = last._replace(
                text=last.text + letter.text, right=letter.right, space_follows=letter.space_follows
            )
    return words
