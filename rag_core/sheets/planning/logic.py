"""Ties a question's conditions together by its "and", "or" and "not"."""

from rag_core.schemas import Filter
from rag_core.sheets.planning.choosing import Parse
from rag_core.sheets.planning.tokens import GLUE, Token, UnplacedError, beside, of_kind

_BETWEEN = GLUE | {"by", "have_after"}


def tie_conditions(parse: Parse) -> None:
    """Applies each "and", "or" and "not" to its conditions. Afterwards, all conditions that are left must hold."""
    for token in of_kind(parse.tokens, "condition"):
        _join_following(token, parse, is_same_column=True)
    for token in of_kind(parse.tokens, "not", "not_after", "blank", "nor"):
        _negate(token, parse)
    for token in of_kind(parse.tokens, "condition"):
        _join_following(token, parse, is_same_column=False)
    if unplaced := of_kind(parse.tokens, "or"):
        raise UnplacedError(unplaced[0])


def conjunction(conditions: list[Token]) -> Filter | None:
    """Joins the conditions into one filter that needs them all.

    No row has two values in one column, so two such values are alternatives wherever they stand.
    """
    tests: list[Filter] = []
    for test in (part for token in conditions if token.filter for part in token.filter.conjuncts()):
        for index, earlier in enumerate(tests):
            if earlier.op == test.op == "is" and earlier.column == test.column:
                tests[index] = _either(earlier, test)
                break
        else:
            tests.append(test)
    return Filter.all_of(tests)


def _is_skipped(token: Token) -> bool:
    return token.kind == "name" and bool(token.is_light or token.subject)


def _join_following(token: Token, parse: Parse, *, is_same_column: bool) -> None:
    """Merges into a condition the ones that are joined to it.

    "North, South or West" becomes one condition, so that a "not" takes it whole.
    """
    tokens = parse.tokens
    while token.kind == "condition" and token.filter:
        following = beside(tokens, token, 1, _BETWEEN | {"and", "or"}, _is_skipped)
        if (
            following.kind != "condition"
            or not following.filter
            or (is_same_column and following.values.keys() != token.values.keys())
        ):
            return
        links = of_kind(tokens[tokens.index(token) : tokens.index(following)], "and", "or")
        has_or = any(link.kind == "or" for link in links)
        is_closed = all(test.op != "range" or (test.low and test.high) for test in (token.filter, following.filter))
        if not has_or and (token.filter.op == "weekday") != (following.filter.op == "weekday"):
            return  # In "on Mondays in March", both conditions must hold.
        if not has_or and not is_same_column:
            return
        parts = [token.filter, following.filter]
        token.filter = _either(*parts) if has_or or is_closed else Filter(op="and", parts=parts)
        for used in [*links, following]:
            used.kind = "fill"


def _either(first: Filter, second: Filter) -> Filter:
    if first.op == second.op and first.op in ("is", "month", "weekday") and first.column == second.column:
        return first.model_copy(update={"values": list(dict.fromkeys(first.values + second.values))})
    alternatives = first.parts if first.op == "or" else [first]
    return Filter(op="or", parts=[*alternatives, second])


def _negate(token: Token, parse: Parse) -> None:
    steps = {"not_after": [-1], "blank": [-1] if parse.is_korean else [1, -1]}.get(token.kind, [1])
    for step in steps:
        target = beside(parse.tokens, token, step, _BETWEEN, _is_skipped)
        if target.kind == "condition" and target.filter and (token.kind != "blank" or target.detail == "name"):
            test = target.filter
            target.filter = test.parts[0] if test.op == "not" else Filter(op="not", parts=[test])
            token.kind = "fill"
            return
    raise UnplacedError(token)
