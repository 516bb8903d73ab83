"""Drops the numbers that count a page's lines, as in a court filing or a manuscript."""

import re
import statistics
from itertools import pairwise

from rag_core.reading.formats.pdf.lines import Word

_FEWEST = {1: 5, 2: 5, 5: 2, 10: 2}
"""For each step by which lines may be counted, the fewest numbers that show it."""


def without_line_numbers(words: list[Word]) -> list[Word]:
    numbers = [word for word in words if word.text.isdecimal() and len(word.text) < 5]
    others = [word for word in words if len(word.text) > 1 and not word.text.isdecimal()]
    if len(numbers) < 2 or not others:
        return words
    # A few words, such as a footer's, may reach into the margin.
    left = sorted(word.left for word in others)[len(others) // 100]
    right = sorted(word.right for word in others)[-1 - len(others) // 100]
    for margin in ([word for word in numbers if word.right < left], [word for word in numbers if word.left > right]):
        count = _longest_count(sorted(margin, key=lambda word: -word.y))
        if count and _counts_lines(count, others):
            counted = set(count)
            words = [word for word in words if word not in counted]
    return words


def _longest_count(column: list[Word]) -> list[Word]:
    """Returns the longest run of numbers that rise by one step."""
    if len(column) < 2:
        return []
    step = statistics.mode(int(lower.text) - int(upper.text) for upper, lower in pairwise(column))
    runs = [column[:1]]
    for upper, lower in pairwise(column):
        if int(lower.text) - int(upper.text) == step:
            runs[-1].append(lower)
        else:
            runs.append([lower])
    longest = max(runs, key=len)
    return longest if step in _FEWEST and len(longest) >= _FEWEST[step] else []


def _counts_lines(count: list[Word], others: list[Word]) -> bool:
    """Tells line numbers from those of a list or a table, whose entries do not run on from one number to the next."""
    step = int(count[1].text) - int(count[0].text)
    beside = [word for word in others if count[-1].y - 3 < word.y < count[0].y + 3]
    if step > 2:
        return len({round(word.y) for word in beside}) > 3 * (len(count) - 1)
    level = ([word for word in beside if abs(word.y - number.y) < 0.6 * number.height] for number in count)
    lines = [sorted(line, key=lambda word: word.left) for line in level]
    has_columns = sum(any(b.left - a.right > 2 * a.height for a, b in pairwise(line)) for line in lines)
    runs_on = sum(not line or _runs_on(above, line) for above, line in pairwise(lines))
    return runs_on >= 0.2 * len(lines) and has_columns < len(lines) / 2


def _runs_on(above: list[Word], line: list[Word]) -> bool:
    """Korean has no lower case, so there the sign is a sentence that ends on the line after a long, open one."""
    if line[0].text[0].islower():
        return True
    is_open = len(above) > 5 and re.search("[가-힣,]$", above[-1].text)
    return bool(is_open and any(word.text.endswith("다.") for word in line))
