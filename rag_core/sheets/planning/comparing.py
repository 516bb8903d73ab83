"""Shares and differences: which conditions are the sides, and which hold for both."""

from itertools import combinations

from rag_core.schemas import Comparison, Side
from rag_core.sheets.planning.choosing import Parse
from rag_core.sheets.planning.grammar import LESS
from rag_core.sheets.planning.logic import conjunction
from rag_core.sheets.planning.phrases import is_verb
from rag_core.sheets.planning.tokens import Token, UnplacedError, of_kind


def take_difference(parse: Parse) -> Comparison | None:
    """Takes the difference that the question asks for, between two values of one column or between two columns.

    Call it before conditions are tied together.
    """
    tokens = parse.tokens
    cues = of_kind(tokens, "difference")
    if not cues and parse.is_korean and of_kind(tokens, "more"):
        cues = of_kind(tokens, "than")
    if not cues:
        return None
    conditions = of_kind(tokens, "condition")
    pairs = [
        (first, second) for first, second in combinations(conditions, 2) if first.values.keys() == second.values.keys()
    ]
    names = (token for token in of_kind(tokens, "name") if not token.subject or is_verb(token))
    amounts = [name for name in names if parse.lexicon.scores(name, "number")]
    if of_kind(tokens, "share") or len(pairs) > 1 or not (pairs or len(amounts) == 2):
        raise UnplacedError(cues[0])
    pair = list(pairs[0]) if pairs else amounts
    if cues[0].kind == "than" and cues[0].start < pair[1].start:  # "B보다 A가" names the second side first.
        pair.reverse()
    if any(LESS.search(token.text) for token in of_kind(tokens, "difference", "more")):
        pair.reverse()
    sides = [Side(filter=token.filter) if pairs else Side(column=parse.best(token, "number").name) for token in pair]
    # Of two columns, the first stays a name, so that it can be taken as the query's measure.
    used_sides = pair if pairs else pair[1:]
    for used in [*used_sides, *of_kind(tokens, "than", "more")]:
        used.kind = "fill"
    return Comparison(kind="difference", first=sides[0], second=sides[1])


def take_share(parse: Parse, is_grouped: bool) -> Comparison | None:
    """Takes the share that the question asks for. The conditions that pick its part are used up."""
    if not (cues := of_kind(parse.tokens, "share")):
        return None
    conditions = of_kind(parse.tokens, "condition")
    if not conditions and not is_grouped:
        raise UnplacedError(cues[0])
    part = _part(parse, cues[0], conditions) if conditions else []
    test = conjunction(part)
    for token in part:
        token.kind = "fill"
    return Comparison(kind="share", first=Side(filter=test))


def _part(parse: Parse, cue: Token, conditions: list[Token]) -> list[Token]:
    """Returns the conditions that pick the part of a share. The others pick the whole.

    In "what share of late orders are in the North", the verb stands between the whole and the part. In Korean, 중 does.
    """
    tokens = parse.tokens
    if parse.is_korean:
        marks = [
            token.start
            for token in tokens
            if token.kind == "among" or (token.kind == "fill" and token.text.startswith("에서"))
        ]
        part = [condition for condition in conditions if marks and condition.start > marks[-1]]
    else:
        verbs = (token for token in tokens if token.kind in ("be", "have") or (token.is_light and not token.subject))
        start = next((verb.start for verb in verbs if verb.start > cue.start), None)
        end = next((token.start for token in of_kind(tokens, "among") if start and token.start > start), 10**6)
        part = [condition for condition in conditions if start and start < condition.start < end]
    if part:
        # A time that comes after another condition holds for both the part and the whole.
        return [part[0], *(condition for condition in part[1:] if not _is_on_a_date(condition))]

    candidates = [condition for condition in conditions if not _is_on_a_date(condition)] or conditions
    if len(candidates) == 1:
        return candidates
    if parse.is_korean:
        return conditions[-1:]
    after_cue = [condition for condition in conditions if condition.start > cue.start]
    if len(after_cue) != 1:
        raise UnplacedError(cue)
    return after_cue


def _is_on_a_date(condition: Token) -> bool:
    return any(column.kind == "date" for column in condition.values)
