"""Markdown, with the extensions that documentation sites add: callouts, heading ids and includes.

Emphasis and link targets are dropped, and inline code keeps its backticks. Image links and tags that are not
layout, such as `<your-key>`, stay as typed.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from html import escape

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token
from selectolax.lexbor import LexborHTMLParser

from rag_core.reading.blocks import Block, Reading
from rag_core.reading.decoding import decode
from rag_core.reading.html_blocks import blocks_of
from rag_core.reading.html_looks import show_as_seen
from rag_core.reading.looks import box
from rag_core.schemas import ReadingReport
from rag_core.text.normalising import clean, one_line

_LAYOUT_TAGS = (
    "a abbr b blockquote br center code dd del details dfn div dl dt em figcaption figure font h[1-6] hr i img ins kbd "
    "li mark ol p picture pre s section small source span strike strong sub summary sup table tbody td tfoot th thead "
    "tr u ul"
)
_OTHER_TAG = re.compile(rf"<(?!!--|/?(?:{_LAYOUT_TAGS.replace(' ', '|')})[\s/>])", re.I)
_FRONT_MATTER = re.compile(r"\A---\n((?:[\w-]+: .*\n|[\w-]+:\n)(?:(?:[\w-]+:|[ #-]).*\n|\n)*?)---[ \t]*\n")
_TASK = re.compile(r"(<li[^<>]*>\s*(?:<p>)?)\[([ xX])\](?= )")
_HEADING_ID = re.compile(r"\{:?\s*#[^{}]*\}\s*$")
_INCLUDE = re.compile(r"(?:\{([*!%]).*[*!%]\}\s*)+|-+8<-+ .*")
_FENCED_CALLOUT = re.compile(r"(?:/{3,}|:{3,}) ?(\w*)\s*\|?\s*(.*)")
_INDENTED_CALLOUT = re.compile(r'^(?:!!!|\?\?\?\+?) +(\w+)(?: +"(.*)")? *\n((?:\n| {4}.*\n|\t.*\n)*)', re.M)
_QUOTED_CALLOUT = re.compile(r"\[!(\w+)\]\s*(.*)", re.S)


def read(data: bytes) -> Reading:
    text = clean(decode(data)) + "\n"
    front = _FRONT_MATTER.match(text)
    details = _details(front[1]) if front else {}
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    tokens = parser.parse(_with_fenced_callouts(text[front.end() :] if front else text))
    for token in tokens:
        _keep_as_typed(token)
    html = _TASK.sub(lambda task: task[1] + box(task[2] != " "), parser.renderer.render(tokens, parser.options, {}))
    page = LexborHTMLParser(html)
    hidden = show_as_seen(page)
    blocks = list(_with_callouts(blocks_of(page.html or "")))
    if "title" in details and not any(block.kind == "heading" and block.depth == 1 for block in blocks):
        blocks.insert(0, Block(str(details["title"]), "heading", 1))
    return Reading(
        blocks,
        report=ReadingReport(hidden=hidden),
        details=details,
        claims={"date": front[1].partition("date:")[2][:30]} if front else {},
    )


def _details(front_matter: str) -> dict[str, str | int]:
    try:
        fields = yaml.load(front_matter, yaml.BaseLoader)  # This loader makes only strings, lists and mappings.
    except yaml.YAMLError:
        return {}
    texts = {key: one_line(value) for key, value in fields.items() if isinstance(value, str) and value.strip()}
    details: dict[str, str | int] = {key: texts[key] for key in ("title", "author") if key in texts}
    if year := re.search(r"\b\d{4}\b", texts.get("date", "")):
        details["year"] = int(year[0])
    return details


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
        token.type = "html_inline"
        token.content = escape(typed)
        token.children = None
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
        elif not (is_prose and _INCLUDE.fullmatch(block.text)):  # What an include names is not in this file.
            yield replace(block, callout=callout)
