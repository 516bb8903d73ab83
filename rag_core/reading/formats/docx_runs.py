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
        namespace = part.tag.rpartition("}")[0] + "}"
        etree.strip_elements(part, "{*}moveFrom", "{*}Choice", with_tail=False)
        etree.strip_tags(part, *(namespace + name for name in _WRAPPERS))
        for element in part.iter(f"{namespace}ptab", f"{namespace}cr"):
            element.tag = f"{namespace}tab"
        for element in list(part.iter("{*}oMathPara", "{*}oMath")):
            text = from_office(element)
            if element.find(f".//{namespace}strike") is not None:
                text = struck(text)
            as_text(element, text, namespace, in_run=True)
        for element in list(part.iter(f"{namespace}ruby", f"{namespace}sym", f"{namespace}ddList")):
            _spell_out(element, namespace)
        for row in part.iter(f"{namespace}tr"):
            for _ in range(min(int(attribute(row.find("{*}trPr/{*}gridBefore"), "val", "0")), 63)):
                row.insert(0, row.makeelement(f"{namespace}tc"))
        for paragraph in part.iter(f"{namespace}p"):
            self._apply_looks(paragraph, namespace)

    def _apply_looks(self, paragraph: Element, namespace: str) -> None:
        was_hidden = False
        # A text box holds paragraphs of its own, whose runs are left for their turn.
        runs = [run for run in paragraph.iter(f"{namespace}r") if next(run.iterancestors(f"{namespace}p")) is paragraph]
        for run in runs:
            look = self._look(run, paragraph)
            if texts := run.findall(f"{namespace}t"):
                if look.is_hidden and not was_hidden:
                    self.hidden += 1
                was_hidden = look.is_hidden
            for text in texts:
                text.text = look.of(text.text or "")
            for applied in [*run.findall("{*}rPr/{*}strike"), *run.findall("{*}rPr/{*}vertAlign")]:
                applied.set(f"{namespace}val", "false")
            if look.is_hidden:
                etree.strip_elements(run, "{*}footnoteReference", "{*}drawing", "{*}pict", "{*}AlternateContent")

    def _look(self, run: Element, paragraph: Element) -> Look:
        """A run's own setting wins over that of its style, which wins over that of its paragraph's style."""
        holders = [run, *self._chain(run.find("{*}rPr/{*}rStyle")), *self._chain(paragraph.find("{*}pPr/{*}pStyle"))]
        settings = {
            name_of(setting): attribute(setting, "val", "1")
            for holder in reversed(holders)
            for setting in holder.iterfind("{*}rPr/*")
        }
        switched_on = {name for name, value in settings.items() if value in ("1", "true", "on")}
        return Look(
            is_struck=bool(switched_on & {"strike", "dstrike"}),
            is_hidden="vanish" in switched_on,
            shift=OFFICE_SHIFTS.get(settings.get("vertAlign", ""), 0),
        )

    def _chain(self, reference: Element | None) -> list[Element]:
        """Returns the style that is referred to, followed by the styles that it is based on."""
        chain: list[Element] = []
        while reference is not None and (style := self._styles.get(attribute(reference, "val"))) is not None:
            if style in chain:
                break
            chain.append(style)
            reference = style.find("{*}basedOn")
        return chain


def as_text(element: Element, text: str, namespace: str, *, in_run: bool = False) -> None:
    """Turns the element into a text element or, with `in_run`, into a run that holds one."""
    element.clear()
    if in_run:
        element.tag = f"{namespace}r"
        etree.SubElement(element, f"{namespace}t").text = text
    else:
        element.tag = f"{namespace}t"
        element.text = text


def _spell_out(element: Element, namespace: str) -> None:
    """Writes a ruby annotation, a tick box in a symbol font, or the choice of a drop-down list as plain text."""
    if name_of(element) == "ruby":
        base, above = (
            "".join(text.text or "" for text in element.iterfind(f"{{*}}{name}//{{*}}t")) for name in ("rubyBase", "rt")
        )
        as_text(element, f"{base}({above})", namespace)
    elif name_of(element) == "sym":
        if box := box_in_font(attribute(element, "font"), int(attribute(element, "char", "0"), 16)):
            as_text(element, box, namespace)
    else:  # A drop-down list has no run for its choice.
        chosen = int(attribute(element.find("{*}result"), "val") or attribute(element.find("{*}default"), "val", "0"))
        if (run := next(element.iterancestors(f"{namespace}r"), None)) is not None:
            for entry in element.findall("{*}listEntry")[chosen : chosen + 1]:
                etree.SubElement(run, f"{namespace}t").text = attribute(entry, "val")
