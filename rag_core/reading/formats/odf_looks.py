"""How an OpenDocument file's styles make its text look."""

import re

from rag_core.reading.colours import SMALLEST_SEEN, blends_in, colour_of
from rag_core.reading.containers import Element, attribute, name_of
from rag_core.reading.looks import Look

_MAY_HIDE = ("p", "h", "span", "section")


class Styles:
    def __init__(self, parts: list[Element]) -> None:
        self._styles = {attribute(style, "name"): style for part in parts for style in part.iter("{*}style")}
        pages = (page for part in parts for page in part.iter("{*}page-layout-properties"))
        is_tinted = any(attribute(page, "background-color") not in ("", "#ffffff", "transparent") for page in pages)
        self._has_plain_paper = not is_tinted and not any(
            attribute(setting, "run-through") == "background" or attribute(setting, "fill") == "solid"
            for style in self._styles.values()
            if attribute(style, "family") in ("graphic", "drawing-page")
            for setting in style
        )
        defaults = (style for part in parts for style in part.iter("{*}default-style"))
        usual = (style.find("{*}text-properties") for style in defaults if attribute(style, "family") == "paragraph")
        self._usual_points = _points(attribute(next(usual, None), "font-size")) or 12
        self._known: dict[str, dict[str, str]] = {}

    def of(self, element: Element) -> dict[str, str]:
        """Returns the settings of the element's style, with those that the style inherits."""
        name = attribute(element, "style-name")
        if name not in self._known:
            chain: list[Element] = []
            style = self._styles.get(name)
            while style is not None and style not in chain:
                chain.append(style)
                style = self._styles.get(attribute(style, "parent-style-name"))
            pairs = (pair for style in reversed(chain) for group in style for pair in group.items())
            self._known[name] = {str(key).rpartition("}")[2]: str(value) for key, value in pairs}
        return self._known[name]

    def inherited(self, element: Element, name: str) -> str:
        """Returns a setting of the element, or of the nearest one around it that has it."""
        values = (self.of(holder).get(name) for holder in [element, *element.iterancestors()])
        return next((value for value in values if value not in (None, "transparent")), "") or ""

    def points(self, element: Element) -> float:
        return _points(self.inherited(element, "font-size")) or self._usual_points

    def is_unseen(self, element: Element) -> bool:
        """Tells whether an element's own text is too small to see, or is in the colour of its ground."""
        if self.points(element) < SMALLEST_SEEN:
            return True
        if not (ink := self.inherited(element, "color")) or self.inherited(element, "use-window-font-color") == "true":
            return False
        is_on_paper = self._has_plain_paper and next(element.iterancestors("{*}text-box", "{*}page"), None) is None
        ground = self.inherited(element, "background-color") or ("white" if is_on_paper else "")
        return blends_in(colour_of(ink), colour_of(ground))

    def look(self, element: Element, around: Look) -> Look:
        settings = self.of(element)
        line = settings.get("text-line-through-style", settings.get("text-line-through-type"))
        height = settings.get("text-position", "").partition(" ")[0].rstrip("%")
        is_hidden = "none" in (settings.get("display"), attribute(element, "display")) and name_of(element) in _MAY_HIDE
        return Look(
            around.is_struck if line is None else line != "none",
            around.is_hidden or is_hidden or attribute(element, "is-hidden") == "true",
            float({"super": "1", "sub": "-1"}.get(height, height) or around.shift),
        )


def _points(size: str) -> float:
    return float(size[:-2]) if re.fullmatch(r"\d+(?:\.\d+)?pt", size) else 0
