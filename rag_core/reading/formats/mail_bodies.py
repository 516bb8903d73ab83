"""Reads a message's body: first its own words and then, under a heading, what it quotes from earlier messages."""

import re
from dataclasses import replace
from itertools import groupby

from selectolax.lexbor import LexborHTMLParser

from rag_core.reading.blocks import EARLIER, Block, Reading
from rag_core.reading.formats import plain
from rag_core.reading.formats.web_page import read_page
from rag_core.reading.looks import settings_in
from rag_core.text.normalising import one_line

_QUOTED = re.compile(r"^(?:> ?)+")
_ATTRIBUTION = re.compile(r"(?:wrote|작성|씀)\s?:\s*$")
_ORIGINAL = r"-{2,20} ?(?:Original Message|원본 메시지) ?-{2,20}"
_FROM, _SENT = r"(?:From|보낸 ?사람) ?: ", r"(?:Sent|Date|보낸 날짜|날짜) ?: "
_ALL_BELOW_IS_EARLIER = re.compile(rf"^(?:{_ORIGINAL}|{_FROM}.*\n{_SENT})", re.M | re.I)
_EARLIER_HEADERS = re.compile(rf"{_ORIGINAL}|{_FROM}.{{1,200}} {_SENT}", re.I)
_QUOTES = "blockquote[type=cite], blockquote.gmail_quote, .gmail_attr, .moz-cite-prefix, .yahoo_quoted"
_OUTLOOK_RULE = re.compile(r"<div[^<>]*\bid=\W?(?:divRplyFwdMsg|appendonsend)", re.I)


def from_text(text: str) -> Reading:
    text = text.replace("\r\n", "\n")
    cut = divider.start() if (divider := _ALL_BELOW_IS_EARLIER.search(text)) else len(text)
    own: list[str] = []
    earlier: list[str] = []
    for is_quoted, lines in groupby(text[:cut].split("\n"), key=lambda line: line.startswith(">")):
        run = "\n".join(_QUOTED.sub("", line) for line in lines).rstrip()
        if is_quoted and own and _ATTRIBUTION.search(own[-1][-20:]):
            own[-1], _, attribution = own[-1].rpartition("\n")
            earlier.append(attribution)
        if is_quoted:
            earlier.append(run)
        else:
            own.append(run)
    earlier.append(text[cut:])
    return _apart(plain.from_text("\n\n".join(own)), plain.from_text("\n\n".join(earlier)))


def from_html(html: str) -> Reading:
    cut = divider.start() if (divider := _OUTLOOK_RULE.search(html)) else len(html)
    page = LexborHTMLParser(html[:cut])
    styles = "".join(sheet.html or "" for sheet in page.css("style"))
    earlier = ""
    while quote := page.css_first(_QUOTES):
        earlier += quote.html or ""
        quote.decompose()
    earlier_page = LexborHTMLParser(styles + earlier + html[cut:])
    own, quoted = read_page(page, with_title=False), read_page(earlier_page, with_title=False)
    # Desktop Outlook marks the earlier message with nothing but its headers.
    texts = [one_line(settings_in(block.text)[0]) for block in own.blocks]
    start = next((n for n in range(len(texts)) if _EARLIER_HEADERS.match(" ".join(texts[n : n + 2]))), len(texts))
    return _apart(replace(own, blocks=own.blocks[:start]), Reading(own.blocks[start:]).then(quoted))


def unflowed(text: str, *, drops_space: bool) -> str:
    """Joins flowed lines. By RFC 3676, a line that ends in a space goes on in the next, if that is quoted as deeply."""
    lines: list[list[str]] = []
    goes_on = False
    for line in text.splitlines():
        body = line.lstrip(">")
        quote_marks = line[: len(line) - len(body)]
        body = body.removeprefix(" ")
        if not (goes_on and lines[-1][0] == quote_marks):
            looks_quoted = body.startswith(">") and not quote_marks
            lines.append([quote_marks, " " if looks_quoted else ""])
        goes_on = body.endswith(" ") and body != "-- "
        lines[-1].append(body[:-1] if goes_on and drops_space else body)
    return "\n".join(map("".join, lines))


def _apart(own: Reading, earlier: Reading) -> Reading:
    """Puts the quoted text under a heading, unless the message only passes another on and has no words of its own."""
    quoted = [
        replace(block, kind="label" if block.kind == "heading" else block.kind, callout=EARLIER)
        for block in earlier.blocks
    ]
    if not any(block.text.strip() for block in own.blocks) or not quoted:
        return own.then(earlier)
    return own.then(replace(earlier, blocks=[Block("Quoted from an earlier message", "heading", 0), *quoted]))
