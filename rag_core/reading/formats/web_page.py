"""Saved web pages, without their menus."""

from selectolax.lexbor import LexborHTMLParser

from rag_core.reading.blocks import Block, Reading
from rag_core.reading.decoding import decode
from rag_core.reading.html_blocks import blocks_of

_FURNITURE = (
    "nav, [role=navigation], [role=search], [role=banner], [hidden]:not([hidden=until-found]), noscript, "
    "svg, select, button"
)


def read(data: bytes) -> Reading:
    return Reading(page_blocks(decode(data)))


def page_blocks(html: str, *, with_title: bool = True) -> list[Block]:
    page = LexborHTMLParser(html)
    for node in reversed(page.css(_FURNITURE)):
        if node.tag != "button" or not any(node.parent and node.parent.tag == f"h{n}" for n in range(1, 7)):
            node.decompose()
    for menu in reversed(page.css("header ul, footer ul, aside ul")):
        if menu.text(strip=True) == "".join(link.text(strip=True) for link in menu.css("a")):
            menu.decompose()
    title, blocks = page.css_first("head > title"), blocks_of(page.html or "")
    has_own = any(block.kind == "heading" and block.depth == 1 for block in blocks)
    return [Block(title.text(), "heading", 0), *blocks] if title and with_title and not has_own else blocks
