"""Makes one table of files that have one shape, and turns months that stand across the top into rows."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import PurePosixPath

import pyarrow as pa

from rag_core.reading.tables.columns import DIGITS, typed_column
from rag_core.reading.tables.notation import as_date, parts_given, same_form
from rag_core.reading.tables.profiles import MOST_VALUES, ColumnProfile
from rag_core.schemas.tables import ColumnKind
from rag_core.sheets.columns import Column, Form
from rag_core.sheets.tables import Origin, Table
from rag_core.text.normalising import fold

_LEAST_MONTHS = 3
_SHORT_YEAR = re.compile(r"(?<=[A-Za-z]{3})[-' ]+(?=\d\d$)")
_UNNAMED_SHEET = re.compile(r"(?i)(?:sheet|시트|table|tabelle|feuil) ?\d*")


@lru_cache(maxsize=32)
def joined(tables: tuple[Table, ...]) -> Table:
    """The tables have the same columns, in any order. A first column is added, which names each row's file."""
    if len(tables) == 1:
        return tables[0]
    origins = [table.origins[0] for table in tables]
    names = _file_names(origins)
    shared = set.intersection(*(set(re.findall(r"[^\W\d_]{2,}", name)) for name in names))
    title = f"File ({' '.join(sorted(shared))})" if shared else "File"
    files = _repeated(_unlike(title, tables[0].columns), names, [table.size for table in tables], "text")
    columns = [_stacked(column.name, [table.column(column.name) for table in tables]) for column in tables[0].columns]
    return Table([files, *columns], origins, file_column=files)


@lru_cache(maxsize=32)
def by_month(table: Table) -> Table | None:
    """Gives a row for each cell under a month or a year, if a table has such columns. Other amounts are left out."""
    headers = {column: _SHORT_YEAR.sub(" 20", column.name) for column in table.columns if column.kind == "number"}
    days = {column: day for column, header in headers.items() if (day := as_date(header))}
    if len(days) < _LEAST_MONTHS or len(set(days.values())) < len(days):
        return None
    periods = [headers[column] for column in days]
    if all(day.day == 1 and "day" in parts_given(headers[column]) for column, day in days.items()):
        periods = [f"{day:%Y-%m}" for day in days.values()]
    kept = {column: _stacked(column.name, [column] * len(days)) for column in table.columns if column not in headers}
    parts = parts_given(periods[0])
    name = "Date" if "day" in parts else "Month" if "month" in parts else "Year"
    months = _repeated(_unlike(name, list(kept)), periods, [table.size] * len(days), "date")
    amounts = _stacked(_unlike(_subject(table.origins[0]), [*kept, months]), list(days))
    files = kept[table.file_column] if table.file_column else None
    return Table([*kept.values(), months, amounts], table.stretches * len(days), files, months)


def _file_names(origins: list[Origin]) -> list[str]:
    """Gives the shortest names that tell the tables apart: their files', their sheets', or both."""
    passages = [origin.header.passage for origin in origins]
    options = [
        [PurePosixPath(passage.source).stem for passage in passages],
        [passage.heading for passage in passages],
        [origin.name for origin in origins],
    ]
    numbered = [f"{origin.name} ({n})" for n, origin in enumerate(origins, 1)]
    return next((names for names in options if len(set(map(same_form, names)) - {""}) == len(names)), numbered)


def _subject(origin: Origin) -> str:
    passage = origin.header.passage
    titles = [title for title in passage.heading.split(" – ") if title and not _UNNAMED_SHEET.fullmatch(title)]
    return titles[-1] if titles else PurePosixPath(passage.source).stem


def _unlike(name: str, columns: Sequence[Column]) -> str:
    is_taken = any(fold(column.name) == fold(name) for column in columns)
    return f"{name} ({len(columns) + 1})" if is_taken else name


def _repeated(name: str, cells: list[str], counts: list[int], kind: ColumnKind) -> Column:
    profile, arrays = typed_column(name, cells, kind=kind)
    profile = profile.model_copy(update={"size": sum(counts), "values": dict(zip(cells, counts, strict=True))})

    def read(form: Form) -> pa.Array:
        return pa.concat_arrays([pa.repeat(cell, count) for cell, count in zip(arrays[form], counts, strict=True)])

    return Column(profile, read)


def _stacked(name: str, columns: list[Column]) -> Column:
    """Puts columns one under another. Cells of a column that is not of the others' kind count as unread."""
    profiles = [column.profile for column in columns]
    kinds = Counter(profile.kind for profile in profiles if profile.different) or Counter([profiles[0].kind])
    kind = kinds.most_common(1)[0][0]
    alike = [profile for profile in profiles if _is_read_as(profile, kind)]
    others = [profile for profile in profiles if not _is_read_as(profile, kind) and profile.different]
    spellings: dict[str, str] = {}
    values: Counter[str] = Counter()
    for profile in profiles:
        for label, count in profile.values.items():
            values[spellings.setdefault(same_form(label), label)] += count
    is_known = all(len(profile.values) == profile.different for profile in profiles)
    numbers = [end for profile in alike for end in profile.numbers or ()]
    dates = [end for profile in alike for end in profile.dates or ()]
    stacked = ColumnProfile(
        name=name,
        kind=kind,
        size=sum(profile.size for profile in profiles),
        blanks=sum(profile.blanks for profile in profiles),
        different=len(values) if is_known else sum(column.profile.different for column in set(columns)),
        values=dict(values.most_common()) if len(values) <= MOST_VALUES else {},
        example=profiles[0].example,
        unread=sum(profile.unread for profile in alike) + sum(profile.size - profile.blanks for profile in others),
        lost=next(filter(None, [*(profile.lost for profile in alike), *(profile.example for profile in others)]), ""),
        unclear=next(filter(None, (profile.unclear for profile in alike)), None),
        units=sorted({unit for profile in alike for unit in profile.units}),
        places=max(profile.places for profile in profiles),
        numbers=(min(numbers), max(numbers)) if numbers else None,
        dates=(min(dates), max(dates)) if dates else None,
        date_parts={part for profile in alike for part in profile.date_parts},
        has_times=any(profile.has_times for profile in alike),
    )
    return Column(stacked, partial(_read_stacked, stacked, columns))


def _is_read_as(profile: ColumnProfile, kind: ColumnKind) -> bool:
    return profile.kind == kind or {profile.kind, kind} == {"number", "identifier"}


def _read_stacked(stacked: ColumnProfile, columns: list[Column], form: Form) -> pa.Array:
    value_type = pa.date32() if stacked.kind == "date" else pa.decimal128(DIGITS, stacked.places)
    array_type = value_type if form == "value" else pa.string()
    arrays = [
        column.read(form).cast(array_type)
        if form in ("text", "label") or _is_read_as(column.profile, stacked.kind)
        else pa.nulls(column.profile.size, array_type)
        for column in columns
    ]
    if form != "label":
        return pa.concat_arrays(arrays)
    labels = pa.concat_arrays(arrays).dictionary_encode()
    spellings: dict[str, str] = {}
    alike = [spellings.setdefault(same_form(label), label) for label in labels.dictionary.to_pylist()]
    return pa.array(alike, pa.string()).take(labels.indices)
