"""Reads a question against one table."""

import re
from dataclasses import dataclass, field

from rag_core.models.embedder import Embedder
from rag_core.schemas import Filter, TableQuery
from rag_core.sheets import vocabulary
from rag_core.sheets.columns import Column
from rag_core.sheets.loading import Table
from rag_core.sheets.planning import comparing, logic
from rag_core.sheets.planning.choosing import Parse
from rag_core.sheets.planning.conditions import as_present, place_conditions
from rag_core.sheets.planning.grammar import OPERATIONS
from rag_core.sheets.planning.lexicon import Lexicon, lexicon_of
from rag_core.sheets.planning.likeness import place_by_likeness
from rag_core.sheets.planning.nouns import SPELLS_IT
from rag_core.sheets.planning.passing_over import pass_over
from rag_core.sheets.planning.phrases import is_plural, is_verb, with_phrases
from rag_core.sheets.planning.roles import query_of, take_limit
from rag_core.sheets.planning.scanning import scan
from rag_core.sheets.planning.tokens import Token, TwoReadingsError, UnplacedError, beside, is_spelt, of_kind
from rag_core.text.language import question_language

_A_WORD = re.compile(r"[가-힣]{2}|[A-Za-z]+")
_WORTH_OF_A_VALUE = {"part": 0.7, "meaning": 0.9}


@dataclass(frozen=True)
class Planned:
    table: Table
    fit: float
    """How much of the question is this table's own words."""
    asks_for_a_figure: bool
    spelt: int = 0
    """How many of the question's names and values are spelt as the table spells them."""
    query: TableQuery | None = None
    failure: Exception | None = None
    assumed: list[tuple[Token, list[Column]]] = field(default_factory=list)
    follows: bool = False
    """The question was read as an edit of the query before it."""
    points_back: bool = False
    """The question has a word such as "those" or "them"."""
    passed_over: list[Token] = field(default_factory=list)


def plan(question: str, table: Table, embedder: Embedder | None, earlier: TableQuery | None = None) -> Planned:
    """Plans the query for a question, or records why there is none.

    `earlier` is the query of the question before, which this question edits if it cannot stand alone.
    """
    lexicon = lexicon_of(table)
    tokens = with_phrases(scan(question, lexicon), lexicon)
    if embedder and of_kind(tokens, "unknown") and _fit(tokens, lexicon) and of_kind(tokens, *OPERATIONS):
        place_by_likeness(tokens, lexicon, embedder)
    is_korean = question_language(question) == "ko"
    passed_over = pass_over(tokens, is_korean)
    for token in of_kind(tokens, "not"):
        after = beside(tokens, token, 1, ())
        # 안 and 못 stand before the verb, and so after what they deny.
        if token.text in ("안", "못") and not after.values and not after.names:
            token.kind = "not_after"
    earlier = earlier if earlier and _is_follow_up(tokens) else None
    parse = Parse(tokens, lexicon, is_korean, earlier)
    fit = _fit(tokens, lexicon)
    asks_for_a_figure = bool(of_kind(tokens, *OPERATIONS, "by_after", "how_much") or earlier)
    guessed = [
        (token, [*token.names, *token.values][:1])
        for token in tokens
        if token.is_guess and (token.names or token.values)
    ]
    spelt = sum(
        is_spelt(token) or (token.kind == "value" and not token.detail) for token in tokens if not token.is_light
    )
    try:
        query = _query(parse)
    except (UnplacedError, TwoReadingsError) as error:
        return Planned(table, fit, asks_for_a_figure, spelt, failure=error, follows=bool(earlier))
    return Planned(
        table,
        fit,
        asks_for_a_figure,
        spelt,
        query,
        assumed=guessed + parse.assumed,
        follows=bool(earlier),
        points_back=bool(of_kind(tokens, "refer")),
        passed_over=passed_over,
    )


def _fit(tokens: list[Token], lexicon: Lexicon) -> float:
    """Scores how much of the question is the table's own words. A token counts once for each word in it."""

    def worth(token: Token) -> float:
        best = max(lexicon.scores(token).values(), default=0)
        if token.kind == "value":
            return _WORTH_OF_A_VALUE.get(token.detail, 1.2)
        if is_spelt(token):
            best = max(best, SPELLS_IT)
        elif vocabulary.is_listed("rows", vocabulary.key_of(token.text)):
            best = 0  # A word such as "records" would fit any table.
        return best * (0.3 if token.is_light else 1) + token.subject

    table_words = (token for token in tokens if token.kind in ("name", "value") or token.subject)
    return round(sum(worth(token) * max(1, len(_A_WORD.findall(token.text))) for token in table_words), 2)


def _is_follow_up(tokens: list[Token]) -> bool:
    """Says whether the question points back, or lacks either half of a question: what to compute, or of what."""
    carries_on = bool(of_kind(tokens, "carry_on")) or any(
        token.kind == "and" or token.text.lower() in ("only", "just") for token in tokens[:1]
    )
    is_whole = bool(of_kind(tokens, *OPERATIONS, "list", "which", "who")) and any(token.subject for token in tokens)
    columns_with_values = {column for token in tokens for column in token.values}
    names = [
        token
        for token in of_kind(tokens, "name")
        if token.names and not token.subject and not columns_with_values & token.names.keys()
    ]
    has_rows = any(token.subject for token in tokens) or bool(of_kind(tokens, "value", "time", "bound"))
    is_fragment = not names and not (has_rows and of_kind(tokens, *OPERATIONS, "list", "which", "who"))
    is_theirs = any(token.text.lower() in ("their", "they") for token in tokens) and not has_rows
    return bool(of_kind(tokens, "refer")) or is_theirs or (carries_on and not is_whole) or is_fragment


def _query(parse: Parse) -> TableQuery | None:
    tokens = parse.tokens
    if unknown := of_kind(tokens, "unknown"):
        raise UnplacedError(*unknown)
    limit = take_limit(parse)
    place_conditions(parse)
    difference = comparing.take_difference(parse)
    query = query_of(parse, limit)
    _place_strays(parse)
    logic.tie_conditions(parse)
    comparison = difference or comparing.take_share(parse, bool(query and query.groups))
    if unplaced := of_kind(tokens, "than", "more", "including", "period"):
        raise UnplacedError(*unplaced)
    test = logic.conjunction(of_kind(tokens, "condition"))
    if comparison and (query is None or query.operation == "list"):
        column = query.show[-1] if query and query.show else None
        query = TableQuery(operation="average" if column else "count", column=column)
    if parse.earlier:
        query = _edited(parse.earlier, query)
        test = _merged(parse.earlier.filter, test)
        comparison = comparison or query.comparison
    return query and query.model_copy(update={"filter": test, "comparison": comparison})


def _place_strays(parse: Parse) -> None:
    """Makes a condition of a column that is named for no other purpose, as in "late orders".

    If the name cannot be a condition, it raises `UnplacedError` rather than pass over the name.
    """
    used = {column for token in parse.tokens if token.filter for column in token.values}
    for token in of_kind(parse.tokens, "name"):
        before = beside(parse.tokens, token, -1, ("adverbial",))
        after = beside(parse.tokens, token, 1, ())
        if (
            token.subject
            or token.is_light
            or (before.text.lower() == "their" and token.text.isalpha() and not parse.lexicon.scores(token, "number"))
            or used & token.names.keys()
        ):
            continue
        may_be_many = is_plural(token) or (parse.is_korean and vocabulary.is_a("person", token.text))
        if may_be_many and all(
            column.kind in ("text", "date") and not column.labels.null_count for column in token.names
        ):
            continue  # A plural, as in "of all products", leaves no row out.
        if not (before.kind in ("be", "not") or after.subject or is_verb(token)):
            raise UnplacedError(token)
        as_present(token, parse)


def _edited(earlier: TableQuery, new: TableQuery | None) -> TableQuery:
    if new is None:
        return earlier
    if new.groups and new.operation == "count" and not new.order:  # "And by region?" changes only the groups.
        return earlier.model_copy(update={"groups": new.groups})
    return new


def _merged(earlier: Filter | None, new: Filter | None) -> Filter | None:
    """Joins two filters. A new condition replaces the earlier one on its column, but weekdays only narrow a time."""
    old_tests = earlier.conjuncts() if earlier else []
    new_tests = new.conjuncts() if new else []

    def is_replaced(old: Filter) -> bool:
        return any(
            test.columns() & old.columns() and (test.op == "weekday") == (old.op == "weekday") for test in new_tests
        )

    return Filter.all_of([test for test in old_tests if not is_replaced(test)] + new_tests)
