"""One small file of each format, with what it should read as."""

import json
import warnings
from datetime import date
from email.message import EmailMessage

import docx
import pptx
from docx.oxml import parse_xml
from hwpx import HwpxDocument
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.files import pdf, saved, workbook, zipped

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:v="urn:schemas-microsoft-com:vml"'
OPEN = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "text", "table", "style")
)


def word():
    document = docx.Document()
    levels = '<w:lvl w:ilvl="0"><w:start w:val="3"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl>'
    levels += '<w:lvl w:ilvl="1"><w:numFmt w:val="lowerRoman"/><w:lvlText w:val="%1(%2)"/></w:lvl>'
    numbering = document.part.numbering_part.element
    numbering.insert(0, parse_xml(f'<w:abstractNum {WORD} w:abstractNumId="90">{levels}</w:abstractNum>'))
    numbering.append(parse_xml(f'<w:num {WORD} w:numId="90"><w:abstractNumId w:val="90"/></w:num>'))
    number = '<w:pPr><w:numPr><w:ilvl w:val="{}"/><w:numId w:val="90"/></w:numPr></w:pPr>'.format
    run = '<w:r><w:t xml:space="preserve">{}</w:t></w:r>'.format
    paragraphs = [
        *(number(level) + run(text) for level, text in [(0, "Rent"), (1, "Sum"), (1, "Day"), (0, "Pets"), (1, "Cats")]),
        f"{run('Pay ')}<w:del><w:r><w:delText>90</w:delText></w:r></w:del><w:ins>{run('95')}</w:ins>"
        f"<w:moveFrom>{run(' early')}</w:moveFrom><w:moveTo>{run(' monthly')}</w:moveTo>",
        f"<w:r><w:pict><v:shape><v:textbox><w:txbxContent><w:p>{run('Boxed')}</w:p></w:txbxContent></v:textbox></v:shape></w:pict></w:r>",
    ]
    for paragraph in paragraphs:
        document.element.body.sectPr.addprevious(parse_xml(f"<w:p {WORD}>{paragraph}</w:p>"))
    document.sections[0].header.paragraphs[0].text = "Ref ABC"
    return saved(document)


def slides():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Plan"
    slide.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text_frame.text = "Grouped"
    table = slide.shapes.add_table(3, 2, 0, 0, 900, 900).table
    table.cell(1, 0).merge(table.cell(2, 0))
    for (y, x), text in {(0, 0): "Team", (0, 1): "Size", (1, 0): "Red", (1, 1): "1", (2, 1): "25"}.items():
        table.cell(y, x).text = text
    figures = CategoryChartData()
    figures.categories = ["May"]
    figures.add_series("Sales", [7])
    slide.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 9, 9, figures)
    slide.notes_slide.notes_text_frame.text = "Smile"
    return saved(deck)


def sheet():
    def build(sheet):
        sheet.merge_range("A4:A5", "North")
        sheet.write_formula("C5", "=C4*25", None, 25)

    return workbook(
        {
            "Stock": [
                ["Spring count"],
                [],
                ["Region", "Day", "Units"],
                ["", date(2024, 3, 1), 1],
                ["", date(2024, 3, 2)],
            ]
        },
        build,
    )


def open_document(kind, body, styles=""):
    content = (
        f"<office:document-content "
        f"{OPEN}>{styles}<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>"
    )
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": content,
            "META-INF/manifest.xml": "<manifest/>",
        }
    )


def open_table(*rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    return (
        '<table:table table:name="T">'
        + "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        + "</table:table>"
    )


def odt():
    style = (
        '<text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="a" '
        'style:num-suffix=")"/></text:list-style>'
    )
    body = (
        "<text:tracked-changes><text:p>Gone</text:p></text:tracked-changes><text:h>Rules</text:h>"
        "<text:p>No<text:s/>&lt;b&gt;<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>Ever</text:p></text:note-body></text:note></text:p>"
        f'<text:list text:style-name="L">{"<text:list-item><text:p>Item</text:p></text:list-item>" * 2}</text:list>'
    )
    return open_document("text", body + open_table("AB", "CD"), style)


def book():
    items = '<item id="a" href="b%201.xhtml"/><item id="b" href="a.xhtml"/>'
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="o/p.opf"/></container>',
            "o/p.opf": f'<package><title>Tales</title>{items}<itemref idref="a"/><itemref idref="b"/></package>',
            "o/a.xhtml": "<html><head><title/></head><body><p>Second</p></body></html>",
            "o/b 1.xhtml": "<html><body><p>First</p></body></html>",
        }
    )


def mail():
    message = EmailMessage()
    message["Subject"], message["From"] = "견적", "kim@example.com"
    message.set_content("안녕하세요", charset="euc-kr")
    message.add_alternative("<p>안녕하세요</p>", subtype="html", charset="euc-kr")
    message.add_attachment(pdf(["The quote is 40."]), "application", "pdf", filename="quote.pdf")
    message.add_attachment(b"\0\1\2", "application", "octet-stream", filename="model.bin")
    return message.as_bytes()


def hangul():
    with warnings.catch_warnings(action="ignore"):
        document = HwpxDocument.new()
        document.add_footnote("각주입니다", document.add_paragraph("본문입니다."))
        table = document.add_table(2, 2)
        for n, text in enumerate(["이름", "점수", "하나", "25"]):
            table.set_cell_text(n // 2, n % 2, text)
        return document.to_bytes()


NOTEBOOK = {
    "cells": [
        {"cell_type": "markdown", "source": ["# Fit\n", "Notes"]},
        {"cell_type": "code", "source": "6 * 7", "outputs": [{"data": {"text/plain": ["42"]}}]},
    ]
}
PAGE = (
    "<html><meta "
    'charset="euc-kr"><title>안내</title><nav>Home</nav><script>x()</script><form><p>첫째</p><p>둘째</p></form>'
    "<table><tr><th rowspan=2>Item<th colspan=2>Price<tr><th>Old<th>New<tr><td>Tea<td>1<td>25</table>"
)
RTF = (
    r"{\rtf1\ansi\ansicpg949 {\listtext 1.\tab}\'be\'c8\'b3\'e7{\deleted no}{\footnote Aside}\par A"
    r"|B\cell C\cell\row 1\cell 25\cell\row}"
)

SAMPLES = {
    "a.docx": (word, "3. Rent¶3(i) Sum¶3(ii) Day¶4. Pets¶4(i) Cats¶Pay 95 monthly¶Boxed¶Header: Ref ABC"),
    "a.pptx": (
        slides,
        "Plan¶Grouped¶| Team | Size |¶| Red | 1 |¶| Red | 25 |¶| | Sales |¶| May | 7 |¶Speaker notes: Smile",
    ),
    "a.xlsx": (
        sheet,
        "Stock – Spring count¶| Region | Day | Units |¶| North | 2024-03-01 | 1 |¶| North | 2024-03-02 | 25 |",
    ),
    "a.ods": (lambda: open_document("spreadsheet", open_table("AB", "CD")), "T¶| A | B |¶| C | D |"),
    "a.odt": (odt, "Rules¶No <b>[1]¶a) Item¶b) Item¶| A | B |¶| C | D |¶[1] Ever"),
    "a.epub": (book, "Tales¶First¶Second"),
    "a.eml": (mail, "견적¶From: kim@example.com¶안녕하세요¶Attachment: quote.pdf¶The quote is 40."),
    "a.hwpx": (hangul, "본문입니다.¶| 이름 | 점수 |¶| 하나 | 25 |¶1 각주입니다"),
    "a.html": (lambda: PAGE.encode("cp949"), "안내¶첫째¶둘째¶| Item | Price Old | Price New |¶| Tea | 1 | 25 |"),
    "a.rtf": (RTF.encode, "1. 안녕¶| A\\|B | C |¶| 1 | 25 |¶Aside"),
    "a.ipynb": (json.dumps(NOTEBOOK).encode, "Fit¶Notes¶6 * 7¶42"),
    "a.json": (
        b'{"v": 1.50, "items": [{"a": 1, "b": null}, {"a": 2, "b": true}]}'.strip,
        "v: 1.50¶items¶| a | b |¶| 1 | |¶| 2 | true |",
    ),
    "a.py": (b"def f():\r\n    return 1\r\n".strip, "def f():\n    return 1"),
    "a.tsv": (b'Name\tNote\nAnn\t"two\nlines, here"'.strip, "| Name | Note |¶| Ann | two lines, here |"),
}
