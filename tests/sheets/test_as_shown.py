"""A sheet is computed over as Excel shows it."""

from datetime import time
from io import BytesIO
from pathlib import Path

import pytest
import xlsxwriter

from rag_core.library.parsing import parse
from rag_core.reading.number_formats import shown
from rag_core.reading.readers import read
from tests.files import word

SAVED = Path(__file__).parent / "saved"


def book(rows, formats=None, build=None):
    """`formats` are by column, or by the cell's name."""
    with xlsxwriter.Workbook(buffer := BytesIO()) as made:
        sheet = made.add_worksheet("Sheet1")
        for y, row in enumerate(rows):
            for x, cell in enumerate(row):
                code = (formats or {}).get(f"{'ABCDE'[x]}{y + 1}") or (formats or {}).get("ABCDE"[x])
                sheet.write(y, x, cell, made.add_format({"num_format": code}) if code else None)
        if build:
            build(sheet)
    return buffer.getvalue()


PARTS = [["Part", "Cost"], ["Axle", 30], ["Belt", 12], ["Cog", 5]]
TEAMS = [["Team", "Job", "Pay"], ["Red", "Cook", 50], ["", "Waiter", 30], ["Blue", "Cook", 45], ["", "Porter", 20]]
SUBTOTALS = [TEAMS[0], TEAMS[1], ["Red", "Waiter", 30], ["Red subtotal", "", 80], TEAMS[3], ["합계", "", 125]]
YEARS = [
    ["Shop", 2023, "", 2024, ""],
    ["", "Sales", "Rent", "Sales", "Rent"],
    ["Quay", 1, 2, 30, 4],
    ["Hill", 5, 6, 70, 8],
]
CASES = {
    "subtotals": (book(SUBTOTALS), "What is the total pay?", ": 125."),
    "a sum by formula": (
        book(
            PARTS, build=lambda sheet: (sheet.write("A5", "Some"), sheet.write_formula("B5", "=SUM(B2:B3)", None, 42))
        ),
        "What is the total cost?",
        ": 47.",
    ),
    "a sum by arithmetic": (book([*PARTS, ["Everything", 47]]), "What is the total cost?", ": 47."),
    "a firm called Total": (
        book([["Firm", "City", "Cost"], ["Total Oil", "Pau", 4], ["Elm", "Ayr", 5]]),
        "What is the total cost?",
        ": 9.",
    ),
    "labels written once": (book(TEAMS), "What is the total pay in Blue?", ": 65."),
    "a hidden row": (book(PARTS, build=lambda s: s.set_row(2, options={"hidden": True})), "Total cost?", ": 35."),
    "percent": (book([["Part", "Discount"], ["Axle", 0.25], ["Cog", 0.05]], {"B": "0%"}), "Axle's discount?", ": 25%."),
    "currencies": (book(PARTS, {"B": '"$"0', "B3": "[$€-2] 0"}), "What is the total cost?", ": $35; €12."),
    "hours": (
        book([["Worker", "Hours"], ["Al", time(14, 30)], ["Bo", time(11, 45)]], {"B": "h:mm"}),
        "What are the total hours?",
        ": 26:15.",
    ),
    "leading zeros": (
        book([["Town", "Zip"], ["Ware", 501], ["Elk", 72]], {"B": "00000"}),
        "Zip of Ware?",
        "| Ware | 00501",
    ),
    "a header of two rows": (book(YEARS), "What were the total sales in 2024?", ": 100."),
    "two tables": (book([["Bought"], *PARTS, [], ["Scrapped"], *PARTS[:3]]), "Total cost of scrapped parts?", ": 42."),
    "a note": (
        book(PARTS, build=lambda s: s.write_comment("B2", "Free under warranty.")),
        "Is the axle free?",
        "warranty",
    ),
    "order lines": (b"Order,Part\n71,Axle\n71,Cog\n72,Cog\n", "How many different orders are there?", ": 2."),
    "a blank state": (
        b"Bill,State\nA1,Paid\nA2,Unpaid\nA3,Unpaid\nA4,\n",
        "How many bills have a blank state?",
        "1 row matches.",
    ),
    "a sign for each section": (book([*PARTS, ["Rod", -60]], {"B": "+#,##0;-#,##0;0"}), "Total cost?", ": -13."),
    "thousands": (book([PARTS[0], ["Axle", 1400], ["Cog", 2400]], {"B": '0,"K"'}), "Total cost?", ": 3,800."),
    "rounded cells": (book([PARTS[0], ["Axle", 1.4], ["Cog", 2.4]], {"B": "0"}), "Total cost?", ": 3.8."),
    "three decimals": (book([PARTS[0], ["Axle", 1.125], ["Cog", 2.5]], {"B": "0.000"}), "Total cost?", ": 3.625."),
    "francs": (book(PARTS, {"B": '"CHF "#,##0.00'}), "Total cost?", ": CHF 47.00."),
    "rupees as text": ('Part,Cost\nAxle,"₹1,20,000"\nCog,₹500\n'.encode(), "Total cost?", ": ₹120,500."),
    "a stray cell far below": (book(PARTS, build=lambda s: s.write(1_048_575, 40, 7)), "Total cost?", ": 47."),
    "formulas with no result": (
        book([["Part", "Count", "Cost"], ["Axle", 2, "=B2*5"], ["Cog", 3, "=B3*5"]]),
        "What is the total cost?",
        "never calculated",
    ),
    "spellings of a value": (b"Name,Gender\nAl,Male\nBo,male \nCy,Female\n", "How many are male?", "2 rows"),
    "months across": (
        b"Shop,Jan-24,Feb-24,Mar-24,Apr-24\nQuay,1,2,4,8\nHill,16,32,64,128\n",
        "Total for Hill in Q1?",
        ": 112.",
    ),
    "short years": ("날짜,금액\n24.02.11,1\n24.03.05,2\n24.03.09,4\n".encode(), "2024년 3월 금액 합계는?", ": 6."),
}


@pytest.mark.parametrize("case", CASES)
def test_each_kind(add, assistant, case):
    data, question, said = CASES[case]
    add({"a.xlsx" if data.startswith(b"PK") else "a.csv": data}, quick=True)
    assert said in assistant.ask(question).answer


def test_unicode_text_is_a_table():
    text = "".join(f"{part}\t{cost}\r\n" for part, cost in PARTS)
    assert parse("a.txt", text.encode("utf-16")).sheets[0].columns == PARTS[0]


def test_a_table_in_a_word_file_is_computed_over(add, assistant):
    def build(document):
        document.add_heading("Spare parts")
        table = document.add_table(len(PARTS), 2)
        for n, cell in enumerate(cell for row in PARTS for cell in row):
            table.cell(*divmod(n, 2)).text = str(cell)

    add({"a.docx": word(build)}, quick=True)
    assert assistant.ask("What is the total cost of the spare parts?").answer.startswith("Total of Cost: 47.")


def test_a_sheets_summary_is_its_columns(add, assistant):
    add({"a.xlsx": book(SUBTOTALS), "b.md": "The canteen opens at noon. It closes at three."}, quick=True)
    summary = assistant.ask("Summarise all documents").answer
    assert "Pay: 30 – 50; total 125" in summary and "Team: Red (2), Blue (1)" in summary and "opens at noon" in summary


@pytest.mark.slow
def test_a_very_wide_sheet_stays_its_size():
    text = "\n".join(",".join(f"{row}{n}" for n in range(10_000)) for row in ("head", 1, 2, 3))
    assert sum(len(chunk.text) for chunk in parse("a.csv", text.encode()).chunks) < 4 * len(text)


@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_other_workbooks_are_shown_as_an_xlsx_is(suffix):
    """LibreOffice saved the others from `parts.xlsx`."""
    first, other = (read(f"a.{each}", (SAVED / f"parts.{each}").read_bytes()) for each in ("xlsx", suffix))
    text = "\n".join(block.text for block in other.blocks)
    assert text == "\n".join(block.text for block in first.blocks) and other.notices == first.notices
    assert "| Axle | $1,230.50 | 25% | 00515 | 14:30 |" in text and "Free under warranty" in text
    assert "Belt" not in text and "Secret" not in text


def test_a_sum_by_formula_in_an_ods_file(add, assistant):
    add({"parts.ods": (SAVED / "parts.ods").read_bytes()}, quick=True)
    assert ": $1,232.50." in assistant.ask("What is the total cost of the parts?").answer


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_what_is_struck_out_or_raised(add, assistant, suffix):
    data = (SAVED / f"plans.{suffix}").read_bytes()
    assert [block.text for block in read(f"a.{suffix}", data).blocks][-4:] == [
        "| ~~Legacy~~ | ~~500~~ | ~~1 day~~ |",
        "| Plus | 20 | ~~30~~60 days |",
        "| Pro | 40 | 90¹ days |",
        "| Max | ~~99~~ | 5 days |",
    ]
    add({f"plans.{suffix}": data}, quick=True)
    assert "There are 4 plans." in assistant.ask("How many plans are there?").answer
    total = assistant.ask("What is the total fee?")
    assert ": 70." in total.answer and "Struck-out rows were left out: 1." in [
        notice.message for notice in total.notices
    ]


@pytest.mark.parametrize("how", ["group", "filter"])
def test_rows_out_of_view_are_counted_and_the_answer_says_so(add, assistant, how):
    def build(sheet):
        sheet.set_row(2, options={"hidden": True, "level": int(how == "group")})
        if how == "filter":
            sheet.autofilter("A1:B4")
            sheet.filter_column_list("A", ["Axle", "Cog"])

    add({"a.xlsx": book(PARTS, build=build)}, quick=True)
    answer = assistant.ask("What is the total cost?")
    assert ": 47." in answer.answer and [notice.code for notice in answer.notices] == ["rows_folded"]


def test_a_figure_without_a_cell_that_has_digits_is_unsure(add, assistant):
    add({"a.csv": "Part,Cost\nAxle,30\nBelt,about 12\nCog,5\nRod,7\n"}, quick=True)
    answer = assistant.ask("What is the total cost?")
    assert answer.certainty == "unsure" and "“about 12”" in " ".join(notice.message for notice in answer.notices)


@pytest.mark.parametrize("name", ['"Big box', '"Tall" box', '"Two\nlines"'])
def test_a_quote_mark_in_a_tsv_merges_no_rows(name):
    rows = read("a.tsv", f'Part\tCost\n{name}\t1\nPipe 5"\t2\nCog\t4\n'.encode()).blocks[1:]
    assert [row.text[-3] for row in rows] == ["1", "2", "4"]


@pytest.mark.parametrize(
    ("number", "code", "text", "own", "unit"),
    [
        (-0.3, "+0.0%;-0.0%", "-30.0%", -30, "%"),
        (-5, '"$"#,##0_);("$"#,##0)', "($5)", -5, "$"),
        (-5, "#,##0;[Red]#,##0", "-5", -5, ""),
        (0, '0.00;-0.00;"-"', "-", 0, ""),
        (2500, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "2.5K", 2500, ""),
        (1234567, r"[>=100000]##\,##\,##0;##,##0", "12,34,567", 1234567, ""),
        (1.5, "# ?/?", "1 1/2", 1.5, ""),
        (12500, "0.00E+00", "1.25E+04", 12500, ""),
        (3, 'General" kg"', "3 kg", 3, "kg"),
        (5550134, "000-0000", "555-0134", None, ""),
    ],
)
def test_a_format_changes_the_text_and_never_the_number(number, code, text, own, unit):
    cell = shown(number, code)
    assert (cell, cell.number, cell.unit) == (text, own, unit)
