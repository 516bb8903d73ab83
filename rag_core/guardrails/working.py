"""Recomputes the arithmetic behind a figure that a claim works out."""

import ast
import calendar
import operator
import re
from collections.abc import Callable, Iterator, Set
from datetime import date, timedelta
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal
from itertools import product
from typing import NamedTuple

from rag_core.text.quantities import StatedQuantity

COMMON_FACTORS = frozenset("0 1 2 3 4 7 12 24 30 52 60 100 365 1000".split())
"""These need no source: they convert units of time and percentages, or halve and double."""

_OPERATORS: dict[type[ast.AST], Callable[[Decimal, Decimal], Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
_FUNCTIONS: dict[str, Callable[..., Decimal | int]] = {
    "min": min,
    "max": max,
    "abs": abs,
    "ceil": lambda value: value.to_integral_value(ROUND_CEILING),
    "floor": lambda value: value.to_integral_value(ROUND_FLOOR),
    "round": lambda value, places=0: value.quantize(Decimal(1).scaleb(-int(places)), ROUND_HALF_UP),
}
_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "^": "**", "$": "", "€": "", "£": "", "₩": ""})
_DATE = r"(\d{4}-\d\d-\d\d)"
_PERIOD = r" *([+-]) *(\d{1,4}) *(day|week|month|year)s?"
_DATE_STEP = re.compile(rf"{_DATE}(?:{_PERIOD})+")
_DAYS_BETWEEN = re.compile(rf"{_DATE} *- *{_DATE}")
_LONGEST_WORKING = 600
_MOST_OPERANDS = 14


class WorkingError(ValueError):
    """The working is not arithmetic, or uses a number that has no source."""


class WorkedOut(NamedTuple):
    values: list[Decimal]
    dates: list[date]

    def gives(self, figure: StatedQuantity) -> bool:
        parts = [part for day in self.dates for part in ([day.month] if figure.unit == "월" else [day.day, day.year])]
        return figure.value in map(str, parts) or any(is_rounding_of(figure, value) for value in self.values)


def results_of(working: str, known: Set[str]) -> WorkedOut:
    """Computes each step, such as `12 * 12; 144 - 20`. A step may use the known values and earlier results.

    Raises `WorkingError`.
    """
    operands = _decimals(known | COMMON_FACTORS)
    results = WorkedOut([], [])
    for step in filter(str.strip, re.split(r"[;\n]", working[:_LONGEST_WORKING])):
        expression = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", step.partition("=")[0].translate(_SIGNS)).strip()
        try:
            result = _step(expression, operands)
        except (SyntaxError, ArithmeticError, ValueError, TypeError, RecursionError) as error:
            raise WorkingError(step) from error
        if isinstance(result, date):
            results.dates.append(result)
            operands.append(Decimal(result.day))
        else:
            results.values.append(result)
            operands.append(result)
    return results


def is_roughly(figure: StatedQuantity, value: Decimal) -> bool:
    """Such a figure may be a loose rounding, so it is never called false."""
    is_round = figure.value.endswith("00") and figure.value.isdigit()
    return is_round and abs(Decimal(figure.value) - abs(value)) <= abs(value) / 20


def is_rounding_of(figure: StatedQuantity, value: Decimal) -> bool:
    """Says whether the figure is the value, perhaps rounded as far as it is written, or the value as a percentage."""
    if figure.value.count(".") > 1:
        return False
    written = Decimal(figure.value).normalize()
    _, digits, exponent = written.as_tuple()
    # The zeros of 52,300 may stand for rounding. The zero of 40 does not, or 38 would pass for it.
    place = int(exponent) if len(digits) > 1 else min(0, int(exponent))
    values = [abs(value), abs(value) * 100] if figure.unit in ("%", "per", "퍼") else [abs(value)]
    return any(exact.scaleb(-place).to_integral_value(ROUND_HALF_UP) == written.scaleb(-place) for exact in values)


def can_be_worked_out(figure: StatedQuantity, known: list[str], *, steps: int) -> bool:
    """Says whether so many operations on the first few known values give the figure. It is weaker than a working."""
    operands = _decimals(set([value for value in dict.fromkeys(known) if value != figure.value][:_MOST_OPERANDS]))
    values = operands
    for _ in range(steps):
        others = [*operands, Decimal(12)]
        values = list({result for first, second in product(values, others) for result in _combined(first, second)})
        if any(is_rounding_of(figure, value) and _is_close(figure, value) for value in values):
            return True
    return False


def _is_close(figure: StatedQuantity, value: Decimal) -> bool:
    """Some quotient rounds to almost any small number, so a figure that is found by trial must be nearly exact."""
    written = Decimal(figure.value)
    return any(abs(abs(exact) - written) <= written / 500 for exact in (value, value * 100))


def _combined(first: Decimal, second: Decimal) -> Iterator[Decimal]:
    yield from (first + second, abs(first - second), first * second, first * second / 100)
    if first and second:
        yield from (first / second, second / first)


def _decimals(values: Set[str]) -> list[Decimal]:
    return [Decimal(value) for value in values if value.count(".") < 2]


def _step(expression: str, operands: list[Decimal]) -> Decimal | date:
    if match := _DAYS_BETWEEN.fullmatch(expression):
        return Decimal((_date(match[1], operands) - _date(match[2], operands)).days)
    if match := _DATE_STEP.fullmatch(expression):
        day = _date(match[1], operands)
        for sign, count, unit in re.findall(_PERIOD, expression):
            day = _moved(day, int(_operand(Decimal(count), operands)) * (-1 if sign == "-" else 1), unit)
        return day
    tree = ast.parse(re.sub(r"([\d.]+) *%", r"(\1/100)", expression), mode="eval").body
    return _value(tree, operands)


def _value(node: ast.expr, operands: list[Decimal]) -> Decimal:
    match node:
        case ast.Constant(value=int() | float() as number):
            return _operand(Decimal(str(number)), operands)
        case ast.UnaryOp(op=ast.USub(), operand=inner):
            return -_value(inner, operands)
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(left, operands), _value(right, operands))
        case ast.Call(func=ast.Name(id=name), args=arguments) if name in _FUNCTIONS:
            return Decimal(_FUNCTIONS[name](*(_value(argument, operands) for argument in arguments)))
    raise ValueError("not arithmetic")


def _operand(number: Decimal, operands: list[Decimal]) -> Decimal:
    """Accepts a known value, one that is a known percentage (0.05, 1.05 or 0.95 for 5%), or a rounded result."""
    forms = {number, number * 100, abs(number - 1) * 100}
    if forms.isdisjoint(operands) and not any(0 < abs(number - known) <= known / 2000 for known in operands):
        raise ValueError("no source")
    return number


def _date(written: str, operands: list[Decimal]) -> date:
    day = date.fromisoformat(written)
    if day.day != calendar.monthrange(day.year, day.month)[1]:
        _operand(Decimal(day.day), operands)
    return day


def _moved(day: date, count: int, unit: str) -> date:
    if unit in ("day", "week"):
        return day + timedelta(days=count * (7 if unit == "week" else 1))
    year, month = divmod(day.year * 12 + day.month - 1 + count * (12 if unit == "year" else 1), 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))
