"""Finds the text on a PowerPoint slide that is too small to see, or is in the colour of what lies behind it."""

from typing import Any

from pptx.opc.constants import RELATIONSHIP_TYPE

from rag_core.reading.colours import SMALLEST_SEEN, Colour, blends_in, colour_of
from rag_core.reading.containers import Element, attribute, name_of, xml_of

_FILLS = ("solidFill", "gradFill", "blipFill", "pattFill", "grpFill", "noFill", "bgRef")


class SlideColours:
    def __init__(self, slide: Any, root: Element) -> None:
        layout = slide.slide_layout
        master = layout.slide_master
        self.layers = [root, xml_of(layout.part.blob), xml_of(master.part.blob)]
        theme = xml_of(master.part.part_related_by(RELATIONSHIP_TYPE.THEME).blob)
        scheme = {name_of(entry): entry[0] for entry in theme.iterfind(".//{*}clrScheme/*") if len(entry)}
        self._scheme = {name: attribute(entry, "lastClr") or attribute(entry, "val") for name, entry in scheme.items()}
        maps = (layer.find(path) for layer in self.layers for path in ("*/{*}overrideClrMapping", "{*}clrMap"))
        self._names = next((mapping for mapping in maps if mapping is not None), None)

    def remove_unseen(self, shape: Element, *, is_over_others: bool) -> int:
        """Takes the unseen runs out of a shape, and returns how many paragraphs had any."""
        ground = self._ground(shape, is_over_others)
        count = 0
        for paragraph in shape.iter("{*}p"):
            unseen = [run for run in paragraph.findall("{*}r") if self._is_unseen(run.find("{*}rPr"), ground)]
            count += any((run.findtext("{*}t") or "").strip() for run in unseen)
            for run in unseen:
                paragraph.remove(run)
        return count

    def _is_unseen(self, style: Element | None, ground: Colour | None) -> bool:
        if style is None:
            return False
        if (highlight := style.find("{*}highlight")) is not None:
            ground = self._colour(highlight)
        is_clear = attribute(style.find("{*}solidFill/*/{*}alpha"), "val") == "0" or style.find("{*}noFill") is not None
        is_outlined = style.find("{*}ln/{*}solidFill") is not None
        is_faint = is_clear or blends_in(self._colour(style.find("{*}solidFill")), ground)
        return (is_faint and not is_outlined) or int(attribute(style, "sz", "1800")) < 100 * SMALLEST_SEEN

    def _ground(self, shape: Element, is_over_others: bool) -> Colour | None:
        fill = _fill_in(shape.find("{*}spPr"))
        if fill is not None and name_of(fill) != "noFill":
            return self._colour(fill)
        inherits_a_fill = fill is None and attribute(shape.find("{*}style/{*}fillRef"), "idx", "0") != "0"
        if is_over_others or inherits_a_fill or name_of(shape) != "sp":
            return None
        for layer in self.layers:
            if (background := layer.find("{*}cSld/{*}bg")) is not None:
                fill = _fill_in(background.find("{*}bgPr")) if background.find("{*}bgRef") is None else background[0]
                return self._colour(fill) if attribute(fill, "idx", "1001") == "1001" else None
        return None

    def _colour(self, fill: Element | None) -> Colour | None:
        """Returns a plain fill's colour. One that is shaded, or lets others through, is not known."""
        if fill is None or len(fill) != 1 or len(fill[0]):
            return None
        value = attribute(fill[0], "val")
        if name_of(fill[0]) == "schemeClr":
            value = self._scheme.get(attribute(self._names, value, value), "")
        return colour_of(value)


def _fill_in(properties: Element | None) -> Element | None:
    return next((child for child in ([] if properties is None else properties) if name_of(child) in _FILLS), None)
