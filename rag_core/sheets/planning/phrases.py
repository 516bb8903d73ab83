"""Joins tokens that are one phrase, and settles those that could be of two kinds."""

import re

from rag_core.schemas import Filter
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
            token.kind = "fill"  # "Pending approval" and "cancelled shipments" are one state each.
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
    """Decides from its neighbours the kind of a token that could be read in two ways."""
    before, after = beside(tokens, token, -1), beside(tokens, token, 1)
    named_in_full = [column for column, score in lexicon.scores(token).items() if score >= _WHOLE_HEADER]
    is_measure = any(column.kind == "number" for column in named_in_full)
    if token.kind == "value":
        names_a_date = after.kind == "time" and lexicon.scores(token, "date")
        is_measured = is_measure and (before.kind in ("sum", "average", "top", "bottom") or after.kind == "bound")
        if names_a_date or is_measured or _is_a_unit(token, before, lexicon):
            token.kind = "name"
        if (
            token.detail == "part"
            and beside(tokens, token, -1, ()).kind == "which"
            and (is_verb(after) or not after.names)
        ):
            # "Which appeal" names the column, where one of the campaigns is the Winter Appeal.
            token.kind = "name"
            token.names = {column: lexicon.whole_name(column) for column in token.values}
    elif token.detail == "fast":  # "Fastest" is the greatest speed if a column has one, or else the least time.
        has_speed = any("speed" in vocabulary.meanings_in(column.name) for column in lexicon.table.columns)
        if has_speed:
            token.kind, token.detail = _OPPOSITE[token.kind], "speed"
        else:
            token.detail = "long"
    elif token.kind in ("sum", "count", "average", "top", "bottom") and is_measure:  # A column may be called Total.
        if not (after.kind == "name" and lexicon.scores(after, "number")):
            token.kind = "name"
    elif token.kind == "share" and (token.names or of_kind(tokens, "average")):
        is_of = beside(tokens, token, 1, ()).kind == "of"  # "Percentage of hours" is not the Hourly Rate.
        columns = {column for column in token.names if not is_of or column.unit == "%" or "%" in column.name}
        if any(columns & neighbour.names.keys() for neighbour in (before, after) if neighbour.kind == "name"):
            token.kind = "name"
        elif of_kind(tokens, "average"):
            token.kind = "fill"
    elif token.kind == "period":
        follows_cue = before.kind in ("by", "which", "top", "bottom", "number")
        is_group = follows_cue or after.kind in ("by_after", "which_after")
        has_dates = any(column.kind == "date" for column in lexicon.table.columns)
        if (
            before.kind == "end"
            or not (is_group and has_dates)
            or any(column.kind != "date" for column in named_in_full)
        ):
            if token.names:
                token.kind = "name"
            elif beside(tokens, token, -1, ()).text.lower() == "a":  # In "£50,000 a year", the period adds nothing.
                token.kind = "fill"
            else:
                token.kind = "unknown"
    elif token.kind == "fill" and token.names and not token.text.isascii() and len(token.text) > 1:
        token.kind, token.is_light = "name", True
    elif (
        token.kind == "unknown"
        and vocabulary.is_a("thing", token.text)
        and beside(tokens, token, -1, ()).kind in ("value", "name")
    ):
        token.kind, token.subject = "name", 0.01  # In "crime titles", the titles are the rows.
    elif token.kind == "unknown" and vocabulary.is_listed("heads", vocabulary.key_of(token.text)):
        token.kind = "fill" if beside(tokens, token, -1, ()).kind == "name" else "unknown"
    elif token.kind == "unknown" and token.text.lower() in ("money", "돈"):
        token.kind = "fill" if of_kind(tokens, "how_much") else "unknown"
    elif token.is_light and not (token.names or token.subject) and token.text.lower().endswith("s"):
        # "To burns" and "of moves" are things that the table lacks, though both are spelt as verbs.
        token.kind = "unknown" if beside(tokens, token, -1, ("fill",)).kind in ("adverbial", "of") else token.kind


def _is_a_cell(token: Token) -> bool:
    """Says whether the token matches a cell as it is spelt, and not only by its stem or meaning."""
    return any(token.text.casefold() in map(str.casefold, test.values) for test in token.values.values())


def _is_a_unit(token: Token, before: Token, lexicon: Lexicon) -> bool:
    """Says whether a token that was read as a value names a measure instead.

    "The most days" are those of a column of days, though there is a shift called Day.
    """
    is_asked = before.kind in ("count", "sum", "average", "top", "bottom") or before.is_light
    return (
        is_asked
        and not _is_a_cell(token)
        and vocabulary.is_a("measure", token.text)
        and bool(lexicon.scores(token, "number"))
    )


def _join(token: Token, tokens: list[Token], lexicon: Lexicon) -> None:
    """Merges into a name or a value the tokens after it that belong to the same phrase.

    "Days of leave" is one name, since both words are in one header. "Ines" and "Hexley" are one value.
    """
    while (after := beside(tokens, token, 1, GLUE if token.kind == "name" else ())).kind == token.kind:
        if token.kind == "value":
            shared_values = _shared_values(token, after)
            if not shared_values:
                return
            token.values = shared_values
        else:
            shared_names = {
                column: _stronger(places, after.names[column])
                for column, places in token.names.items()
                if column in after.names
            }
            joined = Token("name", 0, 0, names=shared_names)
            joined_score, *separate_scores = (
                max(lexicon.scores(name).values(), default=0) for name in (joined, token, after)
            )
            is_next = after is beside(tokens, token, 1, ())
            # Joined, they must say more than either did, or else be two words for one thing.
            if not shared_names or joined_score < max(separate_scores):
                return
            if joined_score == max(separate_scores) and (not is_next or is_verb(after)):
                return
            token.names = shared_names
            token.subject = min(token.subject, after.subject)
            token.is_light = token.is_light and after.is_light
            token.is_guess = token.is_guess or after.is_guess
        token.end = after.end
        token.text = f"{token.text} {after.text}"
        del tokens[tokens.index(token) + 1 : tokens.index(after) + 1]


def _shared_values(first: Token, second: Token) -> dict[Column, Filter]:
    """Returns, for each column, a filter for the cells that both tokens match."""
    shared = {}
    for column, test in first.values.items():
        if column in second.values:
            cells = [cell for cell in test.values if cell in second.values[column].values]
            if cells:
                shared[column] = test.model_copy(update={"values": cells})
    return shared


def _stronger(first: dict[int, float], second: dict[int, float]) -> dict[int, float]:
    return {place: max(first.get(place, 0), second.get(place, 0)) for place in first | second}


def _only_modifies(token: Token, tokens: list[Token], lexicon: Lexicon) -> bool:
    """Says whether a name only modifies its neighbour.

    The first word does so in "sales orders", "ticket categories" and "customer rating".
    """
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
    """Says whether a phrase's last word adds nothing, as in "defective units" and "discount level"."""
    if token.text.lower() in ("units", "items"):
        return bool(lexicon.scores(before, "number")) and not (is_verb(before) or is_plural(before))
    return vocabulary.is_listed("heads", vocabulary.key_of(token.text)) and not lexicon.scores(token, "number", "date")


def _settle_head(token: Token, before: Token, lexicon: Lexicon) -> None:
    """Settles a word for a measure that the table lacks, when it follows a name or a value that the table has.

    A "failure rate" is the share that failed. A measure that would have to be worked out becomes unknown.
    """
    if token.kind not in ("name", "unknown") or lexicon.scores(token, "number") or token.subject:
        return
    key = vocabulary.key_of(token.text)
    amounts = lexicon.scores(before, "number")
    if key == "rate" and (before.kind == "value" or (before.kind == "name" and lexicon.scores(before, "flag"))):
        token.kind, token.is_light = "share", False
    elif before.kind == "name" and amounts and all(_is_worked_out_from(column, key) for column in amounts):
        token.kind = "unknown"


def _is_worked_out_from(column: Column, head: str) -> bool:
    """Says whether the word `head` makes the phrase mean another measure than the column's.

    A "defect rate" is not the number of defects, nor is a "fuel cost" the litres.
    """
    is_money = column.is_in_currency or vocabulary.is_a("money", column.name)
    if head == "rate":
        return not (is_money or vocabulary.is_a("level", column.name) or column.unit == "%" or column.span[1] <= 1)
    return head in ("cost", "price") and not is_money and vocabulary.is_a("physical", column.name)
