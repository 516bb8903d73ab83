import random
from io import BytesIO

import pytest
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from rag_core.errors import UnreadableFileError
from rag_core.reading import read
from tests.files import PICTURE, pdf, placed


def test_headings_paragraphs_and_pages():
    first = [
        "# Leave",
        "",
        "Staff get 25 days of paid leave a year, and may carry over an al-",
        "lowance of five days.",
    ]
    reading = read("a.pdf", pdf(first, ["# Pay", "", "Pay comes monthly.", "", "보증금은 오천만 원이다."]))
    assert reading.pages == 2
    assert [(block.page, block.heading, block.text) for block in reading.blocks] == [
        (1, ("Leave",), "Staff get 25 days of paid leave a year, and may carry over an allowance of five days."),
        (2, ("Pay",), "Pay comes monthly."),
        (2, ("Pay",), "보증금은 오천만 원이다."),
    ]


def test_running_lines_go_and_a_sentence_across_pages_stays_whole():
    bodies = ["The deposit is returned within", "fourteen days. Keys are due at noon.", "Pets need consent."]
    data = pdf(*(["Acme lease", "", body, "", "", f"Page {n} of 3"] for n, body in enumerate(bodies, 1)))
    assert [(block.page, block.text) for block in read("a.pdf", data).blocks] == [
        (1, "The deposit is returned within fourteen days."),
        (2, "Keys are due at noon."),
        (3, "Pets need consent."),
    ]


def test_a_scanned_page_is_named_with_the_remedy(monkeypatch):
    monkeypatch.setenv("PATH", "")
    [notice] = read("a.pdf", pdf(["One."], PICTURE, ["Three."], [])).notices
    assert notice.code == "pages_unread"
    assert notice.message.startswith("Page 2 was not read: it is a picture or scan. Install Tesseract (`")
    assert read("a.pdf", pdf(PICTURE, PICTURE, PICTURE, ["Four."])).notices[0].message.startswith("Pages 1–3 were not")


@pytest.mark.parametrize(
    ("data", "cause"),
    [(pdf(["Secret."], password="pw"), "encrypted"), (pdf(PICTURE), "picture or scan"), (b"%PDF-1.4 cut", "damaged")],
    ids=["encrypted", "scan", "cut"],
)
def test_causes(data, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read("a.pdf", data)


def test_a_damaged_file_is_read_or_refused_in_our_words():
    chance, whole, outcomes = random.Random(2), pdf(["# Title", "Some text."]), set()
    for _ in range(60):
        start = chance.randrange(len(whole))
        try:
            outcomes.add(bool(read("a.pdf", whole[:start] + chance.randbytes(9) + whole[start + 9 :]).blocks))
        except UnreadableFileError:
            outcomes.add(False)
    assert outcomes == {True, False}


def texts(data):
    return [block.text for block in read("a.pdf", data).blocks]


LEFT = [
    "The pump draws its water from the",
    "lower tank and sends it through the",
    "filter before any of it can reach the",
    "boiler, which stands in the cellar.",
]
RIGHT = [
    "A second valve lets the steam out",
    "when the pressure rises above the",
    "limit that is stamped on the plate",
    "beside the gauge near the door.",
]


@pytest.mark.parametrize("stored", ["by column", "right first", "across"])
def test_columns_are_read_in_order_however_they_are_stored(stored):
    left, right = ([(x, 700 - 12 * n, line) for n, line in enumerate(lines)] for x, lines in ((60, LEFT), (300, RIGHT)))
    page = {
        "by column": left + right,
        "right first": right + left,
        "across": [line for pair in zip(left, right, strict=True) for line in pair],
    }
    reading = read("a.pdf", placed([*page[stored], (60, 740, "Plumbing of the old mill house and yard", 18)]))
    assert " ".join(block.text for block in reading.blocks) == " ".join(LEFT + RIGHT)
    assert reading.blocks[0].heading == ("Plumbing of the old mill house and yard",)


def test_a_footnote_is_kept_out_of_the_sentence():
    first = [
        (60, 700, "The twenty-four keys are handed over at noon on the first day of the"),
        (60, 80, "1 Unless it is a holiday.", 8),
    ]
    second = [(60, 700, "tenancy. The office is open for all twenty-"), (60, 688, "four hours.")]
    assert [(block.page, block.kind, block.text) for block in read("a.pdf", placed(first, second)).blocks] == [
        (1, "paragraph", "The twenty-four keys are handed over at noon on the first day of the tenancy."),
        (1, "note", "1 Unless it is a holiday."),
        (2, "paragraph", "The office is open for all twenty-four hours."),
    ]


@pytest.mark.parametrize("turn", [0, 90])
def test_a_financial_statement_keeps_its_rows_and_the_whole_name_of_each_column(turn):
    first = [
        (322, 712, "Year ended"),
        *[(300, 700, "2024"), (370, 700, "2023")],
        *[(60, 686, "Revenue"), (285, 686, "$"), (305, 686, "1"), (355, 686, "$"), (375, 686, "25")],
        (60, 672, "Costs:"),
        *[(70, 658, "Impairment"), (372, 658, "(12)")],
    ]
    second = [(60, 700, "Tax"), (305, 700, "3"), (375, 700, "4"), (60, 686, "Profit"), (305, 686, "5"), (375, 686, "6")]
    header = "| | Year ended 2024 | Year ended 2023 |"
    assert texts(placed(first, second, turn=turn)) == [
        *(header, "| Revenue | $1 | $25 |", "| Costs: | | |", "| Impairment | | (12) |"),
        *(header, "| Tax | 3 | 4 |", "| Profit | 5 | 6 |"),
    ]


def test_a_cell_that_wraps_stays_in_its_row():
    rows = [
        ("Code", ["Meaning"], "Action"),
        ("E1", ["The lid is open or", "badly seated"], "Close it"),
        ("E2", ["No water"], "Fill it"),
    ]
    page = [
        piece
        for n, (code, meaning, action) in enumerate(rows)
        for piece in [
            (60, 700 - 28 * n, code),
            *((150, 700 - 28 * n - 12 * k, line) for k, line in enumerate(meaning)),
            (300, 700 - 28 * n, action),
        ]
    ]
    assert texts(placed(page))[1] == "| E1 | The lid is open or badly seated | Close it |"


def test_a_font_with_no_unicode_map_gives_a_warning_and_no_garbage(monkeypatch):
    monkeypatch.setenv("PATH", "")
    canvas = Canvas(buffer := BytesIO(), pageCompression=0)
    canvas.drawString(72, 700, "This page is fine.")
    canvas.showPage()
    pdfmetrics.registerFont(TTFont("Vera", "Vera.ttf"))
    canvas.setFont("Vera", 11)
    canvas.drawString(72, 700, "àéîõü çñß åøæ " * 4)
    canvas.save()
    reading = read("a.pdf", buffer.getvalue().replace(b"/ToUnicode", b"/NoUnicode"))
    assert [block.text for block in reading.blocks] == ["This page is fine."]
    assert reading.notices[0].message.startswith("Page 2 was not read: it is in a font")
