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
    """It shows the levels above it in digits."""


def _value(parent: Element | None, path: str, default: str = "") -> str:
    return attribute(
        None if parent is None else parent.find("/".join(f"{{*}}{step}" for step in path.split("/"))), "val", default
    )


def _by(root: Element | None, name: str, key: str) -> dict[str, Element]:
    return {} if root is None else {attribute(element, key): element for element in root.iterfind(f"{{*}}{name}")}


class Numbering:
    def __init__(self, numbering: Element | None, styles: Element | None) -> None:
        self._lists, self._rules = _by(numbering, "num", "numId"), _by(numbering, "abstractNum", "abstractNumId")
        self._styles = _by(styles, "style", "styleId")
        self._counters: dict[Element | None, Counters] = {}
        self._restarted: set[tuple[str, int]] = set()

    def write_out(self, body: Element) -> None:
        """Each numbered paragraph gets its number as text, and stops being a list item."""
        word = body.tag.rpartition("}")[0] + "}"
        for paragraph in body.iter("{*}p"):
            properties = paragraph.find("{*}pPr")
            if properties is None or properties.find("{*}rPr/{*}del") is not None:
                continue
            if (number := self._next(*self._place(properties))) is None:
                continue
            for own in properties.findall("{*}numPr"):
                properties.remove(own)
            none = etree.SubElement(properties, f"{word}numPr")
            for name in ("ilvl", "numId"):
                etree.SubElement(none, word + name).set(f"{word}val", "0")
            if any(run.text for run in paragraph.iter("{*}t")):
                properties.addnext(run := etree.Element(f"{word}r"))
                etree.SubElement(run, f"{word}t").text = f"{number} "

    def _place(self, properties: Element) -> tuple[str, int]:
        """Its list and level, which it may have from its style or from the style that that is based on."""
        name, level = _value(properties, "numPr/numId"), _value(properties, "numPr/ilvl")
        style = _value(properties, "pStyle")
        for _ in range(10):
            if name or style not in self._styles:
                break
            name, level = (
                _value(self._styles[style], "pPr/numPr/numId"),
                level or _value(self._styles[style], "pPr/numPr/ilvl"),
            )
            style = _value(self._styles[style], "basedOn")
        return name, int(level or 0)

    def _rule(self, name: str) -> Element | None:
        rule = self._rules.get(_value(self._lists.get(name), "abstractNumId"))
        linked = self._styles.get(_value(rule, "numStyleLink"))
        return (
            rule
            if linked is None
            else self._rules.get(_value(self._lists.get(_value(linked, "pPr/numPr/numId")), "abstractNumId"))
        )

    def _level(self, name: str, depth: int) -> Level:
        override = _by(self._lists.get(name), "lvlOverride", "ilvl").get(str(depth))
        level = (_by(self._rule(name), "lvl", "ilvl") | _by(override, "lvl", "ilvl")).get(str(depth))
        start = _value(override, "startOverride") or _value(level, "start", "1")
        is_legal = level is not None and level.find("{*}isLgl") is not None
        return Level(
            _value(level, "numFmt", "bullet" if level is None else "decimal"),
            _value(level, "lvlText"),
            int(start),
            is_legal,
        )

    def _next(self, name: str, depth: int) -> str | None:
        level = self._level(name, depth)
        if level.style == "bullet":
            return None
        counters = self._counters.setdefault(self._rule(name), Counters())
        override = _by(self._lists.get(name), "lvlOverride", "ilvl").get(str(depth))
        if _value(override, "startOverride") and (name, depth) not in self._restarted:
            self._restarted.add((name, depth))
            counters.values.pop(depth, None)
        counters.advance(depth, level.start)

        def number(match: re.Match[str]) -> str:
            other = self._level(name, at := int(match[1]) - 1)
            style = "" if level.is_legal else _STYLES.get(other.style, other.style)
            return "" if other.style == "none" else shown(counters.values.setdefault(at, other.start), style)

        return re.sub(r"%(\d)", number, level.pattern)
