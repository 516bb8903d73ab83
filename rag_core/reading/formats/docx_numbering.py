"""Word stores no numbers for its headings, lists and clauses, only the rules that make them."""

import re
from typing import NamedTuple

from lxml import etree

from rag_core.reading.containers import Element, attribute
from rag_core.reading.list_numbers import Counters, shown

_STYLES = {
    "lowerLetter": "a",
    "upperLetter": "A",
    "lowerRoman": "i",
    "upperRoman": "I",
    "decimalZero": "01",
    "decimalEnclosedCircle": "circled",
}


class Level(NamedTuple):
    style: str
    pattern: str
    start: int
    is_legal: bool
    """Whether this level shows the numbers of the levels above it in digits, whatever their own style."""


def _value(parent: Element | None, path: str, default: str = "") -> str:
    """Returns the `val` attribute of the element at a path such as "numPr/numId", in any namespace."""
    if parent is None:
        return default
    element = parent.find("/".join(f"{{*}}{step}" for step in path.split("/")))
    return attribute(element, "val", default)


def _by(root: Element | None, name: str, key: str) -> dict[str, Element]:
    """Returns the root's children of this name, by the value of their attribute `key`."""
    return {} if root is None else {attribute(element, key): element for element in root.iterfind(f"{{*}}{name}")}


class Numbering:
    def __init__(self, numbering: Element | None, styles: Element | None) -> None:
        self._lists, self._rules = _by(numbering, "num", "numId"), _by(numbering, "abstractNum", "abstractNumId")
        self._styles = _by(styles, "style", "styleId")
        self._counters: dict[Element | None, Counters] = {}
        self._restarted: set[tuple[str, int]] = set()

    def write_out(self, body: Element) -> None:
        """Each numbered paragraph gets its number as text, and stops being a list item."""
        namespace = body.tag.rpartition("}")[0] + "}"
        for paragraph in body.iter("{*}p"):
            properties = paragraph.find("{*}pPr")
            if properties is None or properties.find("{*}rPr/{*}del") is not None:
                continue
            if (number := self._next(*self._place(properties))) is None:
                continue
            for numbering in properties.findall("{*}numPr"):
                properties.remove(numbering)
            no_list = etree.SubElement(properties, f"{namespace}numPr")
            for name in ("ilvl", "numId"):
                etree.SubElement(no_list, namespace + name).set(f"{namespace}val", "0")
            if any(run.text for run in paragraph.iter("{*}t")):
                run = etree.Element(f"{namespace}r")
                properties.addnext(run)
                etree.SubElement(run, f"{namespace}t").text = f"{number} "

    def _place(self, properties: Element) -> tuple[str, int]:
        """Returns a paragraph's list and level, which it may inherit from its style or that style's base styles."""
        list_id, level = _value(properties, "numPr/numId"), _value(properties, "numPr/ilvl")
        style = _value(properties, "pStyle")
        for _ in range(10):
            if list_id or style not in self._styles:
                break
            list_id = _value(self._styles[style], "pPr/numPr/numId")
            level = level or _value(self._styles[style], "pPr/numPr/ilvl")
            style = _value(self._styles[style], "basedOn")
        return list_id, int(level or 0)

    def _rule(self, list_id: str) -> Element | None:
        """Returns a list's abstract numbering. If that links to a style, the numbering of the style's list counts."""
        rule = self._rules.get(_value(self._lists.get(list_id), "abstractNumId"))
        linked_style = self._styles.get(_value(rule, "numStyleLink"))
        if linked_style is None:
            return rule
        linked_list = self._lists.get(_value(linked_style, "pPr/numPr/numId"))
        return self._rules.get(_value(linked_list, "abstractNumId"))

    def _level(self, list_id: str, depth: int) -> Level:
        override = _by(self._lists.get(list_id), "lvlOverride", "ilvl").get(str(depth))
        level = (_by(self._rule(list_id), "lvl", "ilvl") | _by(override, "lvl", "ilvl")).get(str(depth))
        start = _value(override, "startOverride") or _value(level, "start", "1")
        is_legal = level is not None and level.find("{*}isLgl") is not None
        return Level(
            _value(level, "numFmt", "bullet" if level is None else "decimal"),
            _value(level, "lvlText"),
            int(start),
            is_legal,
        )

    def _next(self, list_id: str, depth: int) -> str | None:
        """Counts one more item of a list and returns its number as Word shows it, or None for a bullet."""
        level = self._level(list_id, depth)
        if level.style == "bullet":
            return None
        counters = self._counters.setdefault(self._rule(list_id), Counters())
        override = _by(self._lists.get(list_id), "lvlOverride", "ilvl").get(str(depth))
        if _value(override, "startOverride") and (list_id, depth) not in self._restarted:
            self._restarted.add((list_id, depth))
            counters.values.pop(depth, None)
        counters.advance(depth, level.start)

        def number(match: re.Match[str]) -> str:
            shown_depth = int(match[1]) - 1
            shown_level = self._level(list_id, shown_depth)
            if shown_level.style == "none":
                return ""
            style = "" if level.is_legal else _STYLES.get(shown_level.style, shown_level.style)
            return shown(counters.values.setdefault(shown_depth, shown_level.start), style)

        return re.sub(r"%(\d)", number, level.pattern)
