"""Cuts a question into tokens, taking the longest reading at each place. A Korean word must be read to its end."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rag_core.sheets import vocabulary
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
"""A grade or a blood group."""
_LONGEST_NAME = 7
_SILENT = ("fill", "be", "of", "adverbial", "have", "refer")


def scan(text: str, lexicon: Lexicon) -> list[Token]:
    tokens: list[Token] = []
    at = 0
    while start := _START.search(text, at):
        at = start.start()
        found = _to_end_of_word(text, at, lexicon, {})
        if found and not _is_a_lost_noun(found, text):
            tokens += found
            at = found[-1].end
        elif word := _UNKNOWN.match(text, at):
            tokens += _unknown(word, lexicon)
            at = word.end()
        else:
            at += 1
    for token in tokens:
        token.text = text[token.start : token.end]
    return tokens


def _is_a_lost_noun(word: list[Token], text: str) -> bool:
    """온도 is temperature, though it could be spelt from a verb and its ending."""
    spelt = text[word[0].start : word[-1].end]
    is_silent = all(token.kind == "fill" and not token.names for token in word) and not spelt.isascii()
    return is_silent and any(vocabulary.is_a("measure", each) for each in (spelt, without_particle(spelt)))


def _to_end_of_word(text: str, at: int, lexicon: Lexicon, tried: dict[int, list[Token] | None]) -> list[Token] | None:
    if at not in tried:
        readings = sorted(_readings(text, at, lexicon), key=lambda token: -token.end)
        whole = (_finished(token, text, lexicon, tried) for token in readings)
        tried[at] = next(filter(None, whole), None)
    return tried[at]


def _finished(token: Token, text: str, lexicon: Lexicon, tried: dict[int, list[Token] | None]) -> list[Token] | None:
    rest = _HANGUL.match(text, token.end)
    assert rest is not None
    if token.kind == "not" and not text[token.start].isascii():  # a prefix, or a word of its own
        is_prefix = text[token.start] in "미비"
        after = _to_end_of_word(text, token.end, lexicon, tried) if rest[0] else None
        return (
            [token, *after]
            if is_prefix and after and after[0].kind in ("name", "value")
            else None
            if rest[0] or is_prefix
            else [token]
        )
    if not rest[0]:
        return [token]
    joins = (kind for kind in ("or", "and") if (cue := CUES[kind].match(text, token.end)) and cue.end() == rest.end())
    if kind := next(joins, "fill" if ENDING.fullmatch(rest[0]) else ""):
        return [token, Token(kind, token.end, rest.end())]
    after = _to_end_of_word(text, token.end, lexicon, tried)
    if not after and token.kind == "name" and token.end - token.start > 1 and VERB_ENDING.fullmatch(rest[0]):
        return [token, Token("fill", token.end, rest.end())]
    # One syllable is too easily the start of another word.
    is_scrap = token.end - token.start == 1 and token.kind in (*_SILENT, "name", "value", "count", "by_after", "period")
    may_follow = ("by_after", "than") if token.kind != "count" else ()
    return [token, *after] if after and not (is_scrap and after[0].kind not in may_follow) else None


def _readings(text: str, at: int, lexicon: Lexicon) -> Iterator[Token]:
    """Of two that are equally long, the earlier wins."""
    ends = list(_ends(text, at))
    names = {end: replace(name, start=at, end=end) for end in ends if (name := lexicon.name(text[at:end]))}
    cells = {end: lexicon.value(text[at:end]) for end in ends}
    # "Annual leave" means leave, but where the Leave Type may be Annual, it says which.
    held = {column: end for end in reversed(ends) for column in cells[end]}
    names = {e: n for e, n in names.items() if is_spelt(n) or all(held.get(name, e) >= e for name in n.names)}
    cues = [Token(kind, at, match.end()) for kind, cue in CUES.items() if (match := cue.match(text, at))]
    bound = amounts.bound_at(text, at)
    is_number = bound is not None and bound[0].is_bare and not bound[0].unit
    for end in ends:
        if (
            not (is_number and bound and bound[1] == end and len(text[at:end]) < 3)
            and (values := cells[end])
            and not any(cue.end == end and cue.kind not in _SILENT for cue in cues)
        ):
            yield Token("value", at, end, names=names[end].names if end in names else {}, values=values)
    if (time := periods.stretch_at(text, at)) and time[1] in names and is_spelt(names[time[1]]):
        yield names[time[1]]
    if any(column.kind == "date" for column in lexicon.table.columns):
        yield from (Token("time", at, each[1], detail=each[0]) for each in (time, weekdays_at(text, at)) if each)
    if bound and not (is_number and bound[1] in names) and text[at : bound[1]].lower() != "one":
        yield Token("number" if bound[0].is_bare else "bound", at, bound[1], detail=bound[0])
    for pattern, (kind, measure) in SUPERLATIVES.items():
        if match := pattern.match(text, at):
            yield Token(kind, at, match.end(), detail=measure)
    for cue in cues:
        yield replace(cue, names=names[cue.end].names) if cue.end in names else cue
    for pattern, period in PERIODS.items():
        if match := pattern.match(text, at):
            yield Token(
                "period", at, match.end(), detail=period, names=names[match.end()].names if match.end() in names else {}
            )
    yield from (name for name in names.values() if is_spelt(name))
    for end in ends:
        is_light = vocabulary.is_listed("light", key_of(text[at:end]))
        if (
            not is_light
            and not (end in names and names[end].subject)
            and (values := lexicon.value_by_meaning(text[at:end]))
        ):
            yield Token(
                "value", at, end, values=values, names=names[end].names if end in names else {}, detail="meaning"
            )
        yield from [names[end]] if end in names else []
        if is_light:
            yield Token("name", at, end, is_light=True)
        if values := lexicon.part_of_value(text[at:end]):
            yield Token("value", at, end, values=values, detail="part")


def _ends(text: str, at: int) -> Iterator[int]:
    """Where a name or a value that begins here might end."""
    for n, word in enumerate(WORD.finditer(text, at)):
        if n == _LONGEST_NAME or (n == 0 and word.start() > at) or re.search(r"[?;]", text[at : word.start()]):
            return
        if not re.match(r"[A-Za-z\d]|[.,]\d", text[word.end() : word.end() + 2]) or not word[0].isascii():
            yield from range(word.start() + 1, word.end() + 1) if "가" <= word[0][0] <= "힣" else [word.end()]
        if _SIGNED.match(text, word.start()):
            yield word.end() + 1


def _unknown(word: re.Match[str], lexicon: Lexicon) -> list[Token]:
    """Unless it is a known word with un- before it, or with a slip in it."""
    start, end = word.span()
    if (
        word[0].lower().startswith("un")
        and len(inner := scan(word[0][2:], lexicon)) == 1
        and inner[0].kind in ("name", "value")
    ) and (inner[0].names or inner[0].values):
        return [Token("not", start, start + 2), replace(inner[0], start=start + 2, end=end)]
    if not vocabulary.meanings_of(key_of(word[0])) and (mended := lexicon.mended(word[0])):
        name = lexicon.name(mended) or Token("value", 0, 0, values=lexicon.value(mended))
        if name.names or name.values:
            return [replace(name, start=start, end=end, is_guess=True)]
    return [Token("unknown", start, end)]
