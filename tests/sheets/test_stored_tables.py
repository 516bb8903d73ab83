"""A sheet's typed cells are stored beside its original, and files of one shape can be asked about together."""

import shutil
import threading

import pytest

from rag_core import Assistant, Library, Settings
from rag_core.sheets import tool
from tests.sheets.test_as_shown import PARTS, book

SCALED = book([PARTS[0], ["Axle", 1400], ["Cog", 2400]], {"B": '0,"K"'})


def tables_in(library):
    return list((library.settings.data / "tables").glob("*"))


def test_erasing_a_document_erases_its_tables(library, add):
    add({"a.xlsx": SCALED, "b.csv": "Town,Rain\nAyr,3\nEly,4\n"}, quick=True)
    assert len(tables_in(library)) == 2
    library.remove("a.xlsx")
    assert len(tables_in(library)) == 1


def test_a_backup_has_the_tables(library, add, tmp_path):
    add({"a.xlsx": SCALED}, quick=True)
    library.backup(tmp_path / "backup.zip")
    settings = Settings(data=tmp_path / "restored")
    Library.restore(tmp_path / "backup.zip", settings)
    answer = Assistant(Library(settings)).ask("What is the total cost?")
    assert answer.certainty == "sure" and ": 3,800." in answer.answer


def test_a_sheet_without_its_tables_is_unsure_until_it_is_read_again(library, add, assistant):
    add({"a.xlsx": book(PARTS)}, quick=True)
    shutil.rmtree(library.settings.data / "tables")
    before = assistant.ask("What is the total cost?")
    assert before.certainty == "unsure" and ": 47." in before.answer
    for _ in range(2):
        library.uploads.queue_some(library.uploads.outdated())
    assert len(library.uploads.jobs()) == 1
    library.uploads.work(lambda progress: None, threading.Event())
    assert assistant.ask("What is the total cost?").certainty == "sure"


@pytest.fixture
def stores(add):
    add(
        {f"store_{n:03}.csv": f"Product,Sales\nTea,{n}\n{'Rice' if n % 2 else 'rice'},100\n" for n in range(1, 21)},
        quick=True,
    )


@pytest.mark.parametrize(
    ("question", "figures"),
    [
        ("What are the total sales across all stores?", {(): 2210}),
        ("total sales of rice in all stores", {(): 2000}),
        ("total sales for store 17", {(): 117}),
        ("Which store has the highest total sales?", {("store_020",): 120}),
        ("What are the total sales?", {(f"store_{n:03}",): 100 + n for n in range(1, 21)}),
    ],
)
def test_files_of_one_shape(stores, assistant, question, figures):
    computation = assistant.ask(question).computation
    assert {tuple(figure.group): figure.value for figure in computation.figures} == figures
    assert assistant.compute(computation.table, computation.query).computation.figures == computation.figures


def test_a_model_can_query_files_of_one_shape_as_one_table(stores, library):
    [source] = tool.query(library.corpus(), 'SELECT sum("Sales") FROM store_001_all').sources
    assert "| 2210 |" in source.text and len(source.origins) == 20
