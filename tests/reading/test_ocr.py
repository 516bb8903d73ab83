import shutil

import pytest

from rag_core.reading import ocr, read
from tests.files import PICTURE, pdf, saved, scan

SENTENCE = "The boiler must be inspected every October by a registered engineer."


@pytest.mark.parametrize("turn", [0, 90, 180])
def test_a_picture_of_a_page_whichever_way_up(tesseract, turn):
    [block] = read("scan.png", saved(scan(SENTENCE).rotate(turn, expand=True), "PNG")).blocks
    assert (block.text, block.by_ocr) == (SENTENCE, True)


def test_korean_keeps_its_spaces(tesseract):
    [block] = read("scan.jpg", saved(scan("계약이 끝나면 보증금을 임차인에게 돌려준다."), "JPEG")).blocks
    assert "보증금을 임차인에게" in block.text


def test_a_picture_with_no_words_is_still_named(tesseract):
    assert read("a.pdf", pdf(["One."], PICTURE)).notices[0].message == "Page 2 was not read: it is a picture or scan."


def test_a_scanned_page_is_read_by_the_next_add_once_tesseract_is_there(tesseract, add, assistant, monkeypatch):
    files = {"flat.pdf": pdf(["Pets need consent."], scan(SENTENCE), ["Keys are due at noon."])}
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        assert "Page 2 was not read" in add(files, quick=True)[0].notices[0].message
        assert add(files, quick=True)[0].status == "unchanged"
    [result] = add(files)
    assert (result.status, result.notices) == ("replaced", [])
    assert add(files)[0].status == "unchanged"
    [citation] = assistant.ask("When must the boiler be inspected?").citations
    assert (citation.quote, citation.place) == (SENTENCE, "flat.pdf, p. 2, OCR")


def test_tesseract_is_found_where_its_windows_installer_puts_it(tesseract, tmp_path, monkeypatch):
    (folder := tmp_path / "Tesseract-OCR").mkdir()
    (folder / "tesseract").symlink_to(shutil.which("tesseract"))
    monkeypatch.setenv("PATH", "")
    assert ocr.languages() == ()
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path))
    assert ocr.languages() == ("eng", "kor")
