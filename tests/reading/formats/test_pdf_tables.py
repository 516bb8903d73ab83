"""Tables, watermarks, line numbers and fonts that mislead."""

import codecs
from io import BytesIO

import pytest
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Table

from rag_core.reading import read_flat
from rag_core.reading.blocks import table_row
from rag_core.reading.formats.pdf.wrong_letters import has_wrong_letters
from tests.files import pdf, placed

GRID = [("GRID", (0, 0), (-1, -1), 0.5, "black")]
PROSE = [
    "The orchard was planted on the south slope in the autumn, and the young",
    "trees were staked against the wind. In the second summer we picked 40",
    "baskets of pears, which the school bought for its kitchen. The plums did",
    "less well, since a late frost took most of their blossom, and we have",
    "ordered a hardier kind for the coming year, to go in beside the gate.",
]


def read(draw):
    canvas = Canvas(buffer := BytesIO(), invariant=True)
    canvas.setFont("Helvetica", 10)
    draw(canvas)
    canvas.save()
    return read_flat("a.pdf", buffer.getvalue())


def put(canvas, rows, style, at=(72, 400)):
    table = Table(rows, style=style)
    table.wrapOn(canvas, 450, 400)
    table.drawOn(canvas, *at)


def texts(reading):
    return [block.text for block in reading.blocks]


def prose(canvas):
    for n, line in enumerate(PROSE):
        canvas.drawString(72, 760 - 13 * n, line)


@pytest.mark.parametrize(
    "rules",
    [GRID, [("LINEBELOW", (0, 0), (-1, -1), 0.5, "black")], []],
    ids=["grid", "rules across", "no rules"],
)
def test_a_cell_merged_down_rows_is_in_each(rules):
    rows = [["Zone", "Ticket", "Fare"], ["Inner", "Single", "$2"], ["", "Day", "$6"], ["", "Week", "$20"]]
    rows += [["Outer", "Single", "$3"], ["", "Day", "$9"]]
    style = [*rules, ("SPAN", (0, 1), (0, 3)), ("SPAN", (0, 4), (0, 5)), ("VALIGN", (0, 0), (-1, -1), "TOP")]
    lines = texts(read(lambda canvas: put(canvas, rows, style)))
    assert lines[3] == "| Inner | Week | $20 |" and lines[5] == "| Outer | Day | $9 |"


@pytest.mark.parametrize("rules", [GRID, []], ids=["grid", "no rules"])
def test_a_cell_of_three_lines_beside_cells_of_one(rules):
    rows = [["Walk", "Day", "Fee"], ["Coast", "Monday", "$5"], ["Northern\nMoors and\nReservoir", "Friday", "$8"]]
    rows.append(["Woods", "Sunday", "$4"])
    style = [*rules, ("VALIGN", (0, 0), (-1, -1), "MIDDLE")]
    assert "| Northern Moors and Reservoir | Friday | $8 |" in texts(read(lambda canvas: put(canvas, rows, style)))


def test_a_table_set_sideways_on_an_upright_page():
    def draw(canvas):
        prose(canvas)
        canvas.rotate(90)
        put(canvas, [["Tree", "Baskets"], ["Pear", "40"], ["Plum", "7"]], [], at=(200, -300))

    assert texts(read(draw)) == [" ".join(PROSE), "| Tree | Baskets |", "| Pear | 40 |", "| Plum | 7 |"]


def test_each_column_under_two_tiers_has_its_own_names():
    page = [(72, 686, "Kind"), (171, 700, "Spring"), (243, 700, "Autumn")]
    for n, name in enumerate(["Grown", "Picked"] * 2):
        page += [(152 + 37 * n, 686, name), (157 + 37 * n, 672, f"1{n}.5"), (157 + 37 * n, 658, f"2{n}.5")]
    page = sorted([*page, (72, 672, "Pear"), (72, 658, "Plum")], key=lambda item: (-item[1], item[0]))
    header = texts(read_flat("a.pdf", placed(page)))[0]
    assert header == "| Kind | Spring Grown | Spring Picked | Autumn Grown | Autumn Picked |"


def test_a_bullet_is_no_header():
    assert table_row(["•", ""], header=True).kind == "row"


@pytest.mark.parametrize("angle", [0, 30])
def test_a_tiled_watermark_stays_out_of_the_text_and_is_noted_once(angle):
    def draw(canvas):
        for x, y in ((x, y) for x in (60, 250, 420) for y in (400, 600, 733, 747)):
            canvas.saveState()
            canvas.translate(x, y)
            canvas.rotate(angle)
            canvas.setFillGray(0.8)
            canvas.drawString(0, 0, "Draft copy")
            canvas.restoreState()
        prose(canvas)

    assert texts(read(draw)) == [" ".join(PROSE), "Draft copy"]


def test_line_numbers_go_and_a_tables_serial_numbers_stay():
    def numbered(lines):
        page = [
            item for n, line in enumerate(lines, 1) for item in ((40, 760 - 13 * n, str(n)), (72, 760 - 13 * n, line))
        ]
        return texts(read_flat("a.pdf", placed(page)))

    assert numbered(PROSE) == [" ".join(PROSE)]
    assert "| 5 | Quince |" in numbered(["Pear", "Plum", "Apple", "Medlar", "Quince"])


@pytest.mark.parametrize("hides", ["in its ground's colour", "under a grey box"])
def test_text_that_a_box_hides_is_left_out(hides):
    def draw(canvas):
        prose(canvas)
        if hides == "under a grey box":
            canvas.drawString(72, 500, "The code is 4471.")
        canvas.setFillColorRGB(0.3, 0.5, 0.6)
        canvas.rect(60, 490, 200, 30, stroke=0, fill=1)
        if hides != "under a grey box":
            canvas.drawString(72, 500, "The code is 4471.")

    reading = read(draw)
    assert texts(reading) == [" ".join(PROSE)] and reading.report.hidden == 1


def test_a_title_on_a_plate_over_a_line_is_not_struck_out():
    def draw(canvas):
        canvas.line(62, 503, 130, 503)
        canvas.setFillGray(1)
        canvas.rect(69, 495, 54, 16, stroke=0, fill=1)
        canvas.setFillGray(0)
        canvas.drawString(72, 500, "Water cuts")

    assert texts(read(draw)) == ["Water cuts"]


def test_a_page_of_wrong_letters_is_never_passed_as_clean():
    reading = read_flat("a.pdf", pdf(PROSE, [codecs.encode(line, "rot13") for line in PROSE]))
    assert 2 in [*reading.report.unread, *reading.report.by_ocr]


@pytest.mark.parametrize(
    "text",
    [
        "Zamawiający może odstąpić od umowy w ciągu czternastu dni od dnia dostawy.\n" * 5,
        "Vuokralainen maksaa vuokran kuukauden viimeiseen arkipaivaan mennessa.\n" * 5,
        "acgt ggca ttgc gcgc acgg cgcg ggcc gcgg cggc acgc\n" * 5,
        "김철수 박영희 최민준 정다은 강현우 조수빈 윤지호 장예린 임동현 한소율 오승민 신유진 권태양 황보람",
    ],
)
def test_other_languages_and_lists_are_no_cipher(text):
    assert not has_wrong_letters(text)
