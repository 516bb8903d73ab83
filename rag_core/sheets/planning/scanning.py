"""Cuts a question into spans, the longest at each place, each with all that it may mean."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from rag_core.sheets.planning import amounts, periods
from rag_core.sheets.planning.grammar import CUES, ENDING, PERIODS, SUPERLATIVES, VERB_ENDING
from rag_core.sheets.planning.lexicon import Lexicon
from rag_core.sheets.planning.links import OPERATIONS, SILENT, Link, Span
from rag_core.text.vocabulary import WORD, key_of, meanings_of

_START = re.compile(r"[\w$€£₩¥<>=≠≥≤%#&,'’×÷*/]|-(?=\d)")
_HANGUL = re.compile("[가-힣]*")
_UNKNOWN = re.compile(r"\w+(?:[-.:/]\w+)*")
_SIGNED = re.compile(r"[A-Z]{1,2}[+-](?![A-Za-z\d])")
"""This matches a grade or a blood group, such as B+ or AB-."""
_LONGEST_NAME = 7


class Scanner:
    def __init__(self, text: str, lexicon: Lexicon, rare: Mapping[str, list[Link]] | None = None) -> None:
        """`rare` has the links of values that the lexicon does not index, by their text in lower case."""
        self._text, self._lexicon, self._rare = text, lexicon, rare or {}
        self._tried: dict[int, list[Span] | None] = {}

    def spans(self) -> list[Span]:
        """A word that means nothing to the table is a span with no links."""
        spans: list[Span] = []
        at = 0
        while start := _START.search(self._text, at):
            word = _UNKNOWN.match(self._text, start.start())
            new = self._to_end_of_word(start.start()) or (self._unknown(word) if word else [])
            spans += new
            at = new[-1].end if new else start.end()
        return spans

    def _span(self, start: int, end: int, *links: Link) -> Span:
        return Span(start, end, self._text[start:end], links)

    def _to_end_of_word(self, at: int) -> list[Span] | None:
        """Gives spans that cover the text from `at` to the end of a word. A Korean word may need several."""
        if at not in self._tried:
            self._tried[at] = next(filter(None, map(self._finished, self._starting_at(at))), None)
        return self._tried[at]

    def _finished(self, span: Span) -> list[Span] | None:
        rest = _HANGUL.match(self._text, span.end)
        assert rest is not None
        if span.text in ("미", "비") and span.may_be("not"):  # These deny only as the prefix of a name or a value.
            after = self._to_end_of_word(span.end) if rest[0] else None
            return [span, *after] if after and after[0].may_be("name", "condition") else None
        if not rest[0]:
            return [span]
        for kind in ("or", "and"):
            if (cue := CUES[kind].match(self._text, span.end)) and cue.end() == rest.end():
                return [span, self._span(span.end, rest.end(), Link(kind))]
        if ENDING.fullmatch(rest[0]):
            return [span, self._ending(span.end, rest.end())]
        after = self._to_end_of_word(span.end)
        if (
            not after
            and span.may_be("name", "condition", "rows")
            and len(span.text) > 1
            and VERB_ENDING.fullmatch(rest[0])
        ):
            return [span, self._span(span.end, rest.end(), Link("fill", 0, how="verb"))]
        # One syllable is too easily the start of another word.
        is_scrap = len(span.text) == 1 and not span.may_be("sum", "number", "bound", "by") and span.text != "몇"
        return [span, *after] if after and (not is_scrap or after[0].may_be("by_after", "than")) else None

    def _ending(self, start: int, end: int) -> Span:
        """A particle says what part its noun plays: 인 and 한 make a condition of it, and 은 and 는 the topic."""
        particle = self._text[start:end]
        how = (
            "topic"
            if particle[-1] in "은는"
            else "subject"
            if particle in "이가"
            else "being"
            if particle == "인"
            else ""
        )
        return self._span(start, end, Link("fill", 0, how=how))

    def _starting_at(self, at: int) -> list[Span]:
        """Gives every span that could begin at `at`, longest first."""
        links: dict[int, list[Link]] = defaultdict(list)
        for end in _ends(self._text, at):
            words = self._text[at:end]
            links[end] += [*self._lexicon.links(words), *self._rare.get(words.lower(), [])]
        for end, link in _notation_at(self._text, at):
            # "Total" asks for a sum, even where a firm is called Total Oil.
            others = [other for other in links[end] if other.how != "part" or link.kind not in OPERATIONS]
            links[end] = [*others, link]
        # "Annual leave" means leave, but where the Leave Type may be Annual, it says which.
        value_end = min(
            (end for end in links for link in links[end] if link.test and link.how == "spelling"), default=0
        )
        is_hidden = {end for end in links if 0 < value_end < end and all(link.how == "meaning" for link in links[end])}
        return [
            self._span(at, end, *links[end]) for end in sorted(links.keys() - is_hidden, reverse=True) if links[end]
        ]

    def _unknown(self, word: re.Match[str]) -> list[Span]:
        """The word may be a known one with un- before it, with an unknown Korean ending, or with a typing slip."""
        start, end = word.span()
        for span in self._starting_at(start):
            is_spelt = any(link.column and link.how == "spelling" for link in span.links)
            if is_spelt and len(span.text) > 1 and span.end < end and _HANGUL.fullmatch(self._text, span.end, end):
                return [span, self._span(span.end, end)]
        if word[0].lower().startswith("un") and (
            inner := [link for link in self._lexicon.links(word[0][2:]) if link.column]
        ):
            return [self._span(start, start + 2, Link("not")), self._span(start + 2, end, *inner)]
        mended = None if meanings_of(key_of(word[0])) else self._lexicon.mended(word[0])
        links = [replace(link, how="slip") for link in self._lexicon.links(mended) if link.column] if mended else []
        return [self._span(start, end, *links)]


@lru_cache(maxsize=2048)
def _notation_at(text: str, at: int) -> list[tuple[int, Link]]:
    """Gives the links that are the same for every table, each with its end."""
    links = [
        (match.end(), Link(kind, 0 if kind in SILENT else 1))
        for kind, cue in CUES.items()
        if (match := cue.match(text, at))
    ]
    for pattern, direction, measure in SUPERLATIVES:
        if match := pattern.match(text, at):
            links.append((match.end(), Link(direction, detail=measure)))
    for pattern, period in PERIODS.items():
        if match := pattern.match(text, at):
            links.append((match.end(), Link("period", detail=period)))
    for time in filter(None, [periods.stretch_at(text, at), periods.weekdays_at(text, at)]):
        links.append((time[1], Link("time", detail=time[0])))
    if amount := amounts.bound_at(text, at):
        links.append((amount[1], Link("number" if amount[0].is_bare else "bound", detail=amount[0])))
    return links


def _ends(text: str, at: int) -> Iterator[int]:
    """Yields the positions where a name or a value that begins at `at` might end."""
    for index, word in enumerate(WORD.finditer(text, at)):
        if index == _LONGEST_NAME or (index == 0 and word.start() > at) or re.search(r"[?;]", text[at : word.start()]):
            return
        runs_on = re.match(r"[A-Za-z\d]|[.,]\d", text[word.end() : word.end() + 2])
        if "가" <= word[0][0] <= "힣":  # A Korean name may end after any syllable.
            yield from range(word.start() + 1, word.end() + 1)
        elif not runs_on or not word[0].isascii():
            yield word.end()
        if _SIGNED.match(text, word.start()):
            yield word.end() + 1
