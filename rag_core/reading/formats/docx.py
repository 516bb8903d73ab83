"""Word files, through mammoth, which keeps footnotes, text boxes and tracked insertions."""

import re
import zipfile
from io import BytesIO

import mammoth
from lxml import etree

from rag_core.reading.blocks import Block, Reading
from rag_core.reading.containers import Element, archive_of, attribute, name_of, xml_of
from rag_core.reading.formats.docx_numbering import Numbering
from rag_core.reading.html_blocks import blocks_of

_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='Code'] => pre:separator('\\n')
p[style-name='Source Code'] => pre:separator('\\n')
p[style-name='HTML Preformatted'] => pre:separator('\\n')
p[style-name='List Bullet'] => ul > li:fresh
"""
_LINK_BACK_FROM_NOTE = re.compile(r'<a href="#(?:foot|end)note-ref-[^"]*">↑</a>')
_BODY = re.compile(r"word/document\d*\.xml")
_ASIDES = {"header": "Header", "footer": "Footer", "comments": "Comment"}


def read(data: bytes) -> Reading:
    with archive_of(data) as archive:
        # Pictures are left unopened: they hold no text that this reader can use.
        html = mammoth.convert_to_html(_prepared(archive), style_map=_STYLES, convert_image=lambda image: []).value
        return Reading([*blocks_of(_LINK_BACK_FROM_NOTE.sub("", html)), *_asides(archive)])


def _prepared(archive: zipfile.ZipFile) -> BytesIO:
    """A copy that says in plain runs what mammoth would lose: automatic numbers, moved text and formulas."""
    names = archive.namelist()
    parts = (
        xml_of(archive.read(name)) if name in names else None for name in ("word/numbering.xml", "word/styles.xml")
    )
    numbering, copy = Numbering(*parts), BytesIO()
    with zipfile.ZipFile(copy, "w") as prepared:
        for name in (name for name in names if name.endswith((".xml", ".rels"))):
            content = archive.read(name)
            if _BODY.fullmatch(name):
                body = xml_of(content)
                _accept_changes(body)
                numbering.write_out(body)
                content = etree.tostring(body)
            prepared.writestr(name, content)
    return copy


def _accept_changes(body: Element) -> None:
    word = body.tag.rpartition("}")[0] + "}"
    for element in list(body.iter("{*}moveFrom", "{*}moveTo", "{*}oMathPara", "{*}oMath")):
        if name_of(element).startswith("move"):
            element.tag = word + ("del" if name_of(element) == "moveFrom" else "ins")
        else:
            text = " ".join(piece.text or "" for piece in element.iter("{*}t"))
            element.clear()
            element.tag = f"{word}r"
            etree.SubElement(element, f"{word}t").text = text


def _asides(archive: zipfile.ZipFile) -> list[Block]:
    """Each once, after the text."""
    found = []
    for name in sorted(archive.namelist()):
        if match := re.fullmatch(r"word/(header|footer|comments)\d*\.xml", name):
            root = xml_of(archive.read(name))
            for part in root if match[1] == "comments" else [root]:
                text = " ".join("".join(run.text or "" for run in p.iter("{*}t")) for p in part.iter("{*}p"))
                by = f" by {author}" if (author := attribute(part, "author")) else ""
                if re.search(r"[^\W\d]", re.sub(r"(?i)\b(?:page|of)\b", "", text)):
                    found.append(Block(f"{_ASIDES[match[1]]}{by}: {text}", "note"))
    return list(dict.fromkeys(found))
