"""What is known of a table without reading its rows. It is kept in the footer of the table's Parquet file."""

from datetime import date
from decimal import Decimal

from pydantic import BaseModel

from rag_core.schemas.tables import ColumnKind

MOST_VALUES = 3000
LONGEST_VALUE = 80
FOOTER_KEY = b"footnote"


class ColumnProfile(BaseModel, frozen=True):
    name: str
    kind: ColumnKind
    size: int
    blanks: int
    different: int
    values: dict[str, int] = {}
    """How often each value occurs, commonest first. It leaves out long values, and is empty if there are too many."""
    example: str = ""
    unread: int = 0
    """In a column of numbers or dates, how many cells hold something else."""
    lost: str = ""
    """One of those that has digits or is an error, so that a figure without it may be wrong."""
    unclear: tuple[str, str] | None = None
    """A cell that keeps the column from being read as numbers or dates, and what is unclear about it."""
    units: list[str] = []
    places: int = 0
    numbers: tuple[Decimal, Decimal] | None = None
    """The least and the greatest."""
    dates: tuple[date, date] | None = None
    date_parts: set[str] = set()
    has_times: bool = False


class TableProfile(BaseModel, frozen=True):
    columns: list[ColumnProfile]
    left_out: int = 0
    """How many rows are the table's own totals and remarks. With its totals, everything would count twice."""
    struck: int = 0
    folded: int = 0
    """How many of its rows are out of view, in a closed group or behind a filter."""
    filled_down: list[str] = []
    """The names of the columns whose labels were copied into the blank cells below them."""
