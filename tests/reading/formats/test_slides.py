import pptx
import pytest
from pptx.util import Inches

from rag_core.errors import UnreadableFileError
from rag_core.reading import read_flat
from tests.files import converted, saved

CARDS = ["Bronze", "$10 a month", "Silver", "$25 a month"]


def deck():
    made = pptx.Presentation()
    shown, hidden = (made.slides.add_slide(made.slide_layouts[5]) for _ in range(2))
    shown.shapes.title.text, hidden.shapes.title.text = "Plans", "Old prices"
    hidden.element.set("show", "0")
    for n in (0, 2, 1, 3):
        box = shown.shapes.add_textbox(Inches(1 + 2 * (n & 2)), Inches(2 + n % 2), Inches(3), Inches(0.8))
        box.text = CARDS[n]
    return saved(made)


def check(name, data):
    reading = read_flat(name, data)
    text = " ".join(block.text for block in reading.blocks)
    assert sorted(CARDS, key=text.index) == CARDS and "Old prices" not in text and reading.report.hidden == 1


def test_cards_stay_together_and_a_hidden_slide_is_left_out():
    check("a.pptx", deck())


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["ppt", "odp"])
def test_in_other_formats_too(libreoffice, kind, monkeypatch):
    check(f"a.{kind}", data := converted("a.pptx", deck(), kind))
    if kind == "ppt":
        monkeypatch.setenv("PATH", "")
        with pytest.raises(UnreadableFileError, match=r"install LibreOffice, or save it as \.pptx"):
            read_flat("a.ppt", data)
