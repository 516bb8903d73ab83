"""Carries the look of RTF's text through striprtf, which drops it: each change of look becomes a noncharacter."""

import re

from rag_core.reading.looks import Look, box

_TOKEN = re.compile(r"\\([a-z]+)(-?\d+)? ?|\\.|[{}]", re.S)
_FIRST_CODE = 0xFDE0
_CODE = re.compile("([\ufde0-\ufdef])")
_STRUCK, _HIDDEN, _RAISED, _LOWERED = 1, 2, 4, 8
_SETS = {"strike": _STRUCK, "striked": _STRUCK, "v": _HIDDEN, "super": _RAISED, "sub": _LOWERED}
_CLEARS = {"plain": 15, "nosupersub": _RAISED | _LOWERED}
_BOX = re.compile(r"\{\\field\b(?:(?!\\field\b).){0,600}?FORMCHECKBOX((?:(?!\\field\b).){0,1200}?)\\fldrslt\b", re.S)


def with_codes(source: str) -> str:
    states, pieces, done = [0], [], 0
    source = _BOX.sub(lambda field: f"{box(_is_ticked(field[1]))} {field[0]}", source)
    for token in _TOKEN.finditer(source):
        before = states[-1]
        if token[0] == "{":
            states.append(before)
        elif token[0] == "}" and len(states) > 1:
            states.pop()
        elif token[1] in _SETS:
            states[-1] = before & ~_SETS[token[1]] if token[2] == "0" else before | _SETS[token[1]]
        elif token[1] in _CLEARS:
            states[-1] = before & ~_CLEARS[token[1]]
        if states[-1] != before:
            pieces += [source[done : token.end()], chr(_FIRST_CODE + states[-1])]
            done = token.end()
    return "".join([*pieces, source[done:]])


def as_seen(text: str, breaks: str) -> tuple[str, int]:
    """With the number of hidden stretches. The characters in `breaks` end a block, and stay as they are."""
    first, *rest = _CODE.split(text)
    pieces, hidden = [first], 0
    for code, stretch in zip(rest[::2], rest[1::2], strict=True):
        state = ord(code) - _FIRST_CODE
        look = Look(bool(state & _STRUCK), bool(state & _HIDDEN), bool(state & _RAISED) - bool(state & _LOWERED))
        hidden += look.is_hidden and bool(stretch.strip())
        pieces += [each if n % 2 else look.of(each) for n, each in enumerate(re.split(f"([{breaks}])", stretch))]
    return "".join(pieces), hidden


def _is_ticked(field: str) -> bool:
    """A result of 25 means that the default holds."""
    given = dict(re.findall(r"\\(ffres|ffdefres)(\d+)", field))
    return (given.get("ffdefres") if given.get("ffres", "25") == "25" else given["ffres"]) == "1"
