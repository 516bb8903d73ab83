"""Ties a question's conditions together by its "and", "or" and "not"."""

from rag_core.schemas import Filter
from rag_core.sheets.planning.choosing import Parse
from rag_core.sheets.planning.tokens import GLUE, Token, UnplacedError, beside, of_kind

_BETWEEN = GLUE | {"by", "have_after"}


def tie_conditions(parse: Parse) -> None:
    """Afterwards, all conditions that are left must hold."""
    for token in of_kind(parse.tokens, "condition"):
        _join_following(token, parse, is_same_column=True)
    for token in of_kind(parse.tokens, "not", "not_after", "blank", "nor"):
        _negate(token, parse)
    for token in of_kind(parse.tokens, "condition"):
        _join_following(token, parse, is_same_column=False)
    for token in of_kind(parse.tokens, "or"):
        raise UnplacedError(token)


def conjunction(conditions: list[Token]) -> Filter | None:
    """No row has two values in one column, so those are alternatives wherever they stand."""
    tests: list[Filter] = []
    for test in (part for token in conditions if token.filter for part in token.filter.conjuncts()):
        same = next(
            (n for n, other in enumerate(tests) if other.op == test.op == "is" and other.column == test.column), None
        )
        if same is None:
            tests.append(test)
        else:
            tests[same] = _either(tests[same], test)
    return Filter.all_of(tests)


def _passes(token: Token) -> bool:
    return token.kind == "name" and bool(token.is_light or token.subject)


def _join_following(token: Token, parse: Parse, *, is_same_column: bool) -> None:
    """ "North, South or West" is one condition, so that a "not" takes it whole."""
    tokens = parse.tokens
    while token.kind == "condition" and token.filter:
        other = beside(tokens, token, 1, _BETWEEN | {"and", "or"}, _passes)
        if (
            other.kind != "condition"
            or not other.filter
            or (is_same_column and other.values.keys() != token.values.keys())
        ):
            return
        links = of_kind(tokens[tokens.index(token) : tokens.index(other)], "and", "or")
        has_or = any(link.kind == "or" for link in links)
        is_closed = all(test.op != "range" or (test.low and test.high) for test in (token.filter, other.filter))
        if not has_or and (token.filter.op == "weekday") != (other.filter.op == "weekday"):
            return  # "on Mondays in March"
        if not has_or and not is_same_column:
            return
        parts = [token.filter, other.filter]
        token.filter = _either(*parts) if has_or or is_closed else Filter(op="and", parts=parts)
        for used in [*links, other]:
            used.kind = "fill"


def _either(one: Filter, other: Filter) -> Filter:
    if one.op == other.op and one.op in ("is", "month", "weekday") and one.column == other.column:
        return one.model_copy(update={"values": list(dict.fromkeys(one.values + other.values))})
    return Filter(op="or", parts=[*(one.parts if one.op == "or" else [one]), other])


def _negate(token: Token, parse: Parse) -> None:
    steps = {"not_after": [-1], "blank": [-1] if parse.is_korean else [1, -1]}.get(token.kind, [1])
    for step in steps:
        target = beside(parse.tokens, token, step, _BETWEEN, _passes)
        if target.kind == "condition" and target.filter and (token.kind != "blank" or target.detail == "name"):
            test = target.filter
            target.filter, token.kind = test.parts[0] if test.op == "not" else Filter(op="not", parts=[test]), "fill"
            return
    raise UnplacedError(token)
