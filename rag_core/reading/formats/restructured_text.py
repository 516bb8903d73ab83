"""reStructuredText, through docutils. Sphinx's and others' own directives and roles are read for the text in them."""

import re
from collections import defaultdict
from typing import Any, ClassVar

from docutils import nodes
from docutils.core import publish_doctree, publish_from_doctree
from docutils.parsers.rst import Directive, directives, roles
from docutils.parsers.rst.languages import en

from rag_core.reading.blocks import Reading
from rag_core.reading.decoding import decode
from rag_core.reading.html_blocks import blocks_of

_SETTINGS = {
    "_disable_config": True,
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "report_level": 5,
    "halt_level": 5,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "initial_header_level": 1,
    "syntax_highlight": "none",
    "math_output": "LaTeX",
    "output_encoding": "unicode",
    "stylesheet_path": [],
    "line_length_limit": 10**8,
}
_CODE = ("code", "code-block", "sourcecode", "doctest", "testcode", "ipython")
_WITHOUT_TEXT = ("toctree", "index", "highlight", "currentmodule", "contents")


class _AnyOption(defaultdict[str, Any]):
    def __bool__(self) -> bool:
        return True


class _AnyDirective(Directive):
    optional_arguments = 1
    final_argument_whitespace = True
    has_content = True
    option_spec: ClassVar[dict[str, Any]] = _AnyOption(lambda: directives.unchanged)

    def run(self) -> list[nodes.Node]:
        if self.name in _WITHOUT_TEXT:
            return []
        if self.name in _CODE:
            return [nodes.literal_block("", "\n".join(self.content))]
        holder = nodes.container()
        for argument in self.arguments:
            label = f"{self.name.capitalize()} " if re.match(r"\d+\.\d", argument) else ""  # As in "Deprecated 2.1".
            holder += nodes.paragraph("", "", *self.state.inline_text(label + argument, self.lineno)[0])
        self.state.nested_parse(self.content, self.content_offset, holder)
        return [holder]


def _any_role(_name: str, source: str, text: str, *_: Any, **__: Any) -> tuple[list[nodes.Node], list[nodes.Node]]:
    """Gives a role's words, without the target that may follow them in angle brackets."""
    return [nodes.inline(source, re.sub(r"^[~!]|\s+<[^<>]*>$", "", nodes.unescape(text)))], []


def read(data: bytes) -> Reading:
    text = decode(data)
    for name in {name.lower() for name in re.findall(r"\.\. +([\w:.-]+?) ?::", text)}:
        if name not in en.directives or name in (*_CODE, *_WITHOUT_TEXT):
            directives.register_directive(name, _AnyDirective)
    for name in {name.lower() for name in re.findall(r":([\w.+-]+(?::[\w.+-]+)?):`", text)} - en.roles.keys():
        roles.register_local_role(name, _any_role)  # type: ignore[arg-type]
    tree = publish_doctree(text, settings_overrides=_SETTINGS | {"report_level": 2, "warning_stream": False})
    # A part that does not parse, such as a ragged table, is only in its error's message. It is kept as typed.
    for error in list(tree.findall(nodes.system_message)):
        error.parent.replace(error, list(error.findall(nodes.literal_block)))
    for fields in list(tree.findall(nodes.field_list)):
        lines = [nodes.paragraph(text=": ".join(part.astext() for part in field.children)) for field in fields.children]
        fields.parent.replace(fields, lines)
    return Reading(blocks_of(publish_from_doctree(tree, writer="html5", settings_overrides=_SETTINGS)))
