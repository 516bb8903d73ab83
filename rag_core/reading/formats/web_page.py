"""Saved web pages, without their menus."""

from collections.abc import Sequence

from selectolax.lexbor import LexborHTMLParser

from rag_core.reading.blocks import Block, Reading
from rag_core.reading.decoding import decode
from rag_core.reading.html_blocks import blocks_of
from rag_core.reading.html_looks import show_as_seen
from rag_core.schemas import ReadingReport

_FURNITURE = "nav, [role=navigation], [role=search], [role=banner], noscript, svg, select, button"
_CLAIMS = {"author": "meta[name=author]", "date": "meta[property='article:published_time'], meta[name=date]"}


def read(data: bytes) -> Reading:
    return read_page(LexborHTMLParser(decode(data)))


def read_page(page: LexborHTMLParser, style_sheets: Sequence[str] = (), *, with_title: bool = True) -> Reading:
    for menu in page.css("select"):
        if chosen := menu.css("option[selected]"):
            menu.insert_before(f" {', '.join(option.text() for option in chosen)} ")
    for node in reversed(page.css(_FURNITURE)):
        if node.tag != "button" or not any(node.parent and node.parent.tag == f"h{n}" for n in range(1, 7)):
            node.decompose()
    for menu in reversed(page.css("header ul, footer ul, aside ul")):
        if menu.text(strip=True) == "".join(link.text(strip=True) for link in menu.css("a")):
            menu.decompose()
    report = ReadingReport(hidden=show_as_seen(page, style_sheets))
    title = page.css_first("head > title")
    named = {name: page.css_first(selector) for name, selector in _CLAIMS.items()}
    claims = {name: node.attributes.get("content") or "" for name, node in named.items() if node}
    blocks = blocks_of(page.html or "")
    has_top_heading = any(block.kind == "heading" and block.depth == 1 for block in blocks)
    heading = [Block(title.text(), "heading", 0)] if title and with_title and not has_top_heading else []
    return Reading([*heading, *blocks], report=report, claims=claims)
