"""Shares and differences: which conditions are the sides, and which hold for both."""

from rag_core.schemas import Comparison, Side
from rag_core.sheets.planning.choosing import Parse
from rag_core.sheets.planning.grammar import LESS
from rag_core.sheets.planning.logic import conjunction
from rag_core.sheets.planning.phrases import is_verb
from rag_core.sheets.planning.tokens import Token, UnplacedError, of_kind


def take_difference(parse: Parse) -> Comparison | None:
    """Its sides are two values of one column, or two columns. Call it before conditions are tied together."""
    tokens = parse.tokens
    cues = of_kind(tokens, "difference") or (
        of_kind(tokens, "than") if parse.is_korean and of_kind(tokens, "more") else []
    )
    if not cues:
        return None
    conditions = of_kind(tokens, "condition")
    pairs = [
        (a, b) for n, a in enumerate(conditions) for b in conditions[n + 1 :] if a.values.keys() == b.values.keys()
    ]
    names = (token for token in of_kind(tokens, "name") if not token.subject or is_verb(token))
    amounts = [name for name in names if parse.lexicon.scores(name, "number")]
    if of_kind(tokens, "share") or len(pairs) > 1 or not (pairs or len(amounts) == 2):
        raise UnplacedError(cues[0])
    pair = list(pairs[0]) if pairs else amounts
    if cues[0].kind == "than" and cues[0].start < pair[1].start:  # B보다 A가
        pair.reverse()
    if any(LESS.search(token.text) for token in of_kind(tokens, "difference", "more")):
        pair.reverse()
    sides = [Side(filter=token.filter) if pairs else Side(column=parse.best(token, "number").name) for token in pair]
    for used in [*pair[not pairs :], *of_kind(tokens, "than", "more")]:
        used.kind = "fill"
    return Comparison(kind="difference", first=sides[0], second=sides[1])


def take_share(parse: Parse, is_grouped: bool) -> Comparison | None:
    """In "what share of late orders are in the North", the verb parts the whole from the part. Korean has 중."""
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
        verb = next((verb.start for verb in verbs if verb.start > cue.start), None)
        setting = next((token.start for token in of_kind(tokens, "among") if verb and token.start > verb), 10**6)
        part = [condition for condition in conditions if verb and verb < condition.start < setting]
    # A time that comes after another condition is the setting of both.
    part = [token for n, token in enumerate(part) if n == 0 or not any(c.kind == "date" for c in token.values)]
    if (
        not part
        and len(
            others := [condition for condition in conditions if not any(c.kind == "date" for c in condition.values)]
            or conditions
        )
        == 1
    ):
        return others
    if (
        not part
        and not parse.is_korean
        and len(after := [condition for condition in conditions if condition.start > cue.start]) != 1
    ):
        raise UnplacedError(cue)
    return part or (conditions[-1:] if parse.is_korean else after)
