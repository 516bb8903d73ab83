"""Outlook's .msg files."""

from oxmsg import Message

from rag_core.errors import UnreadableFileError
from rag_core.messages import say
from rag_core.reading.blocks import Reading
from rag_core.reading.formats import mail_bodies
from rag_core.reading.formats.mail import attachment, heading_of
from rag_core.schemas import Notice


def read(data: bytes, depth: int) -> Reading:
    message = Message.load(data)
    if message.message_class.upper() == "IPM.NOTE.SMIME":
        raise UnreadableFileError(say("files.mail_encrypted"))
    to = ", ".join(recipient.name or recipient.email_address for recipient in message.recipients)
    head = heading_of(message.subject, {"From": message.sender or "", "To": to, "Sent": str(message.sent_date or "")})
    body = mail_bodies.from_html(message.html_body) if message.html_body else mail_bodies.from_text(message.body or "")
    files = (
        attachment(attached.file_name or "unnamed", attached.file_bytes or b"", depth)
        if attached.attached_by_value
        else Reading([], notices=[_not_by_value(attached.file_name or "unnamed")])
        for attached in message.attachments
    )
    return head.then(body, *files)


def _not_by_value(name: str) -> Notice:
    return Notice(
        code="part_unread", message=say("files.attachment_unread", name=name, cause=say("files.outlook_item"))
    )
