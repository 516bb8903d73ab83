"""The tool `query`, and the three answers to a question: a sure figure, a reading of it, or the query's controls."""

import re
from dataclasses import dataclass, replace

from rag_core.errors import InputError
from rag_core.library.corpus import Corpus
from rag_core.library.tools import tool
from rag_core.messages import Language, listed, say
from rag_core.quoting.drafts import Draft, Line, own_words
from rag_core.reading.tables.notation import AmbiguousError
from rag_core.schemas import TableQuery
from rag_core.sheets.describing import as_question
from rag_core.sheets.executing import execute, rows_of
from rag_core.sheets.figures import computation_of, computed
from rag_core.sheets.fitting import CHOSEN, Fit, by_file, in_words
from rag_core.sheets.planning.doubts import guessed, is_exact, is_spelt_out, left_out
from rag_core.sheets.planning.links import QueryReading
from rag_core.sheets.planning.ranking import Ranked, Ranking, shipped
from rag_core.sheets.tables import Table
from rag_core.storage.records import StoredPassage

_WORTH_OFFERING = 0.01
_MOST_COMPARED = 5
_MOST_CHOICES = 3
_OF_ALL = re.compile(
    r"(?i)\b(?:all|across|altogether|overall|combined|together|whole)\b|전체|모든|모두|전부|합[쳐친치산]"
)


@dataclass(frozen=True)
class QueryAnswer:
    subject: str
    draft: Draft

    @property
    def sources(self) -> list[StoredPassage]:
        return self.draft.cited()


@tool
def query(corpus: Corpus, table: Table, asked: TableQuery, language: Language, question: str = "") -> QueryAnswer:
    """Gives the rows or figures for a query, or says which cell could be read in two ways."""
    try:
        draft = computed(corpus, table, asked, language, question)
    except AmbiguousError as error:
        cause = say(f"sheets.unclear_{error.kind}", language, table=table.name, value=error.value)
        draft = own_words(say("answers.refusal", language), cause, refused=True)
    return QueryAnswer(table.name, replace(draft, kind="figure"))


def by_result(ranking: Ranking) -> list[Ranked]:
    """Readings that give the same result are no rivals, so their chances are added together."""
    rivals = [one for one in ranking.readings[:_MOST_COMPARED] if one.chance >= _WORTH_OFFERING]
    if len(rivals) < 2:
        return rivals or ranking.readings[:1]
    merged: dict[object, Ranked] = {}
    for reading, chance in rivals:
        result = _result(reading.table, as_look_up(reading.table, reading.query))
        first, so_far = merged.get(result, (reading, 0))
        merged[result] = Ranked(first, so_far + chance)
    return sorted(merged.values(), key=lambda one: -one.chance)


def margin(best: Ranked, ranking: Ranking) -> float:
    """Gives the best result's chance, or 0 if its reading is not exact.

    A question that is wholly in the table's words has an answer there, so only other readings count against it.
    """
    if not is_exact(best.reading):
        return 0
    return best.chance / (1 - ranking.chance_of_none) if is_spelt_out(best.reading) else best.chance


def as_look_up(table: Table, asked: TableQuery) -> TableQuery:
    """Turns a figure over a single row into a look-up, since the "total" of one row is that row's cell."""
    is_plain = asked.operation in ("sum", "average") and not (
        asked.groups or asked.comparison or asked.times or asked.per
    )
    try:
        is_one_row = is_plain and asked.filter and len(rows_of(table, asked)) == 1
    except InputError:  # The query itself meets the same error, and reports it.
        return asked
    return TableQuery(operation="list", filter=asked.filter, show=[str(asked.column)]) if is_one_row else asked


def answer_to(fit: Fit, corpus: Corpus, language: Language) -> Draft:
    if not fit.ranking.best:
        return _controls(fit, language)
    results = by_result(fit.ranking)
    (reading, _), *rivals = results
    is_sure = fit.is_chosen or margin(results[0], fit.ranking) >= shipped().least_to_be_sure
    others = [] if is_sure else [rival.reading for rival in rivals]
    # Files of one shape may be versions of one sheet, so they are added together only when that is asked for.
    if not fit.is_chosen and not _OF_ALL.search(fit.words) and reading.table.file_column:
        if apart := by_file(reading):
            reading, others = apart, [reading, *others]
        elif reading.query.groups and not any(
            one.link.column is reading.table.file_column for one in reading.linking.placed
        ):
            is_sure = False
    asked = as_look_up(reading.table, reading.query)
    draft = query(corpus, reading.table, asked, language, fit.words if is_sure and not fit.is_chosen else "").draft
    if draft.refused:
        return draft
    draft = replace(draft, choices=[_choice(other, reading, fit.words) for other in others[:_MOST_CHOICES]])
    if is_sure:
        return draft
    lines = [Line(say("sheets.read_as", language, query=as_question(asked, language)))]
    for word, meant in guessed(reading):
        lines.append(Line(say("sheets.guessed", language, word=word, meant=meant), layout="continuation"))
    if left_out(reading):
        lines.append(
            Line(say("sheets.passed_over", language, words=", ".join(left_out(reading))), layout="continuation")
        )
    return replace(draft, lines=[*lines, *draft.lines], certainty="unsure")


def _result(table: Table, asked: TableQuery) -> object:
    try:
        if asked.operation == "list":
            return table.id, tuple(asked.show), tuple(rows_of(table, asked)[:100].to_pylist())
        figures = execute(table, asked).figures
        return tuple(table.origins), tuple((tuple(figure.group), figure.value) for figure in figures)
    except InputError:
        return table.id, asked.model_dump_json()


def _choice(reading: QueryReading, shown: QueryReading, question: str) -> str:
    words = in_words(reading, question)
    is_elsewhere = reading.table.origins != shown.table.origins
    return f"{question}{CHOSEN}{words} ({reading.table.name})" if is_elsewhere else f"{question}{CHOSEN}{words}"


def _controls(fit: Fit, language: Language) -> Draft:
    """Computes nothing, and hands over the likeliest reading for the asker to finish."""
    nearest = fit.ranking.readings[0].reading
    table = nearest.table
    columns = listed([column.name for column in table.columns], language, 40)
    unplaced = [*left_out(nearest), *(word for word, _ in guessed(nearest))]
    key = "sheets.unplaced" if unplaced else "sheets.not_understood"
    cause = say(key, language, table=table.name, words=", ".join(unplaced), columns=columns)
    draft = own_words(say("answers.refusal", language), cause, refused=True)
    return replace(draft, computation=computation_of(table, nearest.query, []))
