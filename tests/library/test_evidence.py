import threading
from io import BytesIO

import pytest
from PIL import Image

from rag_core import Library, Settings
from tests.files import pdf, placed, saved, scan

QUOTE = "The rent is 900 pounds a month."


def ink_outside(image):
    picture = Image.open(BytesIO(image.jpeg)).convert("L")
    for left, top, right, bottom in image.boxes:
        picture.paste(
            255,
            (
                int(left * picture.width) - 6,
                int(top * picture.height) - 6,
                int(right * picture.width) + 12,
                int(bottom * picture.height) + 6,
            ),
        )
    return picture.point(lambda shade: 255 * (shade < 100)).getbbox()


@pytest.mark.parametrize("kind", ["upright", "rotated", "scanned"])
def test_the_boxes_cover_the_quote_and_little_else(tesseract, add, library, kind):
    files = {
        "upright": pdf([QUOTE]),
        "rotated": placed([(100, 500, QUOTE)], turn=90),
        "scanned": saved(scan(QUOTE).rotate(90, expand=True), "PNG"),
    }
    add({"lease": files[kind]}, quick=True)
    image = library.page_image("p1", 1, QUOTE)
    assert ink_outside(image) is None
    assert sum((right - left) * (bottom - top) for left, top, right, bottom in image.boxes) < 0.03
    assert ink_outside(library.page_image("p1", 1, "900 pounds")) is not None


def test_a_quote_that_crosses_pages_is_marked_on_both(add, library):
    add(
        {"a.pdf": pdf(["The deposit is returned to the tenant within"], ["fourteen days of leaving. Keys are due."])},
        quick=True,
    )
    quote = library.passages("a.pdf")[0].text
    assert [len(library.page_image("p1", page, quote).boxes) for page in (1, 2)] == [1, 1]


def test_queued_uploads_survive_a_restart_and_keep_their_order(library):
    library.uploads.add([("a.txt", b"One.")])
    library.uploads.add([("a.txt", b"Two."), ("b.txt", b"")], document_class="trace")
    later = Library(Settings())
    later.uploads.work(lambda progress: None, threading.Event())
    assert [job.state for job in later.uploads.jobs()] == ["added", "replaced", "failed"]
    assert later.original("a.txt") == b"Two."
