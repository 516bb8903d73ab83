"""Passes over an unknown word whose place shows that it is not a condition.

The answer is then unsure, and says what it left aside.
"""

import re

from rag_core.sheets import vocabulary
from rag_core.sheets.planning.tokens import GLUE, Token, beside, of_kind
from rag_core.text.terms import without_particle

_COMPLEMENTS = ("value", "time", "bound", "top", "bottom")
_KOREAN_VERB = re.compile(r"[가-힣]{1,4}(?:[한된는은던]|[했됐었았][어나는니지습].{0,3})")
_DENIES = re.compile(r"[못않없]|^[안미불]|^(?:un|non|dis|mis)")
_ENGLISH_VERB = re.compile(r"[a-z]{3,}(?:ed|ing)")


def pass_over(tokens: list[Token], is_korean: bool) -> list[Token]:
    """Passes over at most one unknown word, and returns it in a list.

    It is either a noun for the rows, or a verb that only ties rows to a value, as in "treated by Dr Amari".
    """
    unknown = of_kind(tokens, "unknown")
    if len(unknown) != 1 or _DENIES.search(unknown[0].text):
        return []
    [token] = unknown
    is_verb = _is_korean_verb if is_korean else _is_english_verb
    if _is_the_rows(token, tokens, is_korean):
        token.kind, token.subject = "name", 0.01
    elif not vocabulary.meanings_in(token.text) and is_verb(token, tokens):
        token.kind, token.is_light = "name", True
    return [token] if token.kind == "name" else []


def _is_the_rows(token: Token, tokens: list[Token], is_korean: bool) -> bool:
    counter = beside(tokens, token, 1 if is_korean else -1, GLUE | {"value", "or", "and"})
    is_counted = counter.kind in ("count", "share", "top", "bottom") and not of_kind(tokens, "distinct")
    return is_counted and vocabulary.is_a("thing", without_particle(token.text))


def _is_english_verb(token: Token, tokens: list[Token]) -> bool:
    before, after = beside(tokens, token, -1, ()), beside(tokens, token, 1, GLUE | {"by"})
    follows_do = any(other.text.lower() in ("do", "does", "did") and other.start < token.start for other in tokens)
    if before.kind in ("value", "name", "fill") and follows_do and after.kind in ("end", "sum", *_COMPLEMENTS):
        return before.kind != "fill" or before.text.lower() in ("we", "i", "they")
    has_subject = before.kind in ("be", "have", "who", "name") or before.text.lower() in ("that", "we")
    is_present = before.kind == "name" and (before.text.endswith("s") or after.kind in ("top", "bottom"))
    is_present = is_present or (
        before.kind == "be" and token.text.endswith(("n", "t")) and after is not beside(tokens, token, 1, ())
    )
    return after.kind in _COMPLEMENTS and has_subject and bool(_ENGLISH_VERB.fullmatch(token.text) or is_present)


def _is_korean_verb(token: Token, tokens: list[Token]) -> bool:
    before, after = beside(tokens, token, -1), beside(tokens, token, 1, ())
    is_noun = token.text[-1] in "은는" and not after.subject and before.kind != "top"
    # Hangul syllables cycle through 28 final consonants, and number 4 is ㄴ, which ends a verb before its noun.
    ends_in_n = "가" <= token.text[-1] <= "힣" and (ord(token.text[-1]) - ord("가")) % 28 == 4
    is_verb = bool(
        _KOREAN_VERB.fullmatch(token.text)
        or (ends_in_n and after.subject and beside(tokens, token, -1, ()).kind != "value")
    )
    return before.kind in (*_COMPLEMENTS, "not") and not is_noun and is_verb
