"""Source code, cut where a blank line comes before an unindented one, which in most languages starts a definition."""

import re

from rag_core.reading.blocks import Block, Reading
from rag_core.reading.decoding import decode
from rag_core.text.normalising import clean

_WORTH_A_BLOCK = 200


def read(data: bytes, language: str) -> Reading:
    pieces = [""]
    for piece in re.split(r"(?<=\n\n)(?=[^\s})\]])", clean(decode(data))):
        if len(pieces[-1]) > _WORTH_A_BLOCK:
            pieces.append("")
        pieces[-1] += piece
    return Reading([Block(piece, "code", language=language) for piece in pieces])
