"""Word's own footnotes, which python-docx does not write."""

from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import XmlPart
from docx.oxml.ns import nsdecls, qn
from docx.oxml.parser import OxmlElement, parse_xml
from docx.shared import Pt
from docx.text.paragraph import Paragraph

_TEXT, _REFERENCE = "footnote text", "footnote reference"
# Word expects the two rules that stand above a page's footnotes to come first.
_SEPARATORS = f"""<w:footnotes {nsdecls("w")}>
<w:footnote w:type="separator" w:id="-1"><w:p><w:r><w:separator/></w:r></w:p></w:footnote>
<w:footnote w:type="continuationSeparator" w:id="0"><w:p><w:r><w:continuationSeparator/></w:r></w:p></w:footnote>
</w:footnotes>"""


class Footnotes:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._notes = parse_xml(_SEPARATORS)
        self._count = 0
        part = XmlPart(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, self._notes, document.part.package)
        document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
        text = document.styles.add_style(_TEXT, WD_STYLE_TYPE.PARAGRAPH, builtin=True)
        text.font.size, text.paragraph_format.space_after = Pt(9), Pt(2)
        document.styles.add_style(_REFERENCE, WD_STYLE_TYPE.CHARACTER, builtin=True).font.superscript = True

    def add(self, paragraph: Paragraph, sources: list[str]) -> None:
        """Puts one footnote at the end of a paragraph."""
        self._count += 1
        number = {qn("w:id"): str(self._count)}
        paragraph.add_run(style=_REFERENCE).element.append(OxmlElement("w:footnoteReference", number))
        # The note is made in the body, where python-docx can write it, and is then moved.
        words = self._document.add_paragraph(style=_TEXT)
        words.add_run(style=_REFERENCE).element.append(OxmlElement("w:footnoteRef"))
        words.add_run(f" {'; '.join(sources)}")
        note = OxmlElement("w:footnote", number)
        note.append(words.paragraph_format.element)
        self._notes.append(note)
