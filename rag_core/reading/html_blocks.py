"""Turns HTML into blocks. Most formats are rendered to HTML first, so they share one set of rules."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile, zip_longest

from selectolax.lexbor import LexborHTMLParser, LexborNode

from rag_core.reading.blocks import Block, prose, table_row
from rag_core.reading.equations import from_mathml
from rag_core.reading.looks import box, lowered, raised, type_size

_HEADING = re.compile(r"h[1-6]")
_UNSEEN = frozenset({"script", "style", "template", "head", "rp", "-comment"})
_BLOCK_TAGS = frozenset(
    "p div section article aside main header footer nav blockquote figure figcaption details summary dl dt dd hr "
    "center caption ul ol li table thead tbody tfoot tr td th pre h1 h2 h3 h4 h5 h6".split()
)
_ANY_BLOCK = ", ".join(_BLOCK_TAGS)
_LEFT_OPEN = frozenset("div center blockquote section span font b i u a em strong small big tt nobr".split())
_DEEPEST = 60
_WIDEST_SPAN = 100
_LONGEST_CELL = 400


def blocks_of(html: str) -> list[Block]:
    body = LexborHTMLParser(html).body
    if not body:
        return []
    _flatten(body)
    return list(_children(body, 0))


def _flatten(body: LexborNode) -> None:
    """Undoes the nesting that unclosed tags give an old page, beyond a depth that no one would write on purpose."""
    waiting = [(body, 0)]
    too_deep = []
    while waiting:
        node, depth = waiting.pop()
        children = list(node.iter())
        waiting += [(child, depth + 1) for child in children]
        if depth > _DEEPEST and children and node.tag in _LEFT_OPEN:
            too_deep.append(node)
    line = LexborHTMLParser("<hr>").css_first("hr")
    for node in too_deep:
        if line and node.tag in _BLOCK_TAGS:
            node.insert_before(line)
        node.unwrap()


def _children(parent: LexborNode, depth: int) -> Iterator[Block]:
    run: list[str] = []
    for node in parent.iter(include_text=True):
        if node.tag in _BLOCK_TAGS or _wraps_blocks(node):
            yield from _paragraph(run, depth)
            yield from _element(node, depth)
            run = []
        else:
            run.append(_inline(node))
    yield from _paragraph(run, depth)


def _wraps_blocks(node: LexborNode) -> bool:
    """Tells whether an element holds blocks, as a `form`, a `font` or a site's own element may."""
    return node.tag != "-text" and node.tag not in _UNSEEN and node.css_first(_ANY_BLOCK) is not None


def _is_for_layout(table: LexborNode) -> bool:
    """Tells whether a table only sets out the page, as in old pages and e-mails.

    A table of data has rows of several short cells.
    """
    rows = [[cell for cell in row.iter() if cell.tag in ("td", "th")] for row in _rows(table)]
    if table.attributes.get("role") == "presentation" or table.css_first("td h1, td h2"):
        return len(rows) < 3 or not table.css_first("th")
    if table.css_first("td table") and not (len(rows) > 2 and table.css_first("th")):
        is_long = any(len(cell.text(strip=True)) > _LONGEST_CELL for row in rows for cell in row)
        return len(rows) < 2 or min(map(len, rows)) < 2 or is_long
    return sum(map(len, rows)) == 1


def _rows(table: LexborNode) -> list[LexborNode]:
    return [row for section in table.iter() for row in section.iter() if row.tag == "tr"]


def _paragraph(run: list[str], depth: int) -> Iterator[Block]:
    if text := "".join(run).strip():
        yield Block(text, depth=depth) if depth else prose(text)


def _element(node: LexborNode, depth: int) -> Iterator[Block]:
    if _HEADING.fullmatch(node.tag or ""):
        yield Block(_inline(node), "heading", int(str(node.tag)[1]))
    elif node.tag == "pre":
        language = re.search(r'class="language-([\w+#-]+)', node.html or "")
        yield Block(node.text(), "code", depth, language=language[1] if language else "")
    elif node.tag in ("ul", "ol"):
        yield from _list(node, depth + 1)
    elif node.tag == "table" and not _is_for_layout(node):
        yield from _table(node)
    elif node.tag == "p" and _is_all_bold(node):
        yield from (replace(block, type_size=type_size(0, True)) for block in _children(node, depth))
    else:
        yield from _children(node, depth)


def _is_all_bold(paragraph: LexborNode) -> bool:
    bold = paragraph.css_first("b, strong")
    return bold is not None and bold.text(strip=True) == paragraph.text(strip=True)


def _inline(node: LexborNode) -> str:
    if node.tag == "-text":
        return node.text()
    if node.tag in _UNSEEN:
        return ""
    if node.tag == "code":
        return f"`{node.text()}`"
    if node.tag == "math":
        return _equation(node)
    if node.tag == "table":
        return f" {_within_a_cell(node)} "
    if node.tag in ("input", "img"):
        return _in_words(node)
    text = "".join(map(_inline, node.iter(include_text=True)))
    if node.tag == "sup":
        return raised(text)
    if node.tag == "sub":
        return lowered(text)
    if node.tag == "rt":
        return f"({text})"
    return f" {text} " if node.tag == "br" or node.tag in _BLOCK_TAGS else text


def _equation(node: LexborNode) -> str:
    parts = [_equation(child) for child in node.iter()]
    return from_mathml(node.tag or "", parts or [node.text(strip=True)])


def _in_words(node: LexborNode) -> str:
    """Returns a form field's value, or a picture's alt text.

    A picture has words only where it is all that a table's cell holds, as a tick or a cross is.
    """
    attributes = node.attributes
    if node.tag == "img":
        is_cell = node.parent and node.parent.tag in ("td", "th") and not node.parent.text(strip=True)
        return (attributes.get("alt") or "") if is_cell else ""
    kind = (attributes.get("type") or "text").lower()
    if kind in ("checkbox", "radio"):
        return f" {box('checked' in attributes)} "
    return f" {attributes.get('value') or ''} " if kind in ("text", "number", "date", "email", "tel") else ""


def _within_a_cell(table: LexborNode) -> str:
    rows = [[_inline(cell).strip() for cell in row.iter()] for row in _rows(table)]
    return "; ".join((": " if len(cells) == 2 else ", ").join(filter(None, cells)) for cells in rows)


def _list(node: LexborNode, depth: int) -> Iterator[Block]:
    number = _number(node, "start", 1)
    for item in node.iter():
        if item.tag != "li":
            yield from _element(item, depth)
            continue
        number = _number(item, "value", number)
        marker = f"{number}." if node.tag == "ol" else "-"
        number += 1
        blocks = list(_children(item, depth))
        if blocks and blocks[0].kind == "paragraph":
            blocks[0] = replace(blocks[0], text=f"{marker} {blocks[0].text}", kind="item")
        elif blocks and blocks[0].kind == "heading" and node.tag == "ol":
            blocks[0] = replace(blocks[0], text=f"{marker} {blocks[0].text}")
        yield from blocks


def _table(table: LexborNode) -> Iterator[Block]:
    """Yields a table's rows. A cell merged over several rows is repeated in each, so that a quoted row stands alone."""
    yield from (Block(_inline(node)) for node in table.iter() if node.tag == "caption")
    rows = _rows(table)
    header_height = 1
    if rows and not rows[0].css_first("td"):
        header_height += len(list(takewhile(lambda row: not row.css_first("td"), rows[1:-1])))
    header_rows: list[list[str]] = []
    from_above: dict[tuple[int, int], str] = {}
    for y, row in enumerate(rows):
        cells: list[str] = []
        # The final None collects the cells that reach down from above at the end of the row.
        for cell in [*(element for element in row.iter() if element.tag in ("td", "th")), None]:
            while (y, len(cells)) in from_above:
                cells.append(from_above.pop((y, len(cells))))
            if cell is not None:
                text = _inline(cell)
                width = min(_number(cell, "colspan", 1), _WIDEST_SPAN)
                filler = text if y < header_height - 1 else ""
                spread = [text] + [filler] * (width - 1)
                for below in range(y + 1, min(y + _number(cell, "rowspan", 1), len(rows))):
                    from_above.update({(below, x): text for x, text in enumerate(spread, len(cells))})
                cells += spread
        if y < header_height:  # a name over several columns is part of each column's name
            header_rows.append(cells)
            cells = [" ".join(dict.fromkeys(column)) for column in zip_longest(*header_rows, fillvalue="")]
        if y >= header_height - 1:
            yield table_row(cells, header=y < header_height < len(rows))


def _number(node: LexborNode, attribute: str, default: int) -> int:
    value = node.attributes.get(attribute) or ""
    return int(value) if value.isdecimal() else default
