"""What is struck out, hidden, raised or unticked reads the same in every format."""

import warnings

import pytest
from hwpx import HwpxDocument
from lxml import etree

from rag_core.reading import read_flat
from tests.files import converted, word, zipped
from tests.reading.samples import WORD, open_document

SEEN = "Notice is ~~30~~ 60 days at $40¹."
MATH = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'


def text(name, data):
    return "¶".join(block.text for block in read_flat(name, data).blocks)


def in_word():
    def build(document):
        line = document.add_paragraph("Notice is ")
        line.add_run("30").font.strike = True
        line.add_run(" 60 days")
        line.add_run(" or 90").font.hidden = True
        line.add_run(" at $40")
        line.add_run("1").font.superscript = True
        line.add_run(".")

    return word(build)


def in_open_document():
    looks = {
        "s": 'style:text-line-through-style="solid"',
        "h": 'text:display="none"',
        "u": 'style:text-position="super"',
    }
    styles = "".join(
        f'<style:style style:name="{name}"><style:text-properties {look}/></style:style>'
        for name, look in looks.items()
    )
    span = '<text:span text:style-name="{}">{}</text:span>'.format
    body = f"<text:p>Notice is {span('s', 30)} 60 days{span('h', ' or 90')} at $40{span('u', 1)}.</text:p>"
    return open_document("text", body, f"<office:automatic-styles>{styles}</office:automatic-styles>")


MAKERS = {
    "a.docx": in_word,
    "a.odt": in_open_document,
    "a.rtf": lambda: rb"{\rtf1 Notice is {\strike 30} 60 days{\v  or 90} at $40{\super 1}.\par}",
    "a.html": lambda: (
        b"<style>.old {text-decoration: line-through} .off {display: none}</style>"
        b'<p>Notice is <span class="old">30</span> 60 days<span class="off"> or 90</span> at $40<sup>1</sup>.</p>'
    ),
}


@pytest.mark.parametrize("name", MAKERS)
def test_one_sentence_in_each_format(name):
    reading = read_flat(name, MAKERS[name]())
    assert [block.text for block in reading.blocks] == [SEEN]
    assert (reading.report.struck, reading.report.hidden) == (1, 1)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["doc", "rtf", "odt", "pdf"])
def test_and_as_libreoffice_saves_it(libreoffice, kind):
    assert text(f"a.{kind}", converted("a.docx", in_word(), kind)) == SEEN


def test_hangul():
    with warnings.catch_warnings(action="ignore"):
        document = HwpxDocument.new()
        line = document.add_paragraph("기간은 ")
        line.add_run("30", char_pr_id_ref=document.ensure_run_style(strike=True))
        line.add_run(" 60일이다.")
        assert text("a.hwpx", document.to_bytes()) == "기간은 ~~30~~ 60일이다."


def run(words):
    return f'<w:r><w:t xml:space="preserve">{words}</w:t></w:r>'


def cell(inner):
    return f"<w:tc><w:p>{run(inner)}</w:p></w:tc>"


def with_body(xml):
    def build(document):
        document.element.body[0:0] = etree.fromstring(f"<w:body {WORD} {MATH}>{xml}</w:body>")

    return word(build)


@pytest.mark.parametrize(
    ("xml", "expected"),
    [
        (f'<w:p>{run("Fee: ")}<w:fldSimple w:instr="REF fee">{run("$9")}</w:fldSimple></w:p>', "Fee: $9"),
        (
            "<w:p><m:oMath><m:f><m:num><m:r><m:t>3</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"
            "</m:oMath></w:p>",
            "3/2",
        ),
        (
            f"<w:p><w:r><w:ruby><w:rt>{run('한자')}</w:rt><w:rubyBase>{run('漢字')}</w:rubyBase></w:ruby></w:r></w:p>",
            "漢字(한자)",
        ),
        (f'<w:p><w:r><w:sym w:font="Wingdings" w:char="F0A8"/></w:r>{run(" Parking")}</w:p>', "☐ Parking"),
        (
            f'<w:tbl><w:tr>{cell("Day")}{cell("Open")}</w:tr><w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr>'
            f"{cell('9')}</w:tr></w:tbl>",
            "| Day | Open |¶| | 9 |",
        ),
    ],
    ids=["field", "equation", "ruby", "tick box", "late row"],
)
def test_what_else_word_shows(xml, expected):
    assert text("a.docx", with_body(xml)) == expected


def test_a_document_embedded_in_word_keeps_its_place():
    relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    body = f'<w:p>{run("Before.")}</w:p><w:altChunk r:id="r1"/><w:p>{run("After.")}</w:p>'
    data = zipped(
        {
            "word/document.xml": f'<w:document {WORD} xmlns:r="{relations}"><w:body>{body}</w:body></w:document>',
            "word/_rels/document.xml.rels": '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/'
            f'relationships"><Relationship Id="r1" Type="{relations}/aFChunk" Target="in.html"/></Relationships>',
            "word/in.html": "<p>Within.</p>",
        }
    )
    assert text("a.docx", data) == "Before.¶Within.¶After."


def test_what_is_cancelled_is_never_quoted_as_standing(add, assistant):
    rules = "# Kennel\n\n~~Dogs may be collected on Sundays.~~ The boarding fee is ~~$40~~ $55 a night."
    add({"rules.md": rules})
    assert "Sundays" not in assistant.ask("Can dogs be collected on Sundays?").answer
    assert "~~$40~~ $55" in assistant.ask("What is the boarding fee?").answer


def test_a_book_is_styled_by_the_sheets_within_it():
    body = 'Notice is <i class="s">30</i> 60 days<i class="h"> or 90</i> at $40<span class="u">1</span>.'
    note = '<aside class="h" epub:type="footnote">With tax.</aside>'
    links = '<link rel="stylesheet" href="../a%20b.css"/><link rel="stylesheet" href="gone.css"/>'
    book = {
        "META-INF/container.xml": '<container><rootfile full-path="p.opf"/></container>',
        "p.opf": '<package><item id="a" href="text/a.xhtml"/><itemref idref="a"/></package>',
        "text/a.xhtml": f"<html><head>{links}</head><body><p>{body}</p>{note}</body></html>",
        "a b.css": ".s {text-decoration: line-through} .h {display: none} "
        ".u {font-size: .58em; position: relative; top: -.33em}",
    }
    assert text("a.epub", zipped(book)) == f"{SEEN}¶With tax."


def test_a_comment_in_rich_text_is_marked_as_one():
    source = rb"{\rtf1 Keys cost 5.{\*\annotation{\*\atnref 0}\pard Should be 8?}\par}"
    assert text("a.rtf", source) == "Keys cost 5.¶Comment: Should be 8?"
