"""Beside a computed answer: its chart, its rows, and controls that change its query."""

from typing import Any, get_args

import streamlit as st

from pages.widgets import markup, session
from pages.widgets.clicks import download
from pages.widgets.phrases import language, localised, t
from rag_core.errors import InputError
from rag_core.schemas import Computation, Exchange, Filter, Group, TableQuery
from rag_core.schemas.tables import Operation, Period
from rag_core.server.services import ANSWERS_AT_ONCE
from rag_core.sheets.describing import filter_in_words, group_name, measure_of
from rag_core.sheets.matching_rows import matching_rows

_MOST_ROWS = 100
_MOST_BARS = 60
_TESTS = ("=", "≠", "≥", "≤", "contains", "blank")


def show(exchange: Exchange, computation: Computation) -> None:
    try:
        header, *rows = matching_rows(computation, session.current().library.corpus(), _MOST_ROWS)
    except InputError as error:
        markup.show_notice(localised(error))
        return
    _show_chart(computation)
    with (
        st.expander(
            t("chat_page.change_query"),
            expanded=bool(exchange.answer and exchange.answer.refused),
            icon=":material/tune:",
        ),
        st.form(f"query-{exchange.exchange_id}", border=False),
    ):
        query = _edit_query(computation)
        if st.form_submit_button(t("chat_page.compute"), type="primary"):
            _ask(exchange, computation, query)
    with st.expander(t("chat_page.matching_rows"), icon=":material/table_rows:"):
        st.html(download("rows", str(exchange.exchange_id), t("chat_page.download_rows")))
        if len(rows) == _MOST_ROWS:
            st.caption(t("chat_page.first_rows", count=_MOST_ROWS))
        st.html(markup.table(header, rows, "fn-rows"))


def _show_chart(computation: Computation) -> None:
    query = computation.query
    figures = [figure for figure in computation.figures if figure.value is not None]
    if not (query.groups and 1 < len(figures) <= _MOST_BARS) or len({figure.unit for figure in figures}) > 1:
        return
    scale = 3600 if figures[0].unit == ":" else 1  # times are charted in hours
    points = [{"group": " · ".join(figure.group), "value": float(figure.value or 0) / scale} for figure in figures]
    group = {"field": "group", "type": "nominal", "sort": None, "title": query.groups[0].column}
    value = {"field": "value", "type": "quantitative", "title": measure_of(query, language())}
    encoding = {"x": group, "y": value} if query.groups[0].period else {"y": group, "x": value}
    mark = {"type": "bar", "tooltip": True, "color": "#2f8f88"}
    st.vega_lite_chart({"data": {"values": points}, "mark": mark, "encoding": encoding}, width="stretch")


def _edit_query(computation: Computation) -> TableQuery:
    """Shows the controls for the query, and returns the query that they describe."""
    query = computation.query
    names = [column.name for column in computation.columns]
    operations = get_args(Operation)
    nothing = t("chat_page.nothing")
    left, right = st.columns(2)
    operation = left.selectbox(
        t("chat_page.operation"),
        operations,
        operations.index(query.operation),
        lambda name: t(f"sheets.operation_{name}"),
    )
    index = names.index(query.column) if query.column in names else None
    column = right.selectbox(t("chat_page.of_column"), names, index, placeholder=nothing)
    numbers = [column.name for column in computation.columns if column.kind == "number"]
    times, per = (
        side.selectbox(t(label), numbers, numbers.index(name) if name in numbers else None, placeholder=nothing)
        for side, label, name in ((left, "chat_page.times", query.times), (right, "chat_page.per", query.per))
    )
    groups = [
        Group(column=column.name, period=period)
        for column in computation.columns
        for period in ((None, *get_args(Period)) if column.kind == "date" else (None,))
    ]
    grouped_by = st.multiselect(
        t("chat_page.grouped_by"),
        groups,
        query.groups,
        lambda group: group_name(group.column, group.period, language()),
        placeholder=nothing,
    )
    conditions = query.filter.conjuncts() if query.filter else []
    indexes = range(len(conditions))
    kept_indexes = st.multiselect(
        t("chat_page.conditions"),
        indexes,
        list(indexes),
        lambda n: filter_in_words(conditions[n], language()),
        placeholder=nothing,
    )
    changes = {"operation": operation, "column": column, "times": times, "per": per, "groups": grouped_by}
    new_filter = Filter.all_of([*(conditions[n] for n in kept_indexes), *_add_condition(names)])
    return query.model_copy(update=changes | {"filter": new_filter})


def _add_condition(names: list[str]) -> list[Filter]:
    """Shows the controls for one more condition. Returns it in a list, which is empty if no column is chosen."""
    left, middle, right = st.columns([3, 2, 3])
    column = left.selectbox(t("chat_page.add_condition"), names, None, placeholder=t("chat_page.nothing"))
    words = {"contains": t("chat_page.contains"), "blank": t("sheets.empty")}
    sign = middle.selectbox(t("chat_page.test"), _TESTS, format_func=lambda option: words.get(option, option))
    value = right.text_input(t("chat_page.value")).strip()
    arguments: dict[str, Any]
    if sign == "≥":
        arguments = {"op": "range", "low": value}
    elif sign == "≤":
        arguments = {"op": "range", "high": value}
    else:
        arguments = {"op": sign if sign in words else "is", "values": [value] if value else []}
    condition = Filter(column=column, **arguments)
    if sign == "≠":
        condition = Filter(op="not", parts=[condition])
    return [condition] if column else []


def _ask(exchange: Exchange, computation: Computation, query: TableQuery) -> None:
    try:
        with ANSWERS_AT_ONCE:
            answer = session.current().assistant.compute(computation.table, query, language=language())
    except InputError as error:
        markup.show_notice(localised(error), "error")
        return
    saved = session.conversations()
    saved.set_answer(saved.add_question(exchange.conversation_id, answer.trace.question, []), answer)
    st.session_state.pop("looking_at", None)
    st.rerun()
