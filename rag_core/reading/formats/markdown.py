"""Markdown, with the extensions that documentation sites add: callouts, heading ids and includes.

Emphasis and link targets are dropped, and inline code keeps its backticks. Image links and tags that are not
layout, such as `<your-key>`, stay as typed.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token

from rag_core.reading.blocks import Block, Reading
from rag_core.reading.decoding import decode
from rag_core.reading.html_blocks import blocks_of
from rag_core.text.normalising import clean

_LAYOUT_TAGS = (
    "a abbr b blockquote br center code dd del details dfn div dl dt em figcaption figure font h[1-6] hr i img ins kbd "
    "li mark ol p picture pre s section small source span strong sub summary sup table tbody td tfoot th thead tr u ul"
)
_OTHER_TAG = re.compile(rf"<(?!!--|/?(?:{_LAYOUT_TAGS.replace(' ', '|')})[\s/>])", re.I)
_FRONT_MATTER = re.compile(r"\A---\n((?:[\w-]+:.*\n)(?:(?:[\w-]+:|[ -]).*\n|\n)*?)---[ \t]*\n")
_HEADING_ID = re.compile(r"\s*\{:?\s*#[^{}]*\}\s*$")
_INCLUDE = re.compile(r"(?:\{([*!%]).*[*!%]\}\s*)+|-+8<-+ .*")
_FENCED_CALLOUT = re.compile(r"(?:/{3,}|:{3,}) ?(\w*)\s*\|?\s*(.*)")
_INDENTED_CALLOUT = re.compile(r'^(?:!!!|\?\?\?\+?) +(\w+)(?: +"(.*)")? *\n((?:\n| {4}.*\n|\t.*\n)*)', re.M)
_QUOTED_CALLOUT = re.compile(r"\[!(\w+)\]\s*(.*)", re.S)


def read(data: bytes) -> Reading:
    text = _FRONT_MATTER.sub(_as_paragraphs, clean(decode(data)) + "\n")
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")
    tokens = parser.parse(_with_fenced_callouts(text))
    for token in tokens:
        _keep_as_typed(token)
    return Reading(list(_with_callouts(blocks_of(parser.renderer.render(tokens, parser.options, {})))))


def _as_paragraphs(front_matter: re.Match[str]) -> str:
    return front_matter[1].replace("\n", "\n\n")


def _with_fenced_callouts(text: str) -> str:
    """Outside code, rewrites indented callouts as fenced ones, and makes each fence a paragraph of its own."""

    def fenced(match: re.Match[str]) -> str:
        return f"::: {match[1]} {match[2] or ''}\n" + re.sub(r"(?m)^( {4}|\t)", "", match[3]) + ":::\n"

    pieces = re.split(r"(?ms)(^```.*?^```)", text)
    for i in range(0, len(pieces), 2):
        pieces[i] = re.sub(r"(?m)^(?:/{3,}|:{3,}).*$", r"\n\g<0>\n", _INDENTED_CALLOUT.sub(fenced, pieces[i]))
    return "".join(pieces)


def _keep_as_typed(token: Token) -> None:
    if token.type == "list_item_open" and token.info:
        token.attrSet("value", token.info)
    elif token.type in ("html_block", "html_inline"):
        token.content = _OTHER_TAG.sub("&lt;", token.content)
    elif token.type == "image":
        address = str(token.attrGet("src"))
        typed = token.content if address.startswith("data:") else f"![{token.content}]({address})"
        token.type, token.content, token.children = "html_inline", escape(typed), None
    for child in token.children or []:
        _keep_as_typed(child)


def _with_callouts(blocks: list[Block]) -> Iterator[Block]:
    callout = ""
    for block in blocks:
        is_prose = block.kind == "paragraph"
        if block.kind == "heading":
            callout = ""
            yield replace(block, text=_HEADING_ID.sub("", block.text))
        elif is_prose and (fence := _FENCED_CALLOUT.fullmatch(block.text)):
            callout = fence[1].lower()
            yield Block(fence[2] or fence[1].capitalize(), "label", callout=callout)
        elif is_prose and (alert := _QUOTED_CALLOUT.fullmatch(block.text)):
            yield Block(alert[1].capitalize(), "label", callout=alert[1].lower())
            yield replace(block, text=alert[2], callout=alert[1].lower())
        elif not (is_prose and _INCLUDE.fullmatch(block.text)):  # what it includes is not in this file
            yield replace(block, callout=callout)
