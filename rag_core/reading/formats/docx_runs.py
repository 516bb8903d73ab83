"""Rewrites a part of a Word file so that its plain runs say what a person sees. mammoth would lose the rest."""

from lxml import etree

from rag_core.reading.colours import BLACK, SMALLEST_SEEN, Colour, blends_in, colour_of
from rag_core.reading.containers import Element, attribute, name_of
from rag_core.reading.equations import from_office
from rag_core.reading.formats.docx_styles import WordStyles
from rag_core.reading.looks import OFFICE_SHIFTS, Look, box_in_font, heading_mark, struck, type_mark, type_size

_WRAPPERS = ("fldSimple", "dir", "bdo", "moveTo")


class Runs:
    def __init__(self, styles: Element | None, paper: Colour | None) -> None:
        """`paper` is the colour of the page, or None if pictures or shapes may lie behind its text."""
        self._styles = WordStyles(styles)
        self._paper = paper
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
        sizes = []
        for run in runs:
            settings = self._styles.of_run(run, paragraph)
            look = self._look(settings, paragraph)
            if texts := run.findall(f"{namespace}t"):
                if look.is_hidden and not was_hidden:
                    self.hidden += 1
                was_hidden = look.is_hidden
            for text in texts:
                text.text = look.of(text.text or "")
                sizes.append((text.text, type_size(_points(settings), _is_on(settings, "b"))))
            for applied in [*run.findall("{*}rPr/{*}strike"), *run.findall("{*}rPr/{*}vertAlign")]:
                applied.set(f"{namespace}val", "false")
            if look.is_hidden:
                etree.strip_elements(run, "{*}footnoteReference", "{*}drawing", "{*}pict", "{*}AlternateContent")
        if (
            sizes
            and "".join(text for text, _ in sizes).strip()
            and next(paragraph.iterancestors("{*}tc"), None) is None
        ):
            level = self._styles.heading_level(paragraph)
            mark = type_mark(sizes) + ("" if level is None else heading_mark(level))
            as_text(etree.SubElement(paragraph, "run"), mark, namespace, in_run=True)

    def _look(self, settings: dict[str, Element], paragraph: Element) -> Look:
        ink = colour_of(attribute(settings.get("color"), "val"))
        if highlight := colour_of(attribute(settings.get("highlight"), "val")):
            # Word turns automatic text white on dark shading, but not on a dark highlight.
            is_unseen = blends_in(ink or BLACK, highlight)
        else:
            is_unseen = ink is not None and blends_in(ink, self._ground(settings.get("shd"), paragraph))
        return Look(
            is_struck=_is_on(settings, "strike") or _is_on(settings, "dstrike"),
            is_hidden=_is_on(settings, "vanish") or is_unseen or _points(settings) < SMALLEST_SEEN,
            shift=OFFICE_SHIFTS.get(attribute(settings.get("vertAlign"), "val"), 0),
        )

    def _ground(self, shading: Element | None, paragraph: Element) -> Colour | None:
        """Returns the colour behind a run, or None where a text box or a table's style may give it any."""
        shadings = [shading, self._styles.of_paragraph(paragraph, "shd")]
        shadings += [holder.find("*/{*}shd") for holder in paragraph.iterancestors("{*}tc", "{*}tbl")]
        for shade in (shade for shade in shadings if shade is not None):
            pattern = attribute(shade, "val", "clear")
            if pattern not in ("clear", "nil"):
                return colour_of(attribute(shade, "color")) if pattern == "solid" else None
            if colour := colour_of(attribute(shade, "fill")):
                return colour
        tables = (table.find("{*}tblPr/{*}tblStyle") for table in paragraph.iterancestors("{*}tbl"))
        is_shaded = any(style.find(".//{*}shd") is not None for table in tables for style in self._styles.chain(table))
        return None if is_shaded or next(paragraph.iterancestors("{*}txbxContent"), None) is not None else self._paper


def _is_on(settings: dict[str, Element], name: str) -> bool:
    return name in settings and attribute(settings[name], "val", "1") in ("1", "true", "on")


def _points(settings: dict[str, Element]) -> float:
    half_points = attribute(settings.get("sz"), "val")
    return int(half_points) / 2 if half_points.isdecimal() and int(half_points) else 10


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
