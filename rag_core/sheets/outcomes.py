"""The tool `query`, and the answer for one table: its figure with what was assumed, or why there is none."""

from contextlib import suppress
from dataclasses import dataclass, replace

from rag_core.library.corpus import Corpus
from rag_core.library.tools import tool
from rag_core.messages import Language, listed, say
from rag_core.quoting.drafts import Draft, Line, own_words
from rag_core.schemas import Certainty, Notice, TableQuery
from rag_core.sheets.cells import AmbiguousError
from rag_core.sheets.columns import Column
from rag_core.sheets.executing import execute
from rag_core.sheets.figures import computed
from rag_core.sheets.loading import Table
from rag_core.sheets.planning.planner import Planned
from rag_core.sheets.planning.tokens import Token, TwoReadingsError, UnplacedError
from rag_core.storage.records import StoredPassage


@dataclass(frozen=True)
class QueryAnswer:
    subject: str
    draft: Draft

    @property
    def sources(self) -> list[StoredPassage]:
        return self.draft.cited()


@tool
def query(corpus: Corpus, table: Table, asked: TableQuery, language: Language) -> QueryAnswer:
    """Gives the rows or figures for a query, or says which cell could be read in two ways."""
    try:
        draft = computed(table, asked, language)
    except AmbiguousError as error:
        draft = _ambiguous(error, table, language)
    return QueryAnswer(table.name, replace(draft, kind="figure"))


def with_assumptions(corpus: Corpus, planned: Planned, question: str, language: Language) -> Draft:
    assert planned.query is not None
    table, asked = planned.table, planned.query
    if asked.operation == "sum" and asked.column and not (asked.groups or asked.comparison):
        with suppress(AmbiguousError):  # `query` meets the same error below, and reports it.
            asked = _as_look_up(table, asked)
    draft = query(corpus, table, asked, language).draft
    if draft.refused:
        return draft
    assumptions = (
        say("sheets.assumed", language, words=token.text, column=columns[0].name) for token, columns in planned.assumed
    )
    choices = [_reworded(question, token, column) for token, columns in planned.assumed for column in columns[1:3]]
    notices = [*(Notice(code="column_assumed", message=message) for message in assumptions), *draft.notices]
    aside = [Line(say("sheets.passed_over", language, words=token.text)) for token in planned.passed_over]
    certainty: Certainty = "unsure" if aside else "sure"
    return replace(draft, lines=aside + draft.lines, certainty=certainty, notices=notices, choices=choices)


def _as_look_up(table: Table, total: TableQuery) -> TableQuery:
    """Turns a sum over a single row into a look-up, since the "total" of one row is that row's cell."""
    is_one_row = total.filter and len(execute(table, TableQuery(filter=total.filter)).rows) == 1
    return TableQuery(operation="list", filter=total.filter, show=[str(total.column)]) if is_one_row else total


def failure_of(planned: Planned, question: str, language: Language) -> Draft:
    error, table = planned.failure, planned.table
    if isinstance(error, TwoReadingsError):
        names = [column.name for column in error.columns[:4]]
        asking = say("sheets.which", language, table=table.name, words=error.token.text, columns=" / ".join(names))
        choices = [_reworded(question, error.token, column) for column in error.columns[:4]]
        return Draft([Line(asking)], "none", choices=choices)
    if isinstance(error, AmbiguousError):
        return _ambiguous(error, table, language)
    assert isinstance(error, UnplacedError)
    words = " ".join(token.text for token in error.tokens)
    columns = listed([column.name for column in table.columns], language, 40)
    key = "sheets.unplaced" if error.is_absent else "sheets.not_understood"
    return own_words(
        say("answers.refusal", language),
        say(key, language, table=table.name, words=words, columns=columns),
        refused=True,
    )


def _reworded(question: str, token: Token, column: Column) -> str:
    """Rewrites the question so that it names the column.

    The name follows a word such as "total", replaces a word for the column, and goes before a value, bound or time.
    """
    before, after = question[: token.start], question[token.end :]
    if token.kind in ("sum", "average", "median", "top", "bottom", "count", "who"):
        return f"{before}{token.text} {column.name}{after}"
    if token.names and not token.values:
        return f"{before}{column.name}{after}"
    return f"{before}{column.name} {token.text}{after}"


def _ambiguous(error: AmbiguousError, table: Table, language: Language) -> Draft:
    cause = say(f"sheets.unclear_{error.kind}", language, table=table.name, value=error.value)
    return own_words(say("answers.refusal", language), cause, refused=True)
