"""The bin, earlier revisions, and the quotes that saved work has of an erased text."""

import threading
import time

import pytest

from rag_core import Library
from rag_core.library import sync
from rag_core.review.cells import correction

PAY = "What is the director paid?"


@pytest.fixture
def folder(tmp_path, library, monkeypatch):
    monkeypatch.setattr(sync, "SETTLE_SECONDS", 0)
    (folder := tmp_path / "shared").mkdir()
    (folder / "pay.txt").write_text("The director is paid 700 quetzals.")
    (folder / "menu.txt").write_text("Lunch is soup.")
    library.sync(folder)
    return folder


def is_stored(data_folder, text):
    return any(path.is_file() and text in path.read_bytes() for path in data_folder.rglob("*"))


def saved_answer(library, assistant, question=PAY):
    saved = library.conversations()
    exchange = saved.add_question(saved.start("Pay").conversation_id, question)
    saved.set_answer(exchange, assistant.ask(question))
    return lambda: saved.exchange(exchange).answer.answer


@pytest.mark.parametrize("name", ["pay.txt", "wages.txt"])
def test_a_file_that_leaves_and_returns_gets_its_review_row_back(library, assistant, folder, tmp_path, name):
    reviews, [pay] = library.reviews(), library.scope(documents=["pay.txt"])
    review = reviews.get(reviews.start("Pay", [PAY], [document := f"d{pay.document}"]))
    reviews.put(review.review_id, pay, PAY, assistant.ask(PAY))
    reviews.decide(review, document, PAY, correction("700 a week", library.passages(document)[0], "ann"))
    answer = saved_answer(library, assistant)

    (folder / "pay.txt").rename(tmp_path / "away.txt")
    library.sync(folder)
    assert [binned.source for binned in library.bin()] == ["pay.txt"] and reviews.grid(review).rows == []
    assert "700" not in assistant.ask(PAY).answer and "in the bin" in answer()

    (tmp_path / "away.txt").rename(folder / name)
    Library().sync(folder)
    [row] = reviews.grid(review).rows
    assert (row.document_id, row.source, row.decisions[0].answer) == (document, name, "700 a week")
    assert library.bin() == [] and "700" in assistant.ask(PAY).answer and "700" in answer()


def test_the_bin_can_be_emptied(library, folder, footnote, data_folder):
    (folder / "pay.txt").unlink()
    library.sync(folder)
    assert "pay.txt" in footnote("bin").stdout and is_stored(data_folder, b"quetzals")
    assert "removed" in footnote("bin", "--empty").stdout and not is_stored(data_folder, b"quetzals")


def test_the_bin_keeps_a_document_for_thirty_days(library, folder, data_folder, monkeypatch):
    (folder / "pay.txt").unlink()
    library.sync(folder)
    now = time.time()
    for days, is_kept in ((29, True), (31, False)):
        monkeypatch.setattr(time, "time", lambda days=days: now + days * 86400)
        assert bool(Library().bin()) == is_kept == is_stored(data_folder, b"quetzals")


def test_erasing_a_document_takes_its_quotes_out_of_saved_answers(library, assistant, folder, data_folder):
    pay, lunch = saved_answer(library, assistant), saved_answer(library, assistant, "What is for lunch?")
    library.remove("pay.txt")
    assert "erased" in pay() and "soup" in lunch() and not is_stored(data_folder, b"quetzals")


@pytest.mark.parametrize("when", ["at the upload", "later"])
def test_a_replaced_file_can_be_erased(library, assistant, add, footnote, data_folder, when):
    add({"pay.txt": "The director is paid 700 quetzals."})
    answer = saved_answer(library, assistant)
    library.uploads.add([("pay.txt", b"The director is paid a salary.")], erase_earlier=when == "at the upload")
    library.uploads.work(lambda progress: None, threading.Event())
    if when == "later":
        assert "quetzals" in answer() and footnote("remove", "--earlier", "pay.txt").returncode == 0
    assert "erased" in answer() and not is_stored(data_folder, b"quetzals")
    assert "a salary" in assistant.ask(PAY).answer
