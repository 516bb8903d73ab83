"""Rewrites a part of a Word file so that its plain runs say what a person sees. mammoth would lose the rest."""

from lxml import etree

from rag_core.reading.containers import Element, attribute, name_of
from rag_core.reading.equations import from_office
from rag_core.reading.looks import OFFICE_SHIFTS, Look, box_in_font, struck

_WRAPPERS = ("fldSimple", "dir", "bdo", "moveTo")


class Runs:
    def __init__(self, styles: Element | None) -> None:
        self._styles = {attribute(element, "styleId"): element for element in ([] if styles is None else styles)}
        self.hidden = 0

    def rewrite(self, part: Element) -> None:
        word = part.tag.rpartition("}")[0] + "}"
        etree.strip_elements(part, "{*}moveFrom", "{*}Choice", with_tail=False)
        etree.strip_tags(part, *(word + name for name in _WRAPPERS))
        for element in part.iter(f"{word}ptab", f"{word}cr"):
            element.tag = f"{word}tab"
        for element in list(part.iter("{*}oMathPara", "{*}oMath")):
            text = from_office(element)
            as_text(element, struck(text) if element.find(f".//{word}strike") is not None else text, word, in_run=True)
        for element in list(part.iter(f"{word}ruby", f"{word}sym", f"{word}ddList")):
            _spell_out(element, word)
        for row in part.iter(f"{word}tr"):
            for _ in range(min(int(attribute(row.find("{*}trPr/{*}gridBefore"), "val", "0")), 63)):
                row.insert(0, row.makeelement(f"{word}tc"))
        for paragraph in part.iter(f"{word}p"):
            self._apply_looks(paragraph, word)

    def _apply_looks(self, paragraph: Element, word: str) -> None:
        was_hidden = False
        for run in [run for run in paragraph.iter(f"{word}r") if next(run.iterancestors(f"{word}p")) is paragraph]:
            look = self._look(run, paragraph)
            if texts := run.findall(f"{word}t"):
                self.hidden += look.is_hidden and not was_hidden
                was_hidden = look.is_hidden
            for text in texts:
                text.text = look.of(text.text or "")
            for done in [*run.findall("{*}rPr/{*}strike"), *run.findall("{*}rPr/{*}vertAlign")]:
                done.set(f"{word}val", "false")
            if look.is_hidden:
                etree.strip_elements(run, "{*}footnoteReference", "{*}drawing", "{*}pict", "{*}AlternateContent")

    def _look(self, run: Element, paragraph: Element) -> Look:
        """A run's own setting wins over its style's, and that over its paragraph's style's."""
        holders = [run, *self._chain(run.find("{*}rPr/{*}rStyle")), *self._chain(paragraph.find("{*}pPr/{*}pStyle"))]
        given = {
            name_of(setting): attribute(setting, "val", "1")
            for holder in reversed(holders)
            for setting in holder.iterfind("{*}rPr/*")
        }
        on = {name for name, value in given.items() if value in ("1", "true", "on")}
        return Look(bool(on & {"strike", "dstrike"}), "vanish" in on, OFFICE_SHIFTS.get(given.get("vertAlign", ""), 0))

    def _chain(self, named: Element | None) -> list[Element]:
        chain: list[Element] = []
        while named is not None and (style := self._styles.get(attribute(named, "val"))) is not None:
            if style in chain:
                break
            chain.append(style)
            named = style.find("{*}basedOn")
        return chain


def as_text(element: Element, text: str, word: str, *, in_run: bool = False) -> None:
    element.clear()
    element.tag = word + ("r" if in_run else "t")
    (etree.SubElement(element, f"{word}t") if in_run else element).text = text


def _spell_out(element: Element, word: str) -> None:
    if name_of(element) == "ruby":
        base, above = (
            "".join(text.text or "" for text in element.iterfind(f"{{*}}{name}//{{*}}t")) for name in ("rubyBase", "rt")
        )
        as_text(element, f"{base}({above})", word)
    elif name_of(element) == "sym":
        if box := box_in_font(attribute(element, "font"), int(attribute(element, "char", "0"), 16)):
            as_text(element, box, word)
    else:  # a list to choose from, which has no run for its choice
        chosen = int(attribute(element.find("{*}result"), "val") or attribute(element.find("{*}default"), "val", "0"))
        for run in element.iterancestors(f"{word}r"):
            for entry in element.findall("{*}listEntry")[chosen : chosen + 1]:
                etree.SubElement(run, f"{word}t").text = attribute(entry, "val")
            break
