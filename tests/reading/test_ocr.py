import shutil
import threading
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image

from rag_core import FootnoteError
from rag_core.reading import ocr, read
from tests.files import PICTURE, pdf, saved, scan

SENTENCE = "The boiler must be inspected every October by a registered engineer."


@pytest.mark.parametrize("turn", [0, 90, 180])
def test_a_picture_of_a_page_whichever_way_up(tesseract, turn):
    [block] = read("scan.png", saved(scan(SENTENCE).rotate(turn, expand=True), "PNG")).blocks
    assert (block.text, block.by_ocr) == (SENTENCE, True)


def test_korean_keeps_its_spaces(tesseract):
    """The picture is saved, since what a machine would draw depends on its fonts."""
    [block] = read("scan.png", Path(__file__).with_name("korean-scan.png").read_bytes()).blocks
    assert "보증금을 임차인에게" in block.text


def test_a_korean_page_whose_font_is_not_in_the_pdf_is_not_shown_blank(library, add, missing):
    add({"lease.pdf": pdf(["계약이 끝나면 보증금을 임차인에게 돌려준다."])}, quick=True)
    try:
        shown = library.page_image(library.passages("lease.pdf")[0].passage_id, 1, "보증금을")
    except FootnoteError as error:
        assert "Korean font" in str(error)
        missing("No Korean font is installed")
    darkest, _ = Image.open(BytesIO(shown.jpeg)).convert("L").getextrema()
    assert darkest < 128 and shown.boxes


@pytest.mark.parametrize(("script", "cause"), [("exit 3", "failed with status 3"), ("exec /bin/sleep 9", "took more")])
def test_a_crash_or_a_time_out_is_blamed_on_tesseract(tmp_path, monkeypatch, script, cause):
    (tmp_path / "tesseract").write_text(f'#!/bin/sh\n[ "$1" = --list-langs ] && echo eng kor && exit\n{script}\n')
    (tmp_path / "tesseract").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(ocr, "_SECONDS", 1)
    [notice] = read("flat.pdf", pdf(["Pets need consent."], scan(SENTENCE))).notices
    assert notice.code == "ocr_failed" and cause in notice.message
    with pytest.raises(FootnoteError, match=cause):
        read("scan.png", saved(scan(SENTENCE), "PNG"))


def test_a_second_request_for_ocr_adds_to_the_first(tesseract, library, add):
    add({"flat.pdf": pdf([SENTENCE], ["Keys are due at noon on the last day of the lease."])}, quick=True)
    for page in (1, 2):
        library.read_again("flat.pdf", by_ocr=[page])
        library.uploads.work(lambda progress: None, threading.Event())
    assert [passage.by_ocr for passage in library.passages("flat.pdf")] == [True, True]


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
