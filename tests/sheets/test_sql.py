import pyarrow as pa
import pytest

from rag_core.errors import InputError
from rag_core.sheets import tool
from rag_core.sheets.sql_sandbox import run

TABLES = {'odd "name"': pa.table({"n": [1, 2, 3]}), "t": pa.table({"word": ["Male", "male", None]})}


@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        ('SELECT sum(n) FROM "odd ""name"""', [["6"]]),
        ("WITH kept AS (FROM t WHERE word = 'MALE') SELECT count(*) FROM kept;", [["2"]]),
        ("SELECT 0.1 + 0.2, 1 / 3, DATE '2025-01-31' + INTERVAL 1 MONTH", [["0.3", "0.333333333333", "2025-02-28"]]),
    ],
)
def test_one_select_runs(sql, rows):
    assert run(sql, TABLES, 10).rows == rows


def test_a_table_can_be_described_and_rows_are_capped():
    assert run("DESCRIBE t", TABLES, 10).rows[0][:2] == ["word", "VARCHAR"]
    result = run("SELECT * FROM range(1000000)", {}, 10)
    assert (len(result.rows), result.has_more) == (10, True)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT * FROM '{file}'",
        "SELECT * FROM read_csv('{file}')",
        "SELECT * FROM read_text('{file}')",
        "SELECT * FROM glob('{file}')",
        'WITH "{file}" AS (SELECT * FROM \'{file}\') SELECT * FROM "{file}"',
        "SELECT * FROM query('FROM read_text(''{file}'')')",
        "COPY t TO '{file}'",
        "ATTACH '{file}.db'",
        "INSTALL httpfs",
        "SET enable_external_access = true",
        "DELETE FROM t",
        "SELECT 1; SELECT 2",
        "SELECT * FROM duckdb_settings()",
        "SELECT current_setting('secret_directory')",
        "SELEKT",
    ],
)
def test_nothing_else_does(sql, tmp_path):
    (file := tmp_path / "own.csv").write_text("word\nquetzal\n")
    reason = run(sql.format(file=file), TABLES, 10)
    assert isinstance(reason, str) and "quetzal" not in reason
    assert list(tmp_path.iterdir()) == [file] and file.read_text() == "word\nquetzal\n"


def test_a_query_that_runs_too_long_is_stopped(library, monkeypatch):
    monkeypatch.setattr(tool, "MOST_SECONDS", 2)
    with pytest.raises(InputError, match="stopped"):
        tool.query(library.corpus(), "SELECT sum(hash(a.range * b.range)) FROM range(1000000) a, range(1000000) b")


def test_cells_are_typed_as_people_write_them_and_totals_are_left_out(add, library):
    rows = (
        'Sales report\n\nItem;Price;Sold\nTea;"£1,200.50";3 March 2025\nJam ;£10.00;4 April 2025\nTotal;"£1,210.50";\n'
    )
    add({"2025 sales.csv": rows})
    [result] = tool.query(library.corpus(), 'SELECT sum(Price), max(Sold), min(Item) FROM "2025 sales"').sources
    assert "| 1210.5" in result.text and "| 2025-04-04 | Jam |" in result.text
