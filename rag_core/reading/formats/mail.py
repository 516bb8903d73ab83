"""E-mail messages and mailboxes, with their attachments."""

import email
import email.policy
import re
from email.message import Message

from rag_core.errors import UnreadableFileError
from rag_core.messages import say
from rag_core.reading.blocks import Block, Reading
from rag_core.reading.decoding import decode
from rag_core.reading.formats import calendar, mail_bodies, plain
from rag_core.reading.readers import inner_file, under

_HEADERS = {"From": "From", "To": "To", "Cc": "Cc", "Date": "Sent"}
"""Each with its label. A bare "Date" would pass for the date of whatever the message is about."""
_NEXT_MESSAGE = re.compile(rb"(?:\A|(?<=\n\n)|(?<=\n\r\n))From \S.*\n(?=[\w-]+:)")


def read(data: bytes, depth: int) -> Reading:
    """Reads a message or an mbox file. In an mbox file, a line that begins with "From " comes before each message."""
    data = data.removeprefix(b"\xef\xbb\xbf")
    if not _NEXT_MESSAGE.match(data):
        return _message(data, depth)
    messages = (re.sub(rb"(?m)^>(>*From )", rb"\1", escaped) for escaped in _NEXT_MESSAGE.split(data)[1:])
    return Reading([]).then(*(inner_file(f"{n}.eml", message, depth) for n, message in enumerate(messages, 1)))


def heading_of(subject: str, headers: dict[str, str]) -> Reading:
    lines = (Block(f"{name}: {value}") for name, value in headers.items() if value)
    return Reading([Block(subject or "(no subject)", "heading", -1), *lines])


def attachment(name: str, data: bytes, depth: int) -> Reading:
    return under(f"Attachment: {name}", inner_file(name, data, depth))


def text_of(part: Message) -> str:
    return decode(_content(part), part.get_content_charset(""))


def _message(data: bytes, depth: int) -> Reading:
    message = email.message_from_bytes(data, policy=email.policy.default)
    if not message.keys():
        return plain.read(data)
    if message.get_content_subtype() == "encrypted" or "enveloped-data" in str(message["Content-Type"]):
        raise UnreadableFileError(say("files.mail_encrypted"))
    headers = _headers(message)
    labelled = {label: str(headers[name] or "") for name, label in _HEADERS.items()}
    head = heading_of(str(headers["Subject"] or ""), labelled)
    return head.then(*(_part(part, depth) for part in _leaves(message) if not _is_decoration(part)))


def _headers(message: Message) -> Message:
    """Parses the headers that are shown, after decoding them: older Korean mail programs write them in raw CP949."""
    raw = "".join(f"{name}: {value}\n" for name, value in message.raw_items() if name.title() in ("Subject", *_HEADERS))
    return email.message_from_string(decode(raw.encode("utf-8", "surrogateescape")), policy=email.policy.default)


def _part(part: Message, depth: int) -> Reading:
    name = part.get_filename() or ("message.eml" if part.get_content_maintype() == "message" else "")
    if name or part.get_content_maintype() != "text":
        return attachment(name or "unnamed", _content(part), depth)
    if part.get_content_subtype() == "calendar":
        return under("Invitation", calendar.read(text_of(part).encode()))
    text = text_of(part)
    if part.get_content_subtype() == "html":
        return mail_bodies.from_html(text)
    if str(part.get_param("format")).lower() == "flowed":
        text = mail_bodies.unflowed(text, drops_space=str(part.get_param("delsp")).lower() == "yes")
    return mail_bodies.from_text(text)


def _leaves(part: Message) -> list[Message]:
    """Returns the parts to read. Alternatives say the same, so only the richest is kept, along with any invitation."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        return [part]
    parts = [child for child in part.get_payload() if isinstance(child, Message)]
    if part.get_content_subtype() == "alternative":
        bodies = [child for child in parts if child.is_multipart() or child.get_content_subtype() in ("plain", "html")]
        invitations = [child for child in parts if child.get_content_subtype() == "calendar"]
        parts = bodies[-1:] + invitations
    return [leaf for child in parts for leaf in _leaves(child)]


def _content(part: Message) -> bytes:
    inner = part.get_payload(0) if part.is_multipart() else part.get_payload(decode=True)
    if isinstance(inner, Message):
        return inner.as_bytes()
    return inner if isinstance(inner, bytes) else b""


def _is_decoration(part: Message) -> bool:
    is_logo = part.get_content_maintype() == "image" and part["Content-ID"] and len(_content(part)) < 30_000
    return bool(is_logo) or part.get_content_subtype().endswith("-signature")
