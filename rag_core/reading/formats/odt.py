"""OpenDocument text, by way of HTML. Tracked deletions are stored apart from the text, and are left there."""

import posixpath
import zipfile
from html import escape

from rag_core.reading.blocks import Block, Reading
from rag_core.reading.containers import Element, archive_of, attribute, name_of, xml_of
from rag_core.reading.equations import from_mathml
from rag_core.reading.formats.odf_looks import Styles
from rag_core.reading.html_blocks import blocks_of
from rag_core.reading.list_numbers import Counters, shown
from rag_core.reading.looks import Look, box, type_mark, type_size
from rag_core.schemas import ReadingReport

_TAGS = {"p": "p", "list-header": "div", "table": "table", "table-row": "tr", "text-box": "div", "ruby-text": "rt"}
_SKIPPED = frozenset(
    {
        "tracked-changes",
        "covered-table-cell",
        "number",
        "binary-data",
        "creator",
        "date",
        "desc",
        "title",
        "note-citation",
        "forms",
        "creator-initials",
    }
)


def read(data: bytes) -> Reading:
    with archive_of(data) as archive:
        writer = OdtToHtml(archive)
        blocks = blocks_of("".join(map(writer.html, writer.content.iterfind("{*}body"))))
    return Reading([*blocks, *writer.notes], report=ReadingReport(hidden=writer.hidden))


class OdtToHtml:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        parts = [xml_of(archive.read(name)) for name in ("styles.xml", "content.xml") if name in archive.namelist()]
        self._archive = archive
        self.content = parts[-1]
        self.styles = Styles(parts)
        self._look = Look()
        controls = self.content.iter("{*}checkbox", "{*}radio")
        self._boxes = {attribute(control, "id"): control for control in controls}
        self.hidden = 0
        self._sizes: list[tuple[str, float]] = []
        styles = (style for part in parts for style in part.iter("{*}list-style", "{*}outline-style"))
        self._styles = {attribute(style, "name") if name_of(style) == "list-style" else "": style for style in styles}
        self._counters: dict[str, Counters] = {}
        self._number = ""
        """The number of the list item whose first paragraph comes next."""
        self.notes: list[Block] = []

    def html(self, element: Element) -> str:
        around = self._look
        self._look = self.styles.look(element, around)
        is_hidden = self._look.is_hidden or any(
            attribute(field, "is-hidden") == "true" for field in element.iterfind("{*}hidden-paragraph")
        )
        self.hidden += is_hidden
        html = "" if is_hidden else self._html(element)
        self._look = around
        return html

    def _html(self, element: Element) -> str:
        name = name_of(element)
        if name in ("control", "fieldmark", "object"):
            return self._drawn(element)
        if name in _SKIPPED and not (name in ("date", "title") and "text" in element.tag):
            return ""
        if name in ("s", "tab", "line-break"):
            return " "
        if name in ("note", "annotation"):
            mark = element.findtext("{*}note-citation") or ""
            number = self._number
            self._number = ""  # The note's paragraphs must not take the list item's number.
            text = " ".join(block.text for block in blocks_of(self._inside(element)))
            self._number = number
            self.notes.append(Block(f"[{mark}] {text}" if name == "note" else f"Comment: {text}", "note"))
            return f"[{escape(mark)}]" if mark else ""
        if name == "list-item":
            return self._item(element)
        if name == "list" and not self._lists_around(element) and not _continues(element):
            self._counters.pop(attribute(element, "style-name", "?"), None)
        return self._tagged(name, element)

    def _drawn(self, element: Element) -> str:
        """Returns the HTML of a tick box, an embedded equation, or the table that holds an embedded chart's figures."""
        if (control := self._boxes.get(attribute(element, "control"))) is not None:
            is_ticked = (
                attribute(control, "current-state") == "checked" or attribute(control, "current-selected") == "true"
            )
            return escape(f" {box(is_ticked)} {attribute(control, 'label')} ")
        if attribute(element, "type").endswith("FORMCHECKBOX"):
            states = (attribute(child, "value") for child in element if attribute(child, "name") == "Checkbox_Checked")
            return f" {box('true' in states)} "
        path = posixpath.normpath(posixpath.join(attribute(element, "href"), "content.xml"))
        if not attribute(element, "href") or path not in self._archive.namelist():
            return "".join(escape(_equation(child)) for child in element.iterfind("{*}math"))
        root = xml_of(self._archive.read(path))
        return escape(_equation(root)) if name_of(root) == "math" else "".join(map(self.html, root.iter("{*}table")))

    def _tagged(self, name: str, element: Element) -> str:
        level = int(attribute(element, "outline-level", "1"))
        number = ""
        if name in ("p", "h"):
            number = self._number
            self._number = ""
        if name == "h" and not number:
            number = self._next("", level)
        prefix = escape(f"{number} ") if number else ""
        sizes_before = len(self._sizes)
        inner = prefix + self._inside(element)
        if name == "p" and next(element.iterancestors("{*}table", "{*}note", "{*}annotation", "{*}page"), None) is None:
            inner += type_mark(self._sizes[sizes_before:])
        if name == "table-cell":
            spans = (
                f'colspan="{int(attribute(element, "number-columns-spanned", "1"))}" '
                f'rowspan="{int(attribute(element, "number-rows-spanned", "1"))}"'
            )
            repeats = min(int(attribute(element, "number-columns-repeated", "1")), 100)
            return f"<td {spans}>{inner}</td>" * repeats
        tag = f"h{min(level, 6)}" if name == "h" else _TAGS.get(name)
        return f"<{tag}>{inner}</{tag}>" if tag else inner

    def _inside(self, element: Element) -> str:
        def seen(text: str | None) -> str:
            if not (text and text.strip()):
                return text or ""
            if self.styles.is_unseen(element):
                self.hidden += 1
                return ""
            is_bold = self.styles.inherited(element, "font-weight") == "bold"
            self._sizes.append((text, type_size(self.styles.points(element), is_bold)))
            return escape(self._look.of(text))

        return seen(element.text) + "".join(self.html(child) + seen(child.tail) for child in element)

    def _item(self, item: Element) -> str:
        lists = self._lists_around(item)
        if len(item) and name_of(item[0]) != "list":
            style_name = attribute(lists[-1], "style-name", "?")
            self._number = self._next(style_name, len(lists), attribute(item, "start-value")) or "-"
        return self._inside(item)

    def _lists_around(self, element: Element) -> list[Element]:
        return list(element.iterancestors("{*}list"))

    def _next(self, name: str, level: int, restart: str = "") -> str:
        """Counts one more item in the named list style and returns its number. The empty name stands for headings."""
        style = self._styles.get(name)
        rules = {} if style is None else {int(attribute(rule, "level", "1")): rule for rule in style}
        rule = rules.get(level)
        counters = self._counters.setdefault(name, Counters())
        if not attribute(rule, "num-format"):
            return ""
        if restart:
            counters.values.pop(level, None)
        counters.advance(level, int(restart or attribute(rule, "start-value", "1")))
        levels = range(level - int(attribute(rule, "display-levels", "1")) + 1, level + 1)
        number = ".".join(shown(counters.values.get(n, 1), attribute(rules.get(n), "num-format")) for n in levels)
        return attribute(rule, "num-prefix") + number + attribute(rule, "num-suffix")


def _continues(list_element: Element) -> bool:
    return attribute(list_element, "continue-numbering") == "true" or bool(attribute(list_element, "continue-list"))


def _equation(element: Element) -> str:
    return from_mathml(name_of(element), [*map(_equation, element)] or [(element.text or "").strip()])
