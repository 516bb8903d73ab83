"""Maps a question to one table's columns. Every word must be accounted for, or nothing is computed."""

import re
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from rag_core.tables import filters
from rag_core.tables.filters import Filter, Mentioned, UnmappedError
from rag_core.tables.question_text import Wording
from rag_core.tables.sheets import Column, Table
from rag_core.text.terms import terms, word_terms

Operation = Literal["count", "distinct", "sum", "average", "median", "highest", "lowest", "list"]

_OPERATIONS: dict[Operation, str] = {
    "average": r"\b(?:average|mean|avg)\b|평균[가-힣]*",
    "median": r"\bmedian\b|중앙값[가-힣]*",
    "count": r"\bhow many\b|\b(?:total )?number of\b|\bcount\b|몇 ?[가-힣]*|[건개]수[가-힣]*"
    r"|(?<=[가-힣] )수(?:[는가를]|\W*$)",
    "sum": r"\b(?:totals?|sum|altogether|how much|add up|combined)\b|합계[가-힣]*|총합[가-힣]*|총액[가-힣]*"
    r"|(?:합산|합하|합치|합쳐|더하)[가-힣]*|(?<![가-힣])(?:합[은을이]?(?![가-힣])|총)",
    "list": r"^\W*(?:list|show|which|who)\b|목록[가-힣]*|보여[가-힣]*|나열[가-힣]*",
}
_EXTREMES: dict[Operation, str] = {
    "highest": r"\b(?:highest|largest|biggest|greatest|max(?:imum)?|(?<!at )most|top(?! ?\d))\b"
    r"|최[대댓고][가-힣]?값?[은는이가]?|(?:가장|제일) *(?:많|큰|높|비싼)[가-힣]*",
    "lowest": r"\b(?:lowest|smallest|min(?:imum)?|fewest|(?<!at )least)\b|최[소솟저][가-힣]?값?[은는이가]?|(?:가장"
    r"|제일) ?(?:적|작|낮|싼)[가-힣]*",
}
_CUE = re.compile("|".join([*_OPERATIONS.values(), *_EXTREMES.values()]), re.I)
_FILLER = frozenset(
    terms(
        "all overall total row record entry item line sheet spreadsheet table file data currently still marked placed "
        "made make listed recorded sold sell come came get got give tell show list status whose both each per value "
        "running worth work located based different distinct unique one altogether csv xlsx many much breakdown "
        "broken down"
    )
)
_KOREAN_FILLER = re.compile(
    r"모두|전체|전부|얼마|알려|보여|주세요|해?줘|상태|중|건|행|데이터|시트|파일|있|되|됩|돼|이[고며야에]|입니|인[가데]?|각|총|및|또는|계산|구해|곳|것|값|어디|들어온|발생"
)
_BY_PERIOD = r"\b(?:by|per|each) (?:month|year)\b|\b(?:month|year)ly\b|(?:월|연도|년도)별[가-힣]*"
_PLURAL = re.compile(r" (?:[A-Za-z]+s|people|staff)\b")
_GROUPED = r"(?:\b(?:by|per|each|every) (?:the )?|각 )$"


@dataclass(frozen=True)
class Computation:
    table: Table
    operation: Operation
    filters: list[Filter]
    measure: Column | None = None
    group: Column | None = None
    period: Literal["month", "year"] | None = None
    """How a column of dates is grouped."""
    extreme: Operation | None = None
    """Only the highest or the lowest group is wanted."""


class _Roles(NamedTuple):
    """Of the columns that a question names."""

    group: Column | None
    measures: list[Column]
    """Numbers that no filter has used."""
    numeric: list[Column]
    others: list[Column]


def asks_to_compute(question: str) -> bool:
    return _CUE.search(question) is not None


def needs_all_rows(question: str) -> bool:
    return any(
        match[0].strip().lower() not in ("which", "who", "show", "how much") for match in _CUE.finditer(question)
    )


def understand(question: str, table: Table, earlier: str = "") -> Computation | None:
    """A follow-up that only changes the conditions ("and in the South?") repeats the earlier computation."""
    try:
        if earlier and not asks_to_compute(question) and (before := understand(earlier, table)):
            wording = Wording(re.sub(r"(?i)^\W*(?:what about|how about|only|그럼|그러면)", "", question))
            changed, _ = _conditions(wording, table)
            kept = [each for each in before.filters if all(each.column is not other.column for other in changed)]
            return replace(before, filters=kept + changed) if changed and not _unknown(wording, table) else None
        return _understood(Wording(question), table)
    except UnmappedError:
        return None


def _conditions(wording: Wording, table: Table) -> tuple[list[Filter], Mentioned]:
    found = filters.take_values(wording, table)
    mentioned = _take_columns(wording, table)
    found += [*filters.take_comparisons(wording, table, mentioned), *filters.take_periods(wording, table, mentioned)]
    flags = [each for each in mentioned if not _is_grouped_by(wording, *each[:2])]
    return [*found, *filters.take_flags(wording, flags)], mentioned


def _understood(wording: Wording, table: Table) -> Computation | None:
    found, mentioned = _conditions(wording, table)
    wording.left = _with_cues(wording, mentioned)
    by_period = wording.take(_BY_PERIOD)
    roles = _roles(wording, mentioned, found)
    computation = _with_operation(wording, Computation(table, "list", found, group=roles.group), roles)
    if by_period:
        computation = _by_period(computation, by_period, roles)
    is_about_it = mentioned or found or by_period or set(terms(wording.whole)) & _names_in(table)
    is_a_look_up = computation.operation == "list" and (not found or roles.measures)
    return computation if is_about_it and not is_a_look_up and not _unknown(wording, table) else None


def _roles(wording: Wording, mentioned: Mentioned, found: list[Filter]) -> _Roles:
    group = next(
        (
            column
            for start, end, column in mentioned
            if _is_grouped_by(wording, start, end) and not _ranks(wording, column)
        ),
        None,
    )
    named = [column for column in dict.fromkeys(column for *_, column in mentioned) if column is not group]
    unused = [column for column in named if all(column is not each.column for each in found)]
    measures = [column for column in unused if column.kind == "number"]
    if len(measures) > 1:
        raise UnmappedError
    return _Roles(
        group,
        measures,
        [column for column in named if column.kind == "number"],
        [column for column in unused if column.kind != "number"],
    )


def _ranks(wording: Wording, column: Column) -> bool:
    """In "the top customer by amount", the amount is no group."""
    return column.kind == "number" and any(re.search(pattern, wording.left, re.I) for pattern in _EXTREMES.values())


def _with_operation(wording: Wording, computation: Computation, roles: _Roles) -> Computation:
    extreme = next((name for name, pattern in _EXTREMES.items() if wording.take(pattern)), None)
    said = {name: matches[0] for name, pattern in _OPERATIONS.items() if (matches := [*wording.take_all(pattern)])}
    operation = next(iter(said), extreme)
    if operation is None:
        raise UnmappedError
    # "Which region has the most?" compares groups; "which order is the largest?" compares rows.
    kinds = [column for column in roles.others[:1] if not _names_the_rows(column)]
    if extreme and kinds and not roles.group:
        computation = replace(computation, group=kinds.pop(), extreme=extreme)
        if operation in ("list", extreme):
            operation = "sum" if roles.measures or re.search(filters.MONEY, wording.left, re.I) else "count"
    elif extreme:
        operation = extreme
    if operation == "count" and not roles.measures:
        _take_counted_noun(wording, computation, said.get("count"))
        return replace(computation, operation="distinct" if kinds else "count", measure=kinds[0] if kinds else None)
    if operation == "list":
        return computation
    [measure] = roles.measures or _implied_measure(wording, computation.table, roles.numeric)
    # In "how many units", where Units is a column, it is they that are added up.
    return replace(computation, operation="sum" if operation == "count" else operation, measure=measure)


def _take_counted_noun(wording: Wording, computation: Computation, how_many: re.Match[str] | None) -> None:
    """What the question calls a row, which the sheet need not, once a filter or a group shows that it is meant."""
    noun = _PLURAL.match(wording.left, how_many.end()) if how_many else None
    if noun and (computation.filters or computation.group):
        wording.strike(*noun.span())


def _by_period(computation: Computation, said: re.Match[str], roles: _Roles) -> Computation:
    dates = [column for column in computation.table.columns if column.kind == "date"]
    meant = [column for column in dates if column in roles.others or len(dates) == 1]
    if len(meant) != 1:
        raise UnmappedError
    return replace(computation, group=meant[0], period="month" if re.search("(?i)month|월", said[0]) else "year")


def _with_cues(wording: Wording, mentioned: Mentioned) -> str:
    """A column may be named Total or Count. If nothing else says what to do, its name says that too."""
    if asks_to_compute(wording.left):
        return wording.left
    for start, end, _ in mentioned:
        if _CUE.fullmatch(wording.whole[start:end]):
            return wording.left[:start] + wording.whole[start:end] + wording.left[end:]
    return wording.left


def _take_columns(wording: Wording, table: Table) -> Mentioned:
    """By its whole name; else by a word that only its name has, as "price" for Unit Price."""
    mentioned: Mentioned = []
    for column in sorted(table.columns, key=lambda column: -len(column.name)):
        for start, end in wording.places_of_column(column):
            is_operation = _CUE.fullmatch(wording.whole[start:end]) and re.match(
                r" (?:number|[a-z]+(?<!by)(?<!of)(?<!per)(?<!for)(?<!in)\b)", wording.left[end:]
            )
            if not is_operation:
                mentioned.append((start, end, column))
                wording.strike(start, end)
    for word in re.finditer(r"[^\W\d_]+", wording.left):
        own = set(word_terms(word[0]))
        having = [column for column in table.columns if own and own <= set(terms(column.name))]
        if len(having) == 1 and not _CUE.search(word[0]) and not own <= _FILLER and not own <= set(terms(table.name)):
            mentioned.append((*word.span(), having[0]))
            wording.strike(*word.span())
    return sorted(mentioned, key=lambda each: each[0])


def _is_grouped_by(wording: Wording, start: int, end: int) -> bool:
    return bool(re.search(_GROUPED, wording.whole[:start], re.I) or re.search("별[가-힣]?$", wording.whole[start:end]))


def _names_the_rows(column: Column) -> bool:
    return column.kind == "date" or len(column.distinct) == len(column.cells)


def _implied_measure(wording: Wording, table: Table, named: list[Column]) -> list[Column]:
    money, numeric = filters.money_columns(table), [column for column in table.columns if column.kind == "number"]
    says_money = len(money) == 1 and [*wording.take_all(rf"\b(?:{filters.MONEY})[은는이가의을를]?\b")]
    candidates = money if says_money else named or (numeric if len(numeric) == 1 else money)
    if len(candidates) != 1:
        raise UnmappedError
    return candidates


def _names_in(table: Table) -> set[str]:
    return set(terms(" ".join([table.name, *(column.name for column in table.columns)])))


def _unknown(wording: Wording, table: Table) -> list[str]:
    known = _FILLER | _names_in(table)
    return [
        word for word in wording.unknown_words() if not (_KOREAN_FILLER.match(word) or word_terms(word)[0] in known)
    ]
