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
    """How many of those are spelt as the table spells them."""
    query: TableQuery | None = None
    failure: Exception | None = None
    assumed: list[tuple[Token, list[Column]]] = field(default_factory=list)
    follows: bool = False
    points_back: bool = False
    passed_over: list[Token] = field(default_factory=list)


def plan(question: str, table: Table, embedder: Embedder | None, earlier: TableQuery | None = None) -> Planned:
    """`earlier` is the query of the question before, which this one edits if it cannot stand alone."""
    lexicon = lexicon_of(table)
    tokens = with_phrases(scan(question, lexicon), lexicon)
    if embedder and of_kind(tokens, "unknown") and _fit(tokens, lexicon) and of_kind(tokens, *OPERATIONS):
        place_by_likeness(tokens, lexicon, embedder)
    passed_over = pass_over(tokens, is_korean := question_language(question) == "ko")
    for token in of_kind(tokens, "not"):  # 안 and 못 stand before the verb, and so after what they deny
        if token.text in ("안", "못") and not beside(tokens, token, 1, ()).values:
            token.kind = "not_after" if not beside(tokens, token, 1, ()).names else "not"
    earlier = earlier if earlier and _leans(tokens) else None
    parse = Parse(tokens, lexicon, is_korean, earlier)
    fit, asks = _fit(tokens, lexicon), bool(of_kind(tokens, *OPERATIONS, "by_after", "how_much") or earlier)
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
        return Planned(table, fit, asks, spelt, failure=error, follows=bool(earlier))
    return Planned(
        table,
        fit,
        asks,
        spelt,
        query,
        assumed=guessed + parse.assumed,
        follows=bool(earlier),
        points_back=bool(of_kind(tokens, "refer")),
        passed_over=passed_over,
    )


def _fit(tokens: list[Token], lexicon: Lexicon) -> float:
    def worth(token: Token) -> float:
        best = max(lexicon.scores(token).values(), default=0)
        is_any_row = vocabulary.is_listed("rows", vocabulary.key_of(token.text)) and not is_spelt(token)
        as_name = max(best, SPELLS_IT * is_spelt(token)) * (0.3 if token.is_light else 1) * (not is_any_row)
        return _WORTH_OF_A_VALUE.get(token.detail, 1.2) if token.kind == "value" else as_name + token.subject

    own = (token for token in tokens if token.kind in ("name", "value") or token.subject)
    return round(sum(worth(token) * max(1, len(_A_WORD.findall(token.text))) for token in own), 2)


def _leans(tokens: list[Token]) -> bool:
    """It points back, or it lacks either half of a question: what to compute, or of what."""
    opens_on = bool(of_kind(tokens, "carry_on")) or any(
        token.kind == "and" or token.text.lower() in ("only", "just") for token in tokens[:1]
    )
    is_whole = bool(of_kind(tokens, *OPERATIONS, "list", "which", "who")) and any(token.subject for token in tokens)
    valued = {column for token in tokens for column in token.values}
    names = [
        token
        for token in of_kind(tokens, "name")
        if token.names and not token.subject and not valued & token.names.keys()
    ]
    has_rows = any(token.subject for token in tokens) or bool(of_kind(tokens, "value", "time", "bound"))
    is_scrap = not names and not (has_rows and of_kind(tokens, *OPERATIONS, "list", "which", "who"))
    is_theirs = any(token.text.lower() in ("their", "they") for token in tokens) and not has_rows
    return bool(of_kind(tokens, "refer")) or is_theirs or (opens_on and not is_whole) or is_scrap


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
    if left := of_kind(tokens, "than", "more", "including", "period"):
        raise UnplacedError(*left)
    test = logic.conjunction(of_kind(tokens, "condition"))
    if comparison and (query is None or query.operation == "list"):
        column = query.show[-1] if query and query.show else None
        query = TableQuery(operation="average" if column else "count", column=column)
    if parse.earlier:
        query, test = _edited(parse.earlier, query), _merged(parse.earlier.filter, test)
        comparison = comparison or query.comparison
    return query and query.model_copy(update={"filter": test, "comparison": comparison})


def _place_strays(parse: Parse) -> None:
    """A column that is named for no purpose may be a condition, as in "late orders". It is never passed over."""
    used = {column for token in parse.tokens if token.filter for column in token.values}
    for token in of_kind(parse.tokens, "name"):
        before, after = beside(parse.tokens, token, -1, ("adverbial",)), beside(parse.tokens, token, 1, ())
        if (
            token.subject
            or token.is_light
            or (before.text.lower() == "their" and token.text.isalpha() and not parse.lexicon.scores(token, "number"))
            or used & token.names.keys()
        ):
            continue
        may_be_many = is_plural(token) or (parse.is_korean and vocabulary.is_a("person", token.text))
        if may_be_many and all(name.kind in ("text", "date") and not name.labels.null_count for name in token.names):
            continue  # "of all products"
        if not (before.kind in ("be", "not") or after.subject or is_verb(token)):
            raise UnplacedError(token)
        as_present(token, parse)


def _edited(earlier: TableQuery, new: TableQuery | None) -> TableQuery:
    if new is None:
        return earlier
    if new.groups and new.operation == "count" and not new.order:  # "and by region?"
        return earlier.model_copy(update={"groups": new.groups})
    return new


def _merged(earlier: Filter | None, new: Filter | None) -> Filter | None:
    """A new condition takes the place of the earlier one on its column. Days of the week only narrow a time."""
    old, fresh = (test.conjuncts() if test else [] for test in (earlier, new))

    def replaces(one: Filter, other: Filter) -> bool:
        return bool(one.columns() & other.columns()) and (one.op == "weekday") == (other.op == "weekday")

    return Filter.all_of([test for test in old if not any(replaces(other, test) for other in fresh)] + fresh)
