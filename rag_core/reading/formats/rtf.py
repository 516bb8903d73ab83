"""Rich Text Format, through striprtf."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from striprtf.striprtf import rtf_to_text

from rag_core.messages import say
from rag_core.reading.blocks import Block, Reading, prose, table_row
from rag_core.reading.colours import SMALLEST_SEEN, WHITE, Colour, blends_in
from rag_core.reading.looks import Look, box, heading_mark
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
_SETTINGS = {"cf": "ink", "highlight": "ground", "chcbpat": "ground", "cbpat": "shading", "fs": "half_points"}
_OUTLINE_LEVEL = re.compile(r"(\\outlinelevel([0-8])\b(?:(?!\\pard\b).){0,3000}?)(?=\\par\b)", re.S)
_BOX = re.compile(r"\{\\field\b(?:(?!\\field\b).){0,600}?FORMCHECKBOX((?:(?!\\field\b).){0,1200}?)\\fldrslt\b", re.S)


def read(data: bytes) -> Reading:
    source = data.decode("latin-1")
    encoding = _encoding(source)
    source = re.sub("[\x80-\xff]", lambda byte: f"\\'{ord(byte[0]):02x}", source)
    source = re.sub(r"(?<!\\)\\(?:nest)?(cell|row)(?![a-z]) ?", lambda end: _CELL if end[1] == "cell" else _ROW, source)
    # The library drops footnotes, text boxes and lists' numbers, and keeps tracked deletions.
    source = re.sub(r"\{\\(?:listtext|pntext)\b", "{", source)
    source = _OUTLINE_LEVEL.sub(lambda heading: f"{heading[1]} {heading_mark(int(heading[2]) + 1)}", source)
    source = with_codes(_without_deletions(source))
    asides = [_aside(source, opening) for opening in _ASIDE.finditer(source)]
    breaks = f"\n{_CELL}{_ROW}"
    text, hidden = as_seen(_text(source, encoding), breaks)
    notes = [as_seen(_text(aside, encoding), breaks) for aside in asides]
    faults: list[str] = []
    if _group_end(source, 0) > len(source):
        faults.append("end_missing")
    if "\\moMath" in source:
        faults.append("equations_unread")
    return Reading(
        [*_blocks(text), *(Block(note, "note") for note, _ in dict.fromkeys(notes))],
        notices=[Notice(code="part_unread", message=say(f"files.{fault}")) for fault in faults],
        report=ReadingReport(hidden=hidden),
    )


def _encoding(source: str) -> str:
    code_page = re.search(r"\\ansicpg(\d+)", source)
    if not code_page:
        return "cp949" if "\\fcharset129" in source else "cp1252"  # Character set 129 is Korean.
    return "cp1252" if code_page[1] == "0" else f"cp{code_page[1]}"


def _aside(source: str, opening: re.Match[str]) -> str:
    """Returns a footnote, a text box or a comment as a plain group, which the library does not drop."""
    label = "Comment: " if opening[0].endswith("annotation") else ""
    return "{" + label + source[opening.end() : _group_end(source, opening.start())].lstrip()


def _without_deletions(source: str) -> str:
    pieces, position = [], 0
    while deleted := _DELETED.search(source, position):
        pieces.append(source[position : deleted.start()])
        position = _group_end(source, deleted.start())
    return "".join([*pieces, source[position:]])


def _text(source: str, encoding: str) -> str:
    text: str = rtf_to_text(source, encoding, errors="replace")  # type: ignore[no-untyped-call]
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def _group_end(source: str, start: int) -> int:
    """Returns where the group that opens at `start` ends. If it is never closed, that is beyond the source's end."""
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
        lines = first.split("\n")
        first_cell = lines.pop() if cells else ""
        paragraphs = [prose(line.strip()) for line in lines if line.strip()]
        yield from paragraphs
        if cells:
            yield table_row([first_cell, *cells[:-1]], header=bool(paragraphs) or not in_table)
            yield prose(cells[-1].strip())
        in_table = bool(cells)


class _State(NamedTuple):
    """The formatting within one group."""

    looks: int = 0
    ink: int = 0
    ground: int = 0
    shading: int = 0
    """These three are places in the table of colours, where 0 is automatic. The last is the paragraph's."""
    is_in_table: bool = False
    half_points: int = 24

    def after(self, word: str, value: str | None) -> "_State":
        if word in _SETS:
            return self._replace(looks=self.looks & ~_SETS[word] if value == "0" else self.looks | _SETS[word])
        if word == "nosupersub":
            return self._replace(looks=self.looks & ~(_RAISED | _LOWERED))
        if word in _SETTINGS:
            return self._replace(**{_SETTINGS[word]: int(value or 0)})  # type: ignore[arg-type]
        if word in ("pard", "intbl"):
            return self._replace(shading=0 if word == "pard" else self.shading, is_in_table=word == "intbl")
        return _State(shading=self.shading, is_in_table=self.is_in_table) if word == "plain" else self

    def code(self, colours: dict[int, Colour], paper: Colour | None) -> str:
        ground = colours.get(self.ground or self.shading, None if self.is_in_table else paper)
        is_unseen = 0 < self.half_points < 2 * SMALLEST_SEEN or blends_in(colours.get(self.ink), ground)
        return chr(_FIRST_CODE + (self.looks | _HIDDEN if is_unseen else self.looks))


def with_codes(source: str) -> str:
    """Writes out tick boxes, and puts a code character wherever the text's look changes, for `as_seen` to apply."""
    colours = _colours(source)
    paper = None if "\\shpinst" in source else WHITE  # A shape may lie behind any text.
    states = [_State()]
    pieces: list[str] = []
    position, code = 0, chr(_FIRST_CODE)
    source = _BOX.sub(lambda field: f"{box(_is_ticked(field[1]))} {field[0]}", source)
    for token in _TOKEN.finditer(source):
        before = states[-1]
        if token[0] == "{":
            states.append(before)
        elif token[0] == "}" and len(states) > 1:
            states.pop()
        elif token[1]:
            states[-1] = before.after(token[1], token[2])
        if states[-1] != before and code != (code := states[-1].code(colours, paper)):
            pieces += [source[position : token.end()], code]
            position = token.end()
    return "".join([*pieces, source[position:]])


def _colours(source: str) -> dict[int, Colour]:
    table = re.search(r"\{\\colortbl([^}]*)", source)
    entries = (re.findall(r"\\(?:red|green|blue)(\d+)", entry) for entry in (table[1] if table else "").split(";"))
    return {n: (int(rgb[0]), int(rgb[1]), int(rgb[2])) for n, rgb in enumerate(entries) if n and len(rgb) == 3}


def as_seen(text: str, breaks: str) -> tuple[str, int]:
    """Applies the codes that `with_codes` put in, and returns the text with the number of hidden stretches.

    The characters in `breaks` end a block, and stay as they are.
    """
    first, *rest = _CODE.split(text)
    pieces, hidden = [first], 0
    for code, stretch in zip(rest[::2], rest[1::2], strict=True):
        state = ord(code) - _FIRST_CODE
        shift = bool(state & _RAISED) - bool(state & _LOWERED)
        look = Look(bool(state & _STRUCK), bool(state & _HIDDEN), shift)
        if look.is_hidden and stretch.strip():
            hidden += 1
        pieces += [part if n % 2 else look.of(part) for n, part in enumerate(re.split(f"([{breaks}])", stretch))]
    return "".join(pieces), hidden


def _is_ticked(field: str) -> bool:
    """A result of 25 means that the default holds."""
    settings = dict(re.findall(r"\\(ffres|ffdefres)(\d+)", field))
    result = settings.get("ffres", "25")
    return (settings.get("ffdefres") if result == "25" else result) == "1"
