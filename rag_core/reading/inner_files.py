"""A file within another: an attachment, a member of an archive, or a document embedded in a Word file."""

from dataclasses import replace
from typing import Literal

from rag_core.errors import UnreadableFileError
from rag_core.messages import say
from rag_core.reading.blocks import Block, Reading
from rag_core.reading.readers import read_flat
from rag_core.schemas import Notice

Role = Literal["attachment", "member"]


def inner_file(name: str, data: bytes, depth: int, role: Role = "attachment") -> Reading:
    """One that cannot be read is named in a notice, and does not stop the rest."""
    try:
        reading = read_flat(name, data, depth=depth + 1)
    except UnreadableFileError as error:
        key = "files.member_unread" if role == "member" else "files.attachment_unread"
        notice = Notice(code="part_unread", message=say(key, name=name, cause=error))
        return Reading([], notices=[notice], wants_ocr="Tesseract" in str(error))
    notices = [
        Notice(code=n.code, message=say(f"files.in_{role}", name=name, cause=n.message)) for n in reading.notices
    ]
    return replace(reading, blocks=[replace(block, page=None) for block in reading.blocks], notices=notices)


def under(title: str, reading: Reading) -> Reading:
    inside = [replace(block, depth=block.depth + 3 * (block.kind == "heading")) for block in reading.blocks]
    return replace(reading, blocks=[Block(title, "heading", 0), *inside] if inside else [])
