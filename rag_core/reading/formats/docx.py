"""Word files, through mammoth, which keeps footnotes, text boxes and tracked insertions."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO

import mammoth
from lxml import etree

from rag_core.reading.blocks import Block, Reading
from rag_core.reading.colours import WHITE, Colour, colour_of
from rag_core.reading.containers import Element, archive_of, attribute, claims_in, name_of, related, xml_of
from rag_core.reading.formats import drawings
from rag_core.reading.formats.docx_numbering import Numbering
from rag_core.reading.formats.docx_runs import Runs, as_text
from rag_core.reading.html_blocks import blocks_of
from rag_core.reading.readers import inner_file
from rag_core.schemas import ReadingReport

_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='Code'] => pre:separator('\\n')
p[style-name='Source Code'] => pre:separator('\\n')
p[style-name='HTML Preformatted'] => pre:separator('\\n')
p[style-name='List Bullet'] => ul > li:fresh
"""
_LINK_BACK_FROM_NOTE = re.compile(r'<a href="#(?:foot|end)note-ref-[^"]*">↑</a>')
_PART = re.compile(r"word/(document|footnotes|endnotes|header|footer|comments)\d*\.xml")
_INSERT = re.compile("\ufdd2([0-9]{1,6})\ufdd2")
_ASIDES = {"header": "Header", "footer": "Footer", "comments": "Comment"}


def read(data: bytes, depth: int = 0) -> Reading:
    with archive_of(data) as archive:
        file = _File(archive, depth)
        claims = claims_in(archive, "docProps/core.xml")
        # Pictures are left unopened: they hold no text that this reader can use.
        html = mammoth.convert_to_html(file.prepared(), style_map=_STYLES, convert_image=lambda image: []).value
    blocks = [insert for block in blocks_of(_LINK_BACK_FROM_NOTE.sub("", html)) for insert in file.with_inserts(block)]
    whole = Reading([], report=ReadingReport(hidden=file.runs.hidden)).then(*file.inserts)
    return replace(whole, blocks=[*blocks, *dict.fromkeys(file.asides)], claims=claims)


class _File:
    def __init__(self, archive: zipfile.ZipFile, depth: int) -> None:
        self._archive, self._depth = archive, depth
        numbers, styles = (
            xml_of(archive.read(name)) if name in archive.namelist() else None
            for name in ("word/numbering.xml", "word/styles.xml")
        )
        self._numbering, self.runs = Numbering(numbers, styles), Runs(styles, _paper(archive))
        self.inserts: list[Reading] = []
        """The charts, SmartArt and embedded documents. A marker in the text, with its index, keeps each one's place."""
        self.asides: list[Block] = []

    def prepared(self) -> BytesIO:
        """Returns a copy of the file's XML parts for mammoth to read, with those that hold text rewritten."""
        copy = BytesIO()
        with zipfile.ZipFile(copy, "w") as prepared:
            for name in sorted(name for name in self._archive.namelist() if name.endswith((".xml", ".rels"))):
                content = self._archive.read(name)
                if part := _PART.fullmatch(name):
                    content = self._rewritten(name, part[1])
                prepared.writestr(name, content)
        return copy

    def with_inserts(self, block: Block) -> list[Block]:
        """Returns the block without its markers, followed by the blocks that they stand for."""
        inserts = [self.inserts[int(n)] for n in _INSERT.findall(block.text) if int(n) < len(self.inserts)]
        inserted_blocks = [inserted for insert in inserts for inserted in insert.blocks]
        return [replace(block, text=_INSERT.sub("", block.text)), *inserted_blocks]

    def _rewritten(self, name: str, kind: str) -> bytes:
        root = xml_of(self._archive.read(name))
        self.runs.rewrite(root)
        if kind == "document":
            self._numbering.write_out(root)
            self._mark_inserts(root, name)
        elif kind in _ASIDES:
            self.asides += _asides(root, kind)
        return etree.tostring(root)

    def _mark_inserts(self, body: Element, name: str) -> None:
        namespace = body.tag.rpartition("}")[0] + "}"
        for element in list(body.iter("{*}chart", "{*}relIds", "{*}altChunk")):
            path = related(self._archive, name).get(attribute(element, "id") or attribute(element, "dm"))
            if not path:
                continue
            marker = f"\ufdd2{len(self.inserts)}\ufdd2"
            content = self._archive.read(path)
            if name_of(element) == "altChunk":
                self.inserts.append(inner_file(path, content, self._depth))
                element.clear()
                element.tag = f"{namespace}p"
                as_text(etree.SubElement(element, "run"), marker, namespace, in_run=True)
            elif (holder := next(element.iterancestors(f"{namespace}drawing"), None)) is not None:
                blocks_in = drawings.chart if name_of(element) == "chart" else drawings.paragraphs
                self.inserts.append(Reading(list(blocks_in(xml_of(content)))))
                as_text(holder, marker, namespace)


def _paper(archive: zipfile.ZipFile) -> Colour | None:
    """Returns the colour of the page, or None if the file has pictures or shapes that may lie behind its text."""
    parts = b"".join(archive.read(name) for name in archive.namelist() if _PART.fullmatch(name))
    if re.search(rb'behindDoc="(?:1|true)"|z-index:-|<v:background', parts):
        return None
    background = re.search(rb'<w:background [^>]*?w:color="(\w+)"', parts)
    return colour_of(background[1].decode()) if background else WHITE


def _asides(root: Element, kind: str) -> Iterator[Block]:
    """Yields a note for a header, a footer or each comment. It reads WordArt too, which is what a watermark is."""
    for part in root if kind == "comments" else [root]:
        pieces = ["".join(run.text or "" for run in paragraph.iter("{*}t")) for paragraph in part.iter("{*}p")]
        text = " ".join([*pieces, *(attribute(art, "string") for art in part.iter("{*}textpath"))])
        by = f" by {author}" if (author := attribute(part, "author")) else ""
        if re.search(r"[^\W\d]", re.sub(r"(?i)\b(?:page|of)\b", "", text)):
            yield Block(f"{_ASIDES[kind]}{by}: {text}", "note")
