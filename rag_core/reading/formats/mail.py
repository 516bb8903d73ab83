"""E-mail messages, with their attachments."""

import email
import email.policy
from dataclasses import replace
from email.message import Message

from rag_core.errors import UnreadableFileError
from rag_core.messages import say
from rag_core.reading import limits
from rag_core.reading.blocks import Block, Reading
from rag_core.reading.decoding import decode
from rag_core.reading.formats import plain
from rag_core.reading.formats.web_page import page_blocks
from rag_core.reading.readers import read_flat
from rag_core.schemas import Notice

_HEADERS = ("From", "To", "Cc", "Date")


def read(data: bytes, depth: int) -> Reading:
    limits.check(depth, limits.DEEPEST_ATTACHMENT, "levels")
    message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default)
    if not message.keys():
        return plain.read(data)
    if message.get_content_subtype() == "encrypted" or "enveloped-data" in str(message["Content-Type"]):
        raise UnreadableFileError(say("files.mail_encrypted"))
    blocks = [Block(str(message["Subject"] or ""), "heading", -1)]
    blocks += [Block(f"{name}: {message[name]}") for name in _HEADERS if message[name]]
    notices: list[Notice] = []
    wants_ocr = False
    for part in _leaves(message):
        name = part.get_filename() or ("message.eml" if part.get_content_maintype() == "message" else "")
        if not name and part.get_content_maintype() == "text":
            text = decode(_content(part))
            blocks += (
                page_blocks(text, with_title=False)
                if part.get_content_subtype() == "html"
                else plain.read(text.encode()).blocks
            )
        elif not _is_decoration(part):
            attached = _attachment(name or "unnamed", _content(part), depth)
            blocks, notices, wants_ocr = (
                blocks + attached.blocks,
                notices + attached.notices,
                wants_ocr or attached.wants_ocr,
            )
    return Reading(blocks, notices=notices, wants_ocr=wants_ocr)


def _leaves(part: Message) -> list[Message]:
    """Alternatives say the same, so only the richest is read."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        return [part]
    parts = [each for each in part.get_payload() if isinstance(each, Message)]
    if part.get_content_subtype() == "alternative":
        parts = [each for each in parts if each.is_multipart() or each.get_content_subtype() in ("plain", "html")][-1:]
    return [leaf for each in parts for leaf in _leaves(each)]


def _content(part: Message) -> bytes:
    inner = part.get_payload(0) if part.is_multipart() else part.get_payload(decode=True)
    return inner.as_bytes() if isinstance(inner, Message) else inner if isinstance(inner, bytes) else b""


def _is_decoration(part: Message) -> bool:
    is_logo = part.get_content_maintype() == "image" and part["Content-ID"] and len(_content(part)) < 30_000
    return bool(is_logo) or part.get_content_subtype().endswith("-signature")


def _attachment(name: str, data: bytes, depth: int) -> Reading:
    try:
        reading = read_flat(name, data, depth=depth + 1)
    except UnreadableFileError as error:
        notice = Notice(code="part_unread", message=say("files.attachment_unread", name=name, cause=error))
        return Reading([], notices=[notice], wants_ocr="Tesseract" in str(error))
    inside = [replace(block, page=None, depth=block.depth + 2 * (block.kind == "heading")) for block in reading.blocks]
    notices = [
        Notice(code=each.code, message=say("files.in_attachment", name=name, cause=each.message))
        for each in reading.notices
    ]
    return Reading([Block(f"Attachment: {name}", "heading", 0), *inside], notices=notices, wants_ocr=reading.wants_ocr)
