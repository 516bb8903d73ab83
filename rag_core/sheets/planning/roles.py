"""Gives a role to each word that is not a condition: what the rows are grouped and ranked by, and what is shown."""

import re
from typing import NamedTuple

from rag_core.schemas import Group, TableQuery
from rag_core.sheets import vocabulary
from rag_core.sheets.columns import Column
from rag_core.sheets.overview import adds_up
from rag_core.sheets.planning import nouns
from rag_core.sheets.planning.choosing import Parse
from rag_core.sheets.planning.measures import Measure, take_measure
from rag_core.sheets.planning.phrases import is_verb
from rag_core.sheets.planning.tokens import GLUE, Token, UnplacedError, beside, of_kind

_FEW_NUMBERS = 30
_A_PERSONS_NAME = re.compile(r"(?:[A-Z]\S* )+[A-Z]\S+|[가-힣]{3}")


class _Asked(NamedTuple):
    """What "which" or "who" asks for. With no column, it is the row itself."""

    column: Column | None = None
    group: Group | None = None

    @property
    def groups(self) -> list[Group]:
        if self.column is None or (nouns.names_rows(self.column) and not self.group):
            return []
        return [self.group or Group(column=self.column.name)]


def take_limit(parse: Parse) -> int | None:
    """Takes the 3 of "top 3", "which three" or "가장 큰 품목 3개". Call it before numbers are taken for conditions."""
    tokens = parse.tokens
    if not of_kind(tokens, "top", "bottom"):
        return None
    for token in of_kind(tokens, "number"):
        before = beside(tokens, token, -1, ("fill", "be", "of"))
        value, unit = token.detail.low
        is_free = (
            before.kind in ("top", "bottom", "which", "who", "list", "end")
            or beside(tokens, token, -1, ()).text.lower() == "the"
        )
        if value == int(value) and value > 0 and ((is_free and not unit) or (unit and unit in "개건명종곳대권위")):
            token.kind = "fill"
            return int(value)
    return None


def query_of(parse: Parse, limit: int | None) -> TableQuery | None:
    """Returns the query without its filter, or None if the question asks for nothing, as in "and for Central?"."""
    groups = _groups(parse)
    extreme = next(iter(of_kind(parse.tokens, "top", "bottom")), None)
    asked = _asked(parse, extreme)
    measure = take_measure(parse, extreme)
    operation, column = measure
    if extreme:
        return _ranked(parse, extreme, limit, asked, groups, measure)
    wants_rows = bool(asked or of_kind(parse.tokens, "list"))
    if asked and measure != Measure() and of_kind(parse.tokens, "more", "than"):
        groups = asked.groups or groups
    if operation is None and not groups and (wants_rows or column is None or not adds_up(column)):
        shown = _shown(parse, asked, column)
        return TableQuery(operation="list", show=shown) if shown or wants_rows else None
    if column is None:
        return TableQuery(groups=groups)
    return TableQuery(
        operation=operation or ("sum" if adds_up(column) else "average"), column=column.name, groups=groups
    )


def _groups(parse: Parse) -> list[Group]:
    tokens = parse.tokens
    groups = []
    for cue in of_kind(tokens, "by", "by_after"):
        name = beside(tokens, cue, 1, ("fill",)) if cue.kind == "by" else beside(tokens, cue, -1, ())
        while group := _as_group(name, parse):
            groups.append(group)
            if (link := beside(tokens, name, 1, ())).kind != "and":
                break
            name = beside(tokens, link, 1, ("fill", "by"))
    return groups


def _as_group(name: Token, parse: Parse) -> Group | None:
    """Returns the group that a name stands for. There is none in "top three by amount" or "average per order"."""
    if name.kind == "period":
        name.kind = "fill"
        needed = {"year": "year", "weekday": "day"}.get(name.detail, "month")
        dates = [column for column in parse.columns("date") if needed in column.date_parts]
        return Group(column=nouns.take_date(name, parse, dates).name, period=name.detail)
    scores = parse.lexicon.scores(name) if name.kind == "name" else {}
    if not scores or (name.is_light and not name.subject and max(scores.values()) < 1):
        return None
    best = max(scores, key=lambda column: (scores[column], column.kind != "number"))
    is_measure = best.kind == "number" and (of_kind(parse.tokens, "top", "bottom") or len(best.distinct) > _FEW_NUMBERS)
    if is_measure or (name.subject and nouns.entity(name, parse) is None):
        return None
    column = nouns.take(name, parse, best.kind)
    return None if column.variety == 1 and of_kind(parse.tokens, "average") else Group(column=column.name)


def _asked(parse: Parse, extreme: Token | None) -> _Asked | None:
    who = next(iter(of_kind(parse.tokens, "who")), None)
    candidates = _tokens_asked_about(parse, extreme)
    is_by_date = bool(extreme and extreme.detail)
    for name in candidates:
        if name.kind == "period" and (group := _as_group(name, parse)):
            return _Asked(parse.lexicon.table.column(group.column), group)
        if name.kind != "name":
            continue
        scores = parse.lexicon.scores(name)
        is_date = bool(parse.lexicon.scores(name, "date"))
        is_measure = nouns.as_amount(name, parse) >= max(scores.values(), default=1)
        if not name.subject and (is_measure or is_verb(name)):
            continue
        if (
            name.subject
            and not (extreme and is_measure)
            and not (is_by_date and is_date and not nouns.entity(name, parse))
        ):
            if who and name is not candidates[0]:
                break
            name.kind = "fill"
            return _Asked(nouns.entity(name, parse))
        if parse.lexicon.scores(name, "text", "identifier", "flag") or (is_date and not is_by_date):
            name.subject = 0
            return _Asked(nouns.take(name, parse, *nouns.LABELS))
    if who:
        return _Asked(_person(who, parse))
    return _Asked() if of_kind(parse.tokens, "which") else None


def _tokens_asked_about(parse: Parse, extreme: Token | None) -> list[Token]:
    """Returns the tokens that may say what is asked for, beginning with those beside a question word.

    A ranking may have no question word, as in "top three customers", so its other names follow.
    """
    tokens = parse.tokens
    over = GLUE | {"top", "bottom", "distinct", "list", "condition"}
    candidates = [beside(tokens, token, 1, over) for token in of_kind(tokens, "which", "who", "list")]
    if parse.is_korean:
        candidates += [beside(tokens, token, -1) for token in of_kind(tokens, "which_after", "who")]
    if extreme:
        names = [token for token in of_kind(tokens, "name", "period") if not is_verb(token) or token.subject]
        candidates += sorted(names, key=lambda token: bool(token.subject))
    return candidates


def _person(who: Token, parse: Parse) -> Column:
    """Returns the column that "who" asks for."""
    texts = parse.columns("text")
    verbs = filter(is_verb, of_kind(parse.tokens, "name"))
    people = [column for column in texts if vocabulary.is_a("person", column.name)]
    with_names = [
        column for column in texts if all(map(_A_PERSONS_NAME.fullmatch, list(column.distinct.values())[:30]))
    ]
    options = (
        [column for verb in verbs for column in parse.lexicon.scores(verb, "text")]
        or [column for column in people if "name" in vocabulary.meanings_in(column.name) and nouns.names_rows(column)]
        or [column for column in people if column in with_names]
        or people + [column for column in with_names if not vocabulary.meanings_in(column.name)]
        or with_names
    )
    return parse.best_of(who, dict.fromkeys(options, 1))


def _ranked(
    parse: Parse, extreme: Token, limit: int | None, asked: _Asked | None, groups: list[Group], measure: Measure
) -> TableQuery:
    operation, column = measure
    is_better_low = column is not None and vocabulary.is_a("burden", column.name)
    is_top = extreme.kind == "top"
    if is_better_low and re.search("best|worst|좋|나쁜", extreme.text):
        is_top = not is_top
    ranking = TableQuery(
        order="descending" if is_top else "ascending",
        limit=limit or (None if re.search("ending|순", extreme.text) else 1),
    )
    extreme_value = TableQuery(
        operation="highest" if is_top else "lowest", column=column and column.name, groups=groups
    )
    if groups and not (asked and asked.column) and column and not operation and not limit:
        return extreme_value  # "Highest fee by vet" asks for each group's highest value.
    is_overall = column is not None and adds_up(column) and any(token.text == "overall" for token in parse.tokens)
    is_one_row = column is not None and operation is None and _ranks_rows(column, extreme) and not is_overall
    if asked and not is_one_row:
        groups = [*asked.groups, *groups]
    if groups:
        operation = operation or ("sum" if column else "count")
        return ranking.model_copy(update={"operation": operation, "column": column and column.name, "groups": groups})
    if column is None and re.search("most|fewest|least|많|적", extreme.text) and of_kind(parse.tokens, "name"):
        raise UnplacedError(extreme)  # The question does not say of what it wants the most.
    column = column or parse.amount(extreme, parse.columns("number"))
    if not (asked or limit or _other_names(parse)) and column.kind == "number":
        return extreme_value.model_copy(update={"column": column.name})
    return ranking.model_copy(update={"operation": "list", "column": column.name, "show": _shown(parse, asked, column)})


def _ranks_rows(column: Column, extreme: Token) -> bool:
    """Says whether single rows are ranked, and not sums.

    The product with the highest price is found in one row. The region with the highest sales is found by a sum.
    """
    meanings = vocabulary.meanings_in(column.name)
    is_price = "price" in meanings and "spending" not in meanings
    return column.kind == "date" or extreme.detail not in (None, "sold") or not adds_up(column) or is_price


def _other_names(parse: Parse) -> list[Token]:
    names = (token for token in of_kind(parse.tokens, "name") if not token.subject and parse.lexicon.scores(token))
    return [name for name in names if not (name.is_light and is_verb(name))]


def _shown(parse: Parse, asked: _Asked | None, measure: Column | None) -> list[str]:
    """Returns the names of the columns that a list shows. An empty result stands for whole rows."""
    wanted = [nouns.take(name, parse) for name in _other_names(parse)]
    if measure:
        wanted.append(measure)
    if asked and asked.column and asked.groups:
        return list(dict.fromkeys(column.name for column in [asked.column, *wanted]))
    labels = [column for column in parse.columns("text", "identifier")[:4] if column.variety > 0.5][:2]
    leading = [asked.column] if asked and asked.column else []
    leading += labels or parse.columns("text")[:1]
    return list(dict.fromkeys(column.name for column in [*leading, *wanted])) if wanted else []
