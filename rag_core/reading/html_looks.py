"""Makes a page's text say what a browser shows: hidden elements go, and struck ones are marked."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from rag_core.reading.looks import Look

_ZERO = re.compile(r"0*\.?0+[a-z%]*")
_SMALLER = re.compile(r"0?\.[1-8]\d*em|[1-8]\d(?:\.\d+)?%")
_BY_TAG = {"s, del, strike": {"text-decoration": "line-through"}}
_BY_TAG |= {"[hidden]:not([hidden=until-found]), dialog:not([open])": {"display": "none"}}
_SHIFTS = {"super": 1, "sub": -1}
_WATCHED = frozenset(
    "display visibility font-size text-decoration text-decoration-line vertical-align position top mso-hide".split()
)


def show_as_seen(page: LexborHTMLParser, style_sheets: Sequence[str] = ()) -> int:
    """Changes the page in place, and returns the number of elements whose text was hidden.

    Of two style rules the later wins, and the page's own rules come after those of `style_sheets`.
    """
    styles: dict[int, dict[str, str]] = {}
    for node, style in _declared(page, style_sheets):
        styles.setdefault(node.mem_id, {}).update(style)
    hidden = 0
    waiting = [(page.body, Look())] if page.body and styles else []
    while waiting:
        parent, look = waiting.pop()
        for node in list(parent.iter(include_text=True)):
            style = styles.get(node.mem_id, {})
            if node.tag == "-text" and look != Look():
                node.replace_with(look.of(node.text()))
            elif _is_hidden(node, style):
                hidden += bool(node.text(strip=True))
                node.decompose()
            elif node.tag not in ("-text", "-comment"):
                is_struck = any("line-through" in value for value in style.values())
                shift = _shift(style) if node.tag == "span" else 0
                waiting.append((node, Look(look.is_struck or is_struck, shift=shift or look.shift)))
    return hidden


def _shift(style: dict[str, str]) -> int:
    """Returns 1 for raised text, -1 for lowered text, and otherwise 0.

    Some programs raise a footnote's mark by moving smaller letters up, so that counts too.
    """
    is_moved = style.get("position") == "relative" and _SMALLER.fullmatch(style.get("font-size", ""))
    if is_moved and not _ZERO.fullmatch(top := style.get("top", "0")):
        return 1 if top.startswith("-") else -1
    return _SHIFTS.get(style.get("vertical-align", ""), 0)


def _is_hidden(node: LexborNode, style: dict[str, str]) -> bool:
    """Tells whether an element's style hides it for good.

    A tab or a book's note is only hidden until a click, so it is kept. A font size of zero hides only an element with
    no children, since mail sets it around boxes that set their own size.
    """
    if not style or node.attributes.get("role") == "tabpanel" or "note" in (node.attributes.get("epub:type") or ""):
        return False
    is_tiny = _ZERO.fullmatch(style.get("font-size", "")) and next(node.iter(), None) is None
    is_off = style.get("display") == "none" or style.get("visibility") in ("hidden", "collapse")
    return bool(is_off or is_tiny or style.get("mso-hide") == "all")


def _declared(page: LexborHTMLParser, linked: Sequence[str]) -> Iterator[tuple[LexborNode, dict[str, str]]]:
    sheets = [*linked, *(sheet.text() for sheet in page.css("style:not([media=print])"))]
    for selector, style in [*_BY_TAG.items(), *(rule for sheet in sheets for rule in _rules(sheet))]:
        with suppress(SelectolaxError):  # a browser too ignores a selector that it does not know
            yield from ((node, style) for node in page.css(selector))
    yield from ((node, _style(node.attributes["style"] or "")) for node in page.css("[style]"))


@lru_cache(maxsize=8)  # a book's chapters share their style sheets
def _rules(sheet: str) -> list[tuple[str, dict[str, str]]]:
    """Returns a style sheet's selectors with their styles.

    Rules within `@media` are for other screens, and are skipped.
    """
    rules = (rule for rule in tinycss2.parse_stylesheet(sheet) if rule.type == "qualified-rule")
    return [(tinycss2.serialize(rule.prelude), style) for rule in rules if (style := _style(rule.content))]


def _style(declarations: Any) -> dict[str, str]:
    return {
        declaration.lower_name: tinycss2.serialize(declaration.value).strip().lower()
        for declaration in tinycss2.parse_blocks_contents(declarations)
        if declaration.type == "declaration" and declaration.lower_name in _WATCHED
    }
