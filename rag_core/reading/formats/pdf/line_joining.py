"""Joins lines into text. The document's own spelling decides what a line break hides."""

import re
from collections import Counter
from itertools import pairwise

from rag_core.reading.formats.pdf.lines import Line

_BREAK_HYPHEN = re.compile(r"([^\W\d]{0,40}+)[\ufffe\x02] ?(\w*)")
_ENDS_IN_HYPHEN = re.compile(r"[a-z]{2}[-\u00ad‐]$")
_KOREAN_WORD_END = re.compile(r"[은는을를의에와과고며서로다도된한할및]$")


class Joiner:
    def __init__(self, lines: list[Line]) -> None:
        text = "\n".join(line.text for line in lines).lower()
        distinct = " ".join(set(text.split()))
        self._words = set(re.findall(r"[^\W\d]+", distinct))
        self._compounds = set(re.findall(r"\b(?=([^\W\d]+-[^\W\d]+))", distinct))
        self._syllables = Counter(re.findall("(?=([가-힣] ?[가-힣]))", text))
        self._marks_spaces = sum(line.space_follows for line in lines) > len(lines) / 5
        broken = re.findall(r"\b([^\W\d]++)[\ufffe\x02]\n([^\W\d]+)", text)
        real = sum(f"{start}-{end}" in self._compounds for start, end in broken)
        self._hyphenates = sum(start + end in self._words for start, end in broken) >= real

    def joined(self, run: list[Line]) -> str:
        pieces = [run[0].text]
        for above, line in pairwise(run):
            if _ENDS_IN_HYPHEN.search(pieces[-1][-3:]) and line.text[:1].islower():
                pieces[-1] = pieces[-1][:-1] + "\ufffe"  # PDFium marks it only if the next line is stored next
            pieces += [self.gap(above.text, line.text, above.space_follows), line.text]
        return "".join(pieces)

    def gap(self, above: str, below: str, space_follows: bool = False) -> str:
        if not re.fullmatch("[가-힣]{2}", pair := above[-1:] + below[:1]):
            return "" if re.search(r"\w-$|[\u3040-\u30ff\u4e00-\u9fff]$", above[-2:]) else " "
        if self._marks_spaces:
            return " " * space_follows
        together, apart = self._syllables[pair], self._syllables[" ".join(pair)]
        return " " * (apart > together if apart != together else bool(_KOREAN_WORD_END.search(above)))

    def without_break_hyphens(self, text: str) -> str:
        return _BREAK_HYPHEN.sub(self._rejoined, text) if "\ufffe" in text or "\x02" in text else text

    def _rejoined(self, match: re.Match[str]) -> str:
        start, end = match[1], match[2]
        if not start or not end[:1].islower() or f"{start}-{end}".lower() in self._compounds:
            return f"{start}-{end}"
        return start + end if self._hyphenates or (start + end).lower() in self._words else f"{start}-{end}"
