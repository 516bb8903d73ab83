"""A web page saved as one file (MHTML), which is also what many wikis give as an export to Word."""

import email
import email.policy
from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser

from rag_core.reading.blocks import Reading
from rag_core.reading.formats import mail
from rag_core.reading.formats.web_page import read_page


def read(data: bytes, depth: int) -> Reading:
    parts = list(email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default).walk())
    pages = [part for part in parts if part.get_content_type() == "text/html"]
    if not pages:
        return mail.read(data, depth)
    page, *frames = (LexborHTMLParser(mail.text_of(part)) for part in pages)
    for_print = {link.attributes.get("href") for link in page.css("link[media=print]")}
    sheets = (part for part in parts if part.get_content_type() == "text/css")
    style_sheets = [mail.text_of(sheet) for sheet in sheets if sheet["Content-Location"] not in for_print]
    reading = read_page(page, style_sheets)
    whole = reading.then(*(read_page(frame, style_sheets, with_title=False) for frame in frames))
    return replace(whole, claims=reading.claims)
