"""Makes a page's text say what a browser shows: hidden elements go, and struck ones are marked."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from rag_core.reading.colours import BLACK, WHITE, Colour, blends_in, colour_of
from rag_core.reading.looks import Look

_TINY = re.compile(r"0*\.?0+[a-z%]*|(?:0?\.\d+|1)p[xt]")
_ZERO = re.compile(r"0*\.?0+[a-z%]*")
_SMALLER = re.compile(r"0?\.[1-8]\d*em|[1-8]\d(?:\.\d+)?%")
_BY_TAG = {"s, del, strike": {"text-decoration": "line-through"}}
_BY_TAG |= {"[hidden]:not([hidden=until-found]), dialog:not([open])": {"display": "none"}}
_BY_ATTRIBUTE = {"font[color]": ("color", "color"), "[bgcolor]": ("bgcolor", "background-color")}
_BY_ATTRIBUTE |= {"body[text]": ("text", "color"), "[background]": ("background", "background-color")}
_LINKED = "link[rel~=stylesheet]"
_CLEAR: Colour = (-255, -255, -255)
_SHIFTS = {"super": 1, "sub": -1}
_WATCHED = frozenset(
    "display visibility font-size text-decoration text-decoration-line vertical-align position top mso-hide "
    "opacity transition animation color background background-color background-image text-shadow".split()
)


def show_as_seen(page: LexborHTMLParser, style_sheets: Sequence[str] = ()) -> int:
    """Changes the page in place, and returns the number of elements whose text was hidden.

    Of two rules the more specific wins, or else the later. The page's own come after those of `style_sheets`.
    """
    styles: dict[int, dict[str, str]] = {}
    for node, style in _declared(page, style_sheets):
        styles.setdefault(node.mem_id, {}).update(style)
    hidden = _remove_what_blends_in(page, styles, has_all_styles=bool(style_sheets) or not page.css_first(_LINKED))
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


def _remove_what_blends_in(page: LexborHTMLParser, styles: dict[int, dict[str, str]], *, has_all_styles: bool) -> int:
    """Removes text that is in the colour of its ground, and returns the number of pieces.

    The page is white only if all its styles are at hand. If most of its text blends in, they were misunderstood.
    """
    if not page.root or not any(
        style.keys() & {"color", "background", "background-color"} for style in styles.values()
    ):
        return 0
    unseen: list[LexborNode] = []
    waiting: list[tuple[LexborNode, Colour | None, Colour | None]] = [
        (page.root, BLACK, WHITE) if has_all_styles else (page.root, None, None)
    ]
    while waiting:
        node, ink, ground = waiting.pop()
        style = styles.get(node.mem_id, {})
        ink, ground = _painted(style, None if node.tag == "a" else ink, ground)
        for child in node.iter(include_text=True):
            if child.tag == "-text" and child.text().strip() and (blends_in(ink, ground) or ink == _CLEAR):
                unseen.append(child)
            elif child.tag not in ("-text", "-comment", "head", "script", "style"):
                waiting.append((child, ink, ground))
    if 2 * sum(len(text.text().strip()) for text in unseen) > len(page.root.text(strip=True)):
        return 0
    for text in unseen:
        text.decompose()
    return len(unseen)


def _painted(style: dict[str, str], ink: Colour | None, ground: Colour | None) -> tuple[Colour | None, Colour | None]:
    """Returns the colours within an element. One that is moved from its place may stand on anything."""
    if style.get("color", "inherit") != "inherit":
        ink = _CLEAR if style["color"] == "transparent" and "background" not in style else colour_of(style["color"])
    fill = style.get("background-color") or style.get("background", "none")
    if fill not in ("none", "transparent", "inherit"):
        ground = colour_of(fill)
    elif style.get("position") in ("absolute", "fixed", "relative"):
        ground = None
    is_patterned = "(" in style.get("background-image", "") or "url(" in style.get("background", "")
    return ink, None if is_patterned or "text-shadow" in style else ground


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
    is_tiny = _TINY.fullmatch(style.get("font-size", "")) and next(node.iter(), None) is None
    is_off = style.get("display") == "none" or style.get("visibility") in ("hidden", "collapse")
    fades_in = "transition" in style or "animation" in style
    is_clear = _ZERO.fullmatch(style.get("opacity", "")) and not fades_in
    return bool(is_off or is_tiny or is_clear or style.get("mso-hide") == "all")


def _declared(page: LexborHTMLParser, linked: Sequence[str]) -> Iterator[tuple[LexborNode, dict[str, str]]]:
    sheets = [*linked, *(sheet.text() for sheet in page.css("style:not([media=print])"))]
    for selector, (attribute, name) in _BY_ATTRIBUTE.items():
        yield from ((node, {name: (node.attributes[attribute] or "").lower()}) for node in page.css(selector))
    rules = sorted((rule for sheet in sheets for rule in _rules(sheet)), key=lambda rule: _specificity(rule[0]))
    for selector, style in [*_BY_TAG.items(), *rules]:
        with suppress(SelectolaxError):  # a browser too ignores a selector that it does not know
            yield from ((node, style) for node in page.css(selector))
    yield from ((node, _style(node.attributes["style"] or "")) for node in page.css("[style]"))


@lru_cache(maxsize=8)  # a book's chapters share their style sheets
def _rules(sheet: str) -> list[tuple[str, dict[str, str]]]:
    """Returns a style sheet's selectors with their styles.

    Rules within `@media` are for other screens, and are skipped.
    """
    rules = (rule for rule in tinycss2.parse_stylesheet(sheet) if rule.type == "qualified-rule")
    styled = [(tinycss2.serialize(rule.prelude), style) for rule in rules if (style := _style(rule.content))]
    return [(selector, style) for several, style in styled for selector in re.split(r",(?![^()]*\))", several)]


def _specificity(selector: str) -> tuple[int, int, int]:
    return selector.count("#"), len(re.findall(r"[.\[:]", selector)), len(re.findall(r"(?:^|[\s>+~])\w", selector))


def _style(declarations: Any) -> dict[str, str]:
    return {
        declaration.lower_name: tinycss2.serialize(declaration.value).strip().lower()
        for declaration in tinycss2.parse_blocks_contents(declarations)
        if declaration.type == "declaration" and declaration.lower_name in _WATCHED
    }
