"""A workbook's cell: the text that it shows, with what that text does not tell."""

from decimal import Decimal

NOT_CALCULATED = "(not calculated)"
"""This is shown for a formula that was saved without its result."""


class TypedCell(str):
    __slots__ = ("callout", "number", "unit")
    number: Decimal | None
    """The cell's own value. A percentage is in hundredths, and a length of time in seconds."""
    unit: str
    callout: str
    """What its row is, if that is a total or is folded away."""

    def __new__(cls, text: str, number: Decimal | None = None, unit: str = "", callout: str = "") -> "TypedCell":
        cell = super().__new__(cls, text)
        cell.number, cell.unit, cell.callout = number, unit, callout
        return cell


def in_row(cell: str, callout: str) -> TypedCell:
    return (
        TypedCell(cell, cell.number, cell.unit, callout)
        if isinstance(cell, TypedCell)
        else TypedCell(cell, callout=callout)
    )


def own_number(cell: str) -> Decimal | None:
    return cell.number if isinstance(cell, TypedCell) else None


def plain(cell: str) -> str:
    """Gives a cell's own number in plain digits, or else its text."""
    return f"{cell.number:f}" if isinstance(cell, TypedCell) and cell.number is not None else cell
