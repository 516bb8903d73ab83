"""Joins tokens that are one phrase, and settles those that could be of two kinds."""

import re

from rag_core.sheets import vocabulary
from rag_core.sheets.columns import Column
from rag_core.sheets.planning.lexicon import Lexicon
from rag_core.sheets.planning.tokens import GLUE, Token, beside, of_kind

_WHOLE_HEADER = 0.95
_OPPOSITE = {"top": "bottom", "bottom": "top"}


def with_phrases(tokens: list[Token], lexicon: Lexicon) -> list[Token]:
    for token in tokens:
        _settle(token, tokens, lexicon)
        _settle_head(token, beside(tokens, token, -1, ()), lexicon)
    for token in list(tokens):
        if token in tokens and token.kind in ("name", "value"):
            _join(token, tokens, lexicon)
    for token in of_kind(tokens, "value"):
        before = beside(tokens, token, -1)
        if before.kind == "value" and token.values.keys() <= before.values.keys() and not _is_a_cell(token):
            token.kind = "fill"  # "pending approval" and "cancelled shipments" are one state each
    for token in of_kind(tokens, "name"):
        if _only_modifies(token, tokens, lexicon):
            token.kind = "fill"
    return tokens


def is_verb(token: Token) -> bool:
    is_noun = (token.names or token.subject) and vocabulary.is_listed("nouns", vocabulary.key_of(token.text))
    return (token.is_light and not is_noun) or bool(re.search(r"(?i)[a-df-z]ed$", token.text))


def is_plural(token: Token) -> bool:
    return bool(re.search(r"(?i)(?:[^su]s|people|staff|children|men)$", token.text))


def _settle(token: Token, tokens: list[Token], lexicon: Lexicon) -> None:
    before, after = beside(tokens, token, -1), beside(tokens, token, 1)
    whole = [column for column, score in lexicon.scores(token).items() if score >= _WHOLE_HEADER]
    is_measure = any(column.kind == "number" for column in whole)
    if token.kind == "value":
        dates_it = after.kind == "time" and lexicon.scores(token, "date")
        is_measured = is_measure and (before.kind in ("sum", "average", "top", "bottom") or after.kind == "bound")
        token.kind = "name" if dates_it or is_measured or _is_a_unit(token, before, lexicon) else "value"
        if (
            token.detail == "part"
            and beside(tokens, token, -1, ()).kind == "which"
            and (is_verb(after) or not after.names)
        ):
            # "Which appeal", where one of the campaigns is the Winter Appeal.
            token.kind, token.names = "name", {column: lexicon.whole_name(column) for column in token.values}
    elif token.detail == "fast":  # the least time, or else the greatest speed
        has_speed = any("speed" in vocabulary.meanings_in(column.name) for column in lexicon.table.columns)
        token.kind, token.detail = (_OPPOSITE[token.kind], "speed") if has_speed else (token.kind, "long")
    elif token.kind in ("sum", "count", "average", "top", "bottom") and is_measure:  # a column called Total
        token.kind = token.kind if after.kind == "name" and lexicon.scores(after, "number") else "name"
    elif token.kind == "share" and (token.names or of_kind(tokens, "average")):
        is_of = beside(tokens, token, 1, ()).kind == "of"  # "percentage of hours" is no Hourly Rate
        own = {column for column in token.names if not is_of or column.unit == "%" or "%" in column.name}
        joins = any(own & token.names.keys() for token in (before, after) if token.kind == "name")
        token.kind = "name" if joins else "fill" if of_kind(tokens, "average") else "share"
    elif token.kind == "period":
        groups = before.kind in ("by", "which", "top", "bottom", "number") or after.kind in ("by_after", "which_after")
        has_dates = any(column.kind == "date" for column in lexicon.table.columns)
        if before.kind == "end" or not (groups and has_dates) or any(column.kind != "date" for column in whole):
            is_rate = beside(tokens, token, -1, ()).text.lower() == "a"  # "£50,000 a year"
            token.kind = "name" if token.names else "fill" if is_rate else "unknown"
    elif token.kind == "fill" and token.names and not token.text.isascii() and len(token.text) > 1:
        token.kind, token.is_light = "name", True
    elif (
        token.kind == "unknown"
        and vocabulary.is_a("thing", token.text)
        and beside(tokens, token, -1, ()).kind in ("value", "name")
    ):
        token.kind, token.subject = "name", 0.01  # "crime titles"
    elif token.kind == "unknown" and vocabulary.is_listed("heads", vocabulary.key_of(token.text)):
        token.kind = "fill" if beside(tokens, token, -1, ()).kind == "name" else "unknown"
    elif token.kind == "unknown" and token.text.lower() in ("money", "돈"):
        token.kind = "fill" if of_kind(tokens, "how_much") else "unknown"
    elif token.is_light and not (token.names or token.subject) and token.text.lower().endswith("s"):
        # "To burns" and "of moves" are things that the table lacks, though both are spelt as verbs.
        token.kind = "unknown" if beside(tokens, token, -1, ("fill",)).kind in ("adverbial", "of") else token.kind


def _is_a_cell(token: Token) -> bool:
    """As it is spelt, and not only by its stem or meaning."""
    return any(token.text.casefold() in map(str.casefold, test.values) for test in token.values.values())


def _is_a_unit(token: Token, before: Token, lexicon: Lexicon) -> bool:
    """ "The most days" are those of a column of days, though there is a shift called Day."""
    is_asked = before.kind in ("count", "sum", "average", "top", "bottom") or before.is_light
    return (
        is_asked
        and not _is_a_cell(token)
        and vocabulary.is_a("measure", token.text)
        and bool(lexicon.scores(token, "number"))
    )


def _join(token: Token, tokens: list[Token], lexicon: Lexicon) -> None:
    """ "Days of leave" is one name, since both words are in one header. "Ines" and "Hexley" are one value."""
    while (after := beside(tokens, token, 1, GLUE if token.kind == "name" else ())).kind == token.kind:
        if token.kind == "value":
            shared = {
                c: [v for v in f.values if v in after.values[c].values]
                for c, f in token.values.items()
                if c in after.values
            }
            if not any(shared.values()):
                return
            token.values = {
                c: token.values[c].model_copy(update={"values": cells}) for c, cells in shared.items() if cells
            }
        else:
            both = {
                column: _stronger(places, after.names[column])
                for column, places in token.names.items()
                if column in after.names
            }
            joined = Token("name", 0, 0, names=both)
            best = [max(lexicon.scores(other).values(), default=0) for other in (joined, token, after)]
            is_next = after is beside(tokens, token, 1, ())
            # Joined, they must say more than either did, or else be two words for one thing.
            if not both or best[0] < max(best[1:]) or (best[0] == max(best[1:]) and (not is_next or is_verb(after))):
                return
            token.names, token.subject = both, min(token.subject, after.subject)
            token.is_light, token.is_guess = token.is_light and after.is_light, token.is_guess or after.is_guess
        token.end, token.text = after.end, f"{token.text} {after.text}"
        del tokens[tokens.index(token) + 1 : tokens.index(after) + 1]


def _stronger(one: dict[int, float], other: dict[int, float]) -> dict[int, float]:
    return {place: max(one.get(place, 0), other.get(place, 0)) for place in one | other}


def _only_modifies(token: Token, tokens: list[Token], lexicon: Lexicon) -> bool:
    """As the first word does in "sales orders", "ticket categories" and "customer rating"."""
    after, before = beside(tokens, token, 1, ()), beside(tokens, token, -1, ())
    if before.kind == "name" and before.names and not before.subject and _is_an_empty_head(token, before, lexicon):
        return True
    if after.kind != "name" or is_verb(after) or not (after.names or after.subject):
        return False
    is_attribute = not lexicon.scores(token, "number", "flag", "date") and bool(lexicon.scores(after, "number"))
    is_attribute = is_attribute and token.text.isascii() and not is_plural(token)
    return bool(token.subject and not lexicon.scores(token, "flag")) or (
        is_attribute and before.kind not in ("which", "by", "value")
    )


def _is_an_empty_head(token: Token, before: Token, lexicon: Lexicon) -> bool:
    """As the last word is in "defective units" and "discount level"."""
    if token.text.lower() in ("units", "items"):
        return bool(lexicon.scores(before, "number")) and not (is_verb(before) or is_plural(before))
    return vocabulary.is_listed("heads", vocabulary.key_of(token.text)) and not lexicon.scores(token, "number", "date")


def _settle_head(token: Token, before: Token, lexicon: Lexicon) -> None:
    """A word for a measure that the table lacks, after one that it has. A "failure rate" is the share that failed."""
    if token.kind not in ("name", "unknown") or lexicon.scores(token, "number") or token.subject:
        return
    key, amounts = vocabulary.key_of(token.text), lexicon.scores(before, "number")
    if key == "rate" and (before.kind == "value" or (before.kind == "name" and lexicon.scores(before, "flag"))):
        token.kind, token.is_light = "share", False
    elif before.kind == "name" and amounts and all(_is_worked_out_from(column, key) for column in amounts):
        token.kind = "unknown"


def _is_worked_out_from(column: Column, head: str) -> bool:
    """A "defect rate" is not the number of defects, nor a "fuel cost" the litres."""
    is_money = column.is_in_currency or vocabulary.is_a("money", column.name)
    if head == "rate":
        return not (is_money or vocabulary.is_a("level", column.name) or column.unit == "%" or column.span[1] <= 1)
    return head in ("cost", "price") and not is_money and vocabulary.is_a("physical", column.name)
