"""How an OpenDocument file's styles make its text look."""

from rag_core.reading.containers import Element, attribute, name_of
from rag_core.reading.looks import Look

_MAY_HIDE = ("p", "h", "span", "section")


class Styles:
    def __init__(self, parts: list[Element]) -> None:
        self._styles = {attribute(style, "name"): style for part in parts for style in part.iter("{*}style")}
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
