"""Citation markers in a model's reply, told apart from other brackets."""

import re
from collections.abc import Sequence

_NUMBERS = r"\d{1,3}(?:\s*(?:[,;–-]|and)\s*\d{1,3})*"
_MARKER = re.compile(
    rf"`[^`]*`|\s*(?:[\[【［](?:\^|[Ss]ources?:? ?#?)?(?P<bracketed>{_NUMBERS})(?:†[^】]*)?[\]】］](?!\()"
    rf"|\([Ss]ources?:? #?(?P<worded>{_NUMBERS})\))"
)
_LONGEST_RANGE = 20


def marker_spans(text: str, sources: Sequence[str]) -> list[tuple[int, int, list[int]]]:
    """Where each marker lies, and the numbers that it cites."""
    return [
        (match.start(), match.end(), _expanded(listed))
        for match in _MARKER.finditer(text)
        if (listed := match["bracketed"] or match["worded"]) and not _is_plain_text(match, text, sources)
    ]


def _is_plain_text(match: re.Match[str], text: str, sources: Sequence[str]) -> bool:
    """`items[0]`, or a source's own reference mark, copied along with the words before it."""
    before = text[: match.start()]
    if match[0].startswith("[") and (match[0] == "[0]" or re.search(r"\w[_.]\w+$", before)):
        return True
    last_word = re.search(r"[^\s\]]+$", before)
    if last_word is None:
        return False
    as_written = re.compile(rf"{re.escape(last_word[0])}\s?{re.escape(match[0].strip())}")
    return any(as_written.search(source) for source in sources)


def _expanded(listed: str) -> list[int]:
    cited: list[int] = []
    for first, last in re.findall(r"(\d+)(?:\s*[–-]\s*(\d+))?", listed):
        is_range = last and 0 < int(last) - int(first) <= _LONGEST_RANGE
        cited += range(int(first), int(last) + 1) if is_range else map(int, filter(None, (first, last)))
    return cited
