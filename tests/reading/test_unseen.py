"""Text that nobody sees is left out and counted. White text on a dark ground is seen."""

import pptx
import pytest
from docx.enum.text import WD_COLOR_INDEX
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt, RGBColor
from hwpx import HwpxDocument
from pptx.dml.color import RGBColor as SlideColour

from rag_core.reading import read_flat
from tests.files import converted, saved, word

SEEN = ["The deposit is paid on the first day of the hire.", "Banner"]


def seen_and_hidden(name, data):
    reading = read_flat(name, data)
    return [block.text for block in reading.blocks if not block.text.startswith("Slide")], reading.report.hidden


def with_unseen_runs(document):
    document.add_paragraph(SEEN[0])
    document.add_paragraph().add_run("White").font.color.rgb = RGBColor(255, 255, 255)
    document.add_paragraph().add_run("Speck").font.size = Pt(1)
    blacked_out = document.add_paragraph().add_run("Blacked out").font
    blacked_out.highlight_color, blacked_out.color.rgb = WD_COLOR_INDEX.BLACK, RGBColor(0, 0, 0)
    banner = document.add_paragraph()
    banner._p.get_or_add_pPr().append(parse_xml(f'<w:shd {nsdecls("w")} w:val="clear" w:fill="102040"/>'))
    banner.add_run("Banner").font.color.rgb = RGBColor(255, 255, 255)


def test_in_word():
    assert seen_and_hidden("a.docx", word(with_unseen_runs)) == (SEEN, 3)


@pytest.mark.parametrize("kind", ["odt", "rtf"])
def test_as_libreoffice_saves_it(kind, libreoffice):
    assert seen_and_hidden(f"a.{kind}", converted("a.docx", word(with_unseen_runs), kind)) == (SEEN, 3)


def test_on_a_slide():
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    for n, (text, shade) in enumerate([(SEEN[0], 0), ("White", 255), ("Banner", 255)]):
        box = shapes.add_textbox(0, n * 2_000_000, 5_000_000, 500_000)
        run = box.text_frame.paragraphs[0].add_run()
        run.text, run.font.color.rgb = text, SlideColour(shade, shade, shade)
    box.fill.solid()
    box.fill.fore_color.rgb = SlideColour(0, 0, 80)
    assert seen_and_hidden("a.pptx", saved(deck)) == (SEEN, 1)


def test_in_hangul_where_shapes_hold_text_too():
    document = HwpxDocument.new()
    document.add_paragraph("보증금은 첫날에 낸다.")
    document.add_paragraph("숨긴 글", char_pr_id_ref=document.styles.ensure_run(color="#FFFFFF"))
    document.shapes.add_rectangle(5000, 5000).set_draw_text("상자 안의 글")
    assert seen_and_hidden("a.hwpx", document.to_bytes()) == (["보증금은 첫날에 낸다.", "상자 안의 글"], 1)


@pytest.mark.parametrize(
    "style", ["opacity: 0", "color: #fff", "color: transparent", "font-size: 1px", "color: black; background: #000"]
)
def test_on_a_web_page(style):
    html = f"""<style>div.dark {{ background: navy }} div {{ color: white; background: white }}</style>
        <p>{SEEN[0]}<p style="{style}">Unseen</p><div class="dark">Banner</div>"""
    assert seen_and_hidden("a.html", html.encode()) == (SEEN, 1)


@pytest.mark.parametrize(
    "markup",
    [
        '<link rel="stylesheet" href="dark.css"><p style="color: white">Banner</p>',
        '<div style="background: url(sea.jpg)"><p style="color: white">Banner</p></div>',
        '<p style="opacity: 0; transition: opacity 1s">Banner</p>',
    ],
)
def test_what_may_be_seen_is_kept(markup):
    assert seen_and_hidden("a.html", f"<p>{SEEN[0]}</p>{markup}".encode()) == (SEEN, 0)


def test_typed_tildes_strike_nothing_out():
    reading = read_flat("a.txt", "~~단수 안내~~\n\n내일 오전에 물이 나오지 않습니다.".encode())
    assert reading.report.struck == 0 and "단수 안내" in reading.blocks[0].text
