"""The answer for one table: its figure with what was assumed, a question back, or why there is none."""

from dataclasses import replace

from rag_core.drafting.drafts import Draft, Line, own_words
from rag_core.messages import Language, listed, say
from rag_core.schemas import Certainty, Notice, TableQuery
from rag_core.tables.cells import AmbiguousError
from rag_core.tables.columns import Column
from rag_core.tables.executing import execute
from rag_core.tables.figures import computed
from rag_core.tables.planning.planner import Planned
from rag_core.tables.planning.tokens import Token, TwoReadingsError, UnplacedError
from rag_core.tables.sheets import Table


def drafted(table: Table, query: TableQuery, language: Language) -> Draft:
    try:
        return computed(table, query, language)
    except AmbiguousError as error:
        return _ambiguous(error, table, language)


def with_assumptions(planned: Planned, question: str, language: Language) -> Draft:
    assert planned.query is not None
    table, query = planned.table, planned.query
    try:
        if query.operation == "sum" and query.column and not (query.groups or query.comparison):
            query = _as_look_up(table, query)
        draft = computed(table, query, language)
    except AmbiguousError as error:
        return _ambiguous(error, table, language)
    told = (
        say("sheets.assumed", language, words=token.text, column=columns[0].name) for token, columns in planned.assumed
    )
    others = [_reworded(question, token, each) for token, columns in planned.assumed for each in columns[1:3]]
    notices = [*(Notice(code="column_assumed", message=message) for message in told), *draft.notices]
    aside = [Line(say("sheets.passed_over", language, words=token.text)) for token in planned.passed_over]
    certainty: Certainty = "unsure" if aside else "sure"
    return replace(draft, lines=aside + draft.lines, certainty=certainty, notices=notices, choices=others)


def _as_look_up(table: Table, query: TableQuery) -> TableQuery:
    """The "total" of one row is that row's cell."""
    is_one = query.filter and len(execute(table, TableQuery(filter=query.filter)).rows) == 1
    return TableQuery(operation="list", filter=query.filter, show=[str(query.column)]) if is_one else query


def failure_of(planned: Planned, question: str, language: Language) -> Draft:
    error, table = planned.failure, planned.table
    if isinstance(error, TwoReadingsError):
        names = [column.name for column in error.columns[:4]]
        asking = say("sheets.which", language, table=table.name, words=error.token.text, columns=" / ".join(names))
        return Draft(
            [Line(asking)], "none", choices=[_reworded(question, error.token, each) for each in error.columns[:4]]
        )
    if isinstance(error, AmbiguousError):
        return _ambiguous(error, table, language)
    assert isinstance(error, UnplacedError)
    words, columns = (
        " ".join(token.text for token in error.tokens),
        listed([c.name for c in table.columns], language, 40),
    )
    key = "sheets.unplaced" if error.is_absent else "sheets.not_understood"
    return own_words(
        say("answers.refusal", language),
        say(key, language, table=table.name, words=words, columns=columns),
        refused=True,
    )


def _reworded(question: str, token: Token, column: Column) -> str:
    """The column's name takes the place of a word for it, and goes before a value, a bound or a time."""
    before, after = question[: token.start], question[token.end :]
    if token.kind in ("sum", "average", "median", "top", "bottom", "count", "who"):
        return f"{before}{token.text} {column.name}{after}"
    return (
        f"{before}{column.name}{after}"
        if token.names and not token.values
        else f"{before}{column.name} {token.text}{after}"
    )


def _ambiguous(error: AmbiguousError, table: Table, language: Language) -> Draft:
    cause = say(f"sheets.unclear_{error.kind}", language, table=table.name, value=error.value)
    return own_words(say("answers.refusal", language), cause, refused=True)
