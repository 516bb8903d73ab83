import random

import pytest

from rag_core.errors import UnreadableFileError
from rag_core.reading import read
from tests.files import PICTURE, pdf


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


def test_a_scanned_page_is_named():
    [notice] = read("a.pdf", pdf(["One."], PICTURE, ["Three."], [])).notices
    assert (notice.code, notice.message) == ("pages_unread", "Page 2 was not read: it is a picture or scan.")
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
