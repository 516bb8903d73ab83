"""Cuts a question into tokens, taking the longest reading at each place. A Korean word must be read to its end."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rag_core.sheets import vocabulary
from rag_core.sheets.columns import Column
from rag_core.sheets.planning import amounts, periods
from rag_core.sheets.planning.grammar import CUES, ENDING, PERIODS, SUPERLATIVES, VERB_ENDING
from rag_core.sheets.planning.lexicon import Lexicon
from rag_core.sheets.planning.periods import weekdays_at
from rag_core.sheets.planning.tokens import Token, is_spelt
from rag_core.sheets.vocabulary import WORD, key_of
from rag_core.text.terms import without_particle

_START = re.compile(r"[\w$€£₩¥<>=≠≥≤%#&,'’]|-(?=\d)")
_HANGUL = re.compile("[가-힣]*")
_UNKNOWN = re.compile(r"\w+(?:[-.:/]\w+)*")
_SIGNED = re.compile(r"[A-Z]{1,2}[+-](?![A-Za-z\d])")
"""This matches a grade or a blood group, such as B+ or AB-."""
_LONGEST_NAME = 7
_SILENT = ("fill", "be", "of", "adverbial", "have", "refer")


def scan(text: str, lexicon: Lexicon) -> list[Token]:
    tokens: list[Token] = []
    at = 0
    while start := _START.search(text, at):
        at = start.start()
        word_tokens = _to_end_of_word(text, at, lexicon, {})
        if word_tokens and not _is_a_lost_noun(word_tokens, text):
            tokens += word_tokens
            at = word_tokens[-1].end
        elif word := _UNKNOWN.match(text, at):
            tokens += _unknown(word, lexicon)
            at = word.end()
        else:
            at += 1
    for token in tokens:
        token.text = text[token.start : token.end]
    return tokens


def _is_a_lost_noun(word: list[Token], text: str) -> bool:
    """Says whether a Korean word for a measure was read as filler.

    온도 is temperature, though it could be spelt from a verb and its ending.
    """
    spelt = text[word[0].start : word[-1].end]
    is_silent = all(token.kind == "fill" and not token.names for token in word) and not spelt.isascii()
    return is_silent and any(vocabulary.is_a("measure", form) for form in (spelt, without_particle(spelt)))


def _to_end_of_word(text: str, at: int, lexicon: Lexicon, tried: dict[int, list[Token] | None]) -> list[Token] | None:
    """Returns tokens that cover the text from `at` to the end of a word, or None. `tried` caches them by position."""
    if at not in tried:
        readings = sorted(_readings(text, at, lexicon), key=lambda token: -token.end)
        whole = (_finished(token, text, lexicon, tried) for token in readings)
        tried[at] = next(filter(None, whole), None)
    return tried[at]


def _finished(token: Token, text: str, lexicon: Lexicon, tried: dict[int, list[Token] | None]) -> list[Token] | None:
    """Returns the token and those that finish its Korean word, or None if the rest of the word cannot be read."""
    rest = _HANGUL.match(text, token.end)
    assert rest is not None
    if token.kind == "not" and not text[token.start].isascii():
        # 미 and 비 must be the prefix of a name or a value. Any other negation must be a word of its own.
        is_prefix = text[token.start] in "미비"
        after = _to_end_of_word(text, token.end, lexicon, tried) if rest[0] else None
        if is_prefix and after and after[0].kind in ("name", "value"):
            return [token, *after]
        return None if rest[0] or is_prefix else [token]
    if not rest[0]:
        return [token]
    for kind in ("or", "and"):
        cue = CUES[kind].match(text, token.end)
        if cue and cue.end() == rest.end():
            return [token, Token(kind, token.end, rest.end())]
    if ENDING.fullmatch(rest[0]):
        return [token, Token("fill", token.end, rest.end())]
    after = _to_end_of_word(text, token.end, lexicon, tried)
    if not after and token.kind == "name" and token.end - token.start > 1 and VERB_ENDING.fullmatch(rest[0]):
        return [token, Token("fill", token.end, rest.end())]
    # One syllable is too easily the start of another word.
    is_scrap = token.end - token.start == 1 and token.kind in (*_SILENT, "name", "value", "count", "by_after", "period")
    may_follow = ("by_after", "than") if token.kind != "count" else ()
    return [token, *after] if after and not (is_scrap and after[0].kind not in may_follow) else None


def _readings(text: str, at: int, lexicon: Lexicon) -> Iterator[Token]:
    """Yields every token that could begin at `at`. Of two that are equally long, the one yielded first wins."""
    ends = list(_ends(text, at))
    names = {end: replace(name, start=at, end=end) for end in ends if (name := lexicon.name(text[at:end]))}
    cells = {end: lexicon.value(text[at:end]) for end in ends}
    # "Annual leave" means leave, but where the Leave Type may be Annual, it says which.
    value_ends = {column: end for end in reversed(ends) for column in cells[end]}
    names = {
        end: name
        for end, name in names.items()
        if is_spelt(name) or all(value_ends.get(column, end) >= end for column in name.names)
    }
    cues = [Token(kind, at, match.end()) for kind, cue in CUES.items() if (match := cue.match(text, at))]
    bound, bound_end = amounts.bound_at(text, at) or (None, at)
    is_number = bound is not None and bound.is_bare and not bound.unit

    def headers_matched(end: int) -> dict[Column, dict[int, float]]:
        return names[end].names if end in names else {}

    for end in ends:
        is_short_number = is_number and bound_end == end and len(text[at:end]) < 3
        if cells[end] and not is_short_number and not any(cue.end == end and cue.kind not in _SILENT for cue in cues):
            yield Token("value", at, end, names=headers_matched(end), values=cells[end])

    stretch = periods.stretch_at(text, at)
    if stretch and stretch[1] in names and is_spelt(names[stretch[1]]):
        yield names[stretch[1]]  # A header such as "March" wins over the time that it spells.
    if any(column.kind == "date" for column in lexicon.table.columns):
        for time in (stretch, weekdays_at(text, at)):
            if time:
                yield Token("time", at, time[1], detail=time[0])
    if bound is not None and not (is_number and bound_end in names) and text[at:bound_end].lower() != "one":
        yield Token("number" if bound.is_bare else "bound", at, bound_end, detail=bound)

    for pattern, (kind, measure) in SUPERLATIVES.items():
        if match := pattern.match(text, at):
            yield Token(kind, at, match.end(), detail=measure)
    for cue in cues:
        yield replace(cue, names=names[cue.end].names) if cue.end in names else cue
    for pattern, period in PERIODS.items():
        if match := pattern.match(text, at):
            yield Token("period", at, match.end(), detail=period, names=headers_matched(match.end()))

    yield from (name for name in names.values() if is_spelt(name))
    for end in ends:
        words = text[at:end]
        is_light = vocabulary.is_listed("light", key_of(words))
        is_subject = end in names and names[end].subject
        if not is_light and not is_subject and (values := lexicon.value_by_meaning(words)):
            yield Token("value", at, end, values=values, names=headers_matched(end), detail="meaning")
        if end in names:
            yield names[end]
        if is_light:
            yield Token("name", at, end, is_light=True)
        if values := lexicon.part_of_value(words):
            yield Token("value", at, end, values=values, detail="part")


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


def _unknown(word: re.Match[str], lexicon: Lexicon) -> list[Token]:
    """Returns an `unknown` token, unless the word is a known one with un- before it or with a typing slip in it."""
    start, end = word.span()
    if word[0].lower().startswith("un"):
        inner = scan(word[0][2:], lexicon)
        if len(inner) == 1 and inner[0].kind in ("name", "value") and (inner[0].names or inner[0].values):
            return [Token("not", start, start + 2), replace(inner[0], start=start + 2, end=end)]
    if not vocabulary.meanings_of(key_of(word[0])) and (mended := lexicon.mended(word[0])):
        name = lexicon.name(mended) or Token("value", 0, 0, values=lexicon.value(mended))
        if name.names or name.values:
            return [replace(name, start=start, end=end, is_guess=True)]
    return [Token("unknown", start, end)]
