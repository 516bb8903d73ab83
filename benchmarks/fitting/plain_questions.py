"""Makes the plainest questions about a table from its own headers. The labelled sets have too few of them."""

import random
import re
from collections.abc import Iterator

from rag_core.schemas import Filter, Group, TableQuery
from rag_core.sheets.executing import execute
from rag_core.sheets.tables import Table
from rag_core.text.language import language_of

# Each is asked for an operation, with no condition, with one, or by a group.
_ENGLISH = {
    ("count", "all"): ["How many {rows} are there?", "how many rows are there", "number of {rows}", "count the {rows}"],
    ("count", "some"): [
        "How many {rows} are {value}?",
        "how many are {value}",
        "Number of {rows} with {label} {value}",
    ],
    ("count", "by"): ["How many {rows} per {label}?", "Count {rows} by {label}", "number of {rows} for each {label}"],
    ("sum", "all"): [
        "What is the total {amount}?",
        "Total {amount}?",
        "sum of {amount}",
        "What is the total {amount} of the {rows}?",
    ],
    ("sum", "some"): ["What is the total {amount} for {value}?", "total {amount} in {value}"],
    ("sum", "by"): ["total {amount} by {label}", "What is the total {amount} for each {label}?"],
    ("average", "all"): ["What is the average {amount}?"],
    ("average", "by"): ["average {amount} by {label}", "average {amount} per {label}"],
    ("highest", "all"): ["What is the highest {amount}?"],
    ("lowest", "all"): ["What is the lowest {amount}?"],
}
_KOREAN = {
    ("count", "all"): ["전체 몇 건이야?", "{rows} 건수는?"],
    ("count", "some"): ["{value} 몇 건이야?", "{label} {value}인 건은 몇 건인가요?"],
    ("count", "by"): ["{label}별 건수", "{label}별 {rows} 수는?"],
    ("sum", "all"): ["{amount} 합계는?", "총 {amount} 얼마야?"],
    ("sum", "some"): ["{value} {amount} 합계는?"],
    ("sum", "by"): ["{label}별 {amount} 합계"],
    ("average", "all"): ["{amount} 평균은?"],
    ("average", "by"): ["{label}별 평균 {amount}"],
    ("highest", "all"): ["가장 높은 {amount}은?"],
}
_FEW_VALUES = 12


def plain_questions(table: Table, count: int) -> Iterator[tuple[str, dict[str, float]]]:
    """Yields each question with its figures, by the name of their group."""
    chance = random.Random(table.name)
    amounts = [column for column in table.columns if column.kind == "number" and not column.profile.unclear]
    labels = [
        column for column in table.columns if column.kind == "text" and 1 < column.profile.different <= _FEW_VALUES
    ]
    forms = _KOREAN if language_of(table.origins[0].header.text) == "ko" else _ENGLISH
    rows = re.split(r"[_ ]", table.name.partition(".")[0])[-1]
    for operation, scope in chance.choices(list(forms), k=count) if amounts and labels else []:
        amount, label = chance.choice(amounts), chance.choice(labels)
        value = chance.choice(list(label.profile.values))
        query = TableQuery.model_validate(
            {
                "operation": operation,
                "column": None if operation == "count" else amount.name,
                "filter": Filter(op="is", column=label.name, values=[value]) if scope == "some" else None,
                "groups": [Group(column=label.name)] if scope == "by" else [],
            }
        )
        words = {"rows": rows, "value": value, "amount": _spoken(amount.name), "label": _spoken(label.name)}
        figures = {"".join(figure.group): float(figure.value or 0) for figure in execute(table, query).figures}
        yield chance.choice(forms[operation, scope]).format(**words), figures


def _spoken(header: str) -> str:
    return re.sub(r" ?\(.*", "", header).replace("_", " ").lower()
