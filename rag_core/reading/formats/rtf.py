"""Rich Text Format, through striprtf."""

import re
from collections.abc import Iterator

from striprtf.striprtf import rtf_to_text

from rag_core.messages import say
from rag_core.reading.blocks import Block, Reading, prose, table_row
from rag_core.reading.looks import Look, box
from rag_core.schemas import Notice, ReadingReport

_CELL, _ROW = "\ue000", "\ue001"
_ESCAPE_OR_BRACE = re.compile(r"\\.|[{}]", re.S)
_ASIDE = re.compile(r"\{(?:\\\*)?\\(?:footnote|shptxt|annotation)\b")
_DELETED = re.compile(r"\{(?:\\[a-z]+-?\d* ?)*\\deleted\b")
_TOKEN = re.compile(r"\\([a-z]+)(-?\d+)? ?|\\.|[{}]", re.S)
_FIRST_CODE = 0xFDE0
_CODE = re.compile("([\ufde0-\ufdef])")
_STRUCK, _HIDDEN, _RAISED, _LOWERED = 1, 2, 4, 8
_SETS = {"strike": _STRUCK, "striked": _STRUCK, "v": _HIDDEN, "super": _RAISED, "sub": _LOWERED}
_CLEARS = {"plain": 15, "nosupersub": _RAISED | _LOWERED}
_BOX = re.compile(r"\{\\field\b(?:(?!\\field\b).){0,600}?FORMCHECKBOX((?:(?!\\field\b).){0,1200}?)\\fldrslt\b", re.S)


def read(data: bytes) -> Reading:
    source = data.decode("latin-1")
    page = re.search(r"\\ansicpg(\d+)", source)
    encoding = (
        "cp949" if "\\fcharset129" in source and not page else f"cp{page[1] if page and page[1] != '0' else 1252}"
    )
    source = re.sub("[\x80-\xff]", lambda byte: f"\\'{ord(byte[0]):02x}", source)
    source = re.sub(r"(?<!\\)\\(?:nest)?(cell|row)(?![a-z]) ?", lambda end: _CELL if end[1] == "cell" else _ROW, source)
    # The library drops footnotes, text boxes and lists' numbers, and keeps tracked deletions.
    source = re.sub(r"\{\\(?:listtext|pntext)\b", "{", source)
    source = with_codes(_without_deletions(source))
    asides = [
        "{"
        + "Comment: " * found[0].endswith("annotation")
        + source[found.end() : _group_end(source, found.start())].lstrip()
        for found in _ASIDE.finditer(source)
    ]
    (text, hidden), *notes = (as_seen(_text(each, encoding), f"\n{_CELL}{_ROW}") for each in [source, *asides])
    faults = ["end_missing"] * (_group_end(source, 0) > len(source)) + ["equations_unread"] * ("\\moMath" in source)
    return Reading(
        [*_blocks(text), *(Block(note, "note") for note, _ in dict.fromkeys(notes))],
        notices=[Notice(code="part_unread", message=say(f"files.{fault}")) for fault in faults],
        report=ReadingReport(hidden=hidden),
    )


def _without_deletions(source: str) -> str:
    kept, done = [], 0
    while deleted := _DELETED.search(source, done):
        kept.append(source[done : deleted.start()])
        done = _group_end(source, deleted.start())
    return "".join([*kept, source[done:]])


def _text(source: str, encoding: str) -> str:
    text: str = rtf_to_text(source, encoding, errors="replace")  # type: ignore[no-untyped-call]
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def _group_end(source: str, start: int) -> int:
    depth = 0
    for token in _ESCAPE_OR_BRACE.finditer(source, start):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if not depth:
            return token.end()
    return len(source) + 1


def _blocks(text: str) -> Iterator[Block]:
    in_table = False
    for piece in text.split(_ROW):
        first, *cells = piece.split(_CELL)
        *before, opening = first.split("\n") if cells else [*first.split("\n"), ""]
        paragraphs = [prose(line.strip()) for line in before if line.strip()]
        yield from paragraphs
        if cells:
            yield table_row([opening, *cells[:-1]], header=bool(paragraphs) or not in_table)
            yield prose(cells[-1].strip())
        in_table = bool(cells)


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
        pieces += [word if n % 2 else look.of(word) for n, word in enumerate(re.split(f"([{breaks}])", stretch))]
    return "".join(pieces), hidden


def _is_ticked(field: str) -> bool:
    """A result of 25 means that the default holds."""
    given = dict(re.findall(r"\\(ffres|ffdefres)(\d+)", field))
    return (given.get("ffdefres") if given.get("ffres", "25") == "25" else given["ffres"]) == "1"
