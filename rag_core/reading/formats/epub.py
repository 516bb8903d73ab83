"""EPUB books: the pages of the spine, in order."""

import re
from dataclasses import replace
from functools import cache
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

from rag_core.errors import UnreadableFileError
from rag_core.messages import say
from rag_core.reading.blocks import Block, Reading
from rag_core.reading.containers import archive_of, attribute, path_from, xml_of
from rag_core.reading.decoding import decode
from rag_core.reading.formats.web_page import read_page
from rag_core.schemas import Notice

_ENCRYPTION_LIST = "META-INF/encryption.xml"
_EMPTY_ELEMENT = re.compile(r"<(title|script|style|a|span|div|p)\b([^<>]*)/>")


def read(data: bytes) -> Reading:
    with archive_of(data) as archive:
        path = attribute(xml_of(archive.read("META-INF/container.xml")).find(".//{*}rootfile"), "full-path")
        package = xml_of(archive.read(path))
        names = set(archive.namelist())
        items = {attribute(item, "id"): unquote(attribute(item, "href")) for item in package.iter("{*}item")}
        spine = (items.get(attribute(entry, "idref"), "") for entry in package.iter("{*}itemref"))
        chapters = [path_from(path, href) for href in spine]
        locked = unquote(decode(archive.read(_ENCRYPTION_LIST))) if _ENCRYPTION_LIST in names else ""
        if any(chapter in locked for chapter in chapters):
            raise UnreadableFileError(say("files.copy_protected"))
        pages: list[Reading] = []
        style_sheet = cache(lambda name: decode(archive.read(name)))
        for chapter in (chapter for chapter in chapters if chapter in names):
            # To an HTML parser, XHTML's <title/> never closes.
            html = _EMPTY_ELEMENT.sub(r"<\1\2></\1>", decode(archive.read(chapter)))
            page = LexborHTMLParser(html)
            links = page.css("link[rel~=stylesheet]:not([rel~=alternate], [media=print])")
            linked = (path_from(chapter, unquote(link.attributes.get("href") or "")) for link in links)
            sheets = [style_sheet(sheet) for sheet in linked if sheet in names and sheet not in locked]
            pages.append(read_page(page, sheets, with_title=False))
    notices: list[Notice] = []
    if missing := [chapter for chapter in chapters if chapter not in names]:
        notices.append(Notice(code="part_unread", message=say("files.book_incomplete", names=", ".join(missing))))
    book = Reading([Block(package.findtext(".//{*}title") or "", "heading", 0)], notices=notices).then(*pages)
    return replace(book, claims={"author": package.findtext(".//{*}creator") or ""})
