"""Step one: gives the likeliest ways to tie each span of a question to a table's columns, values and operations."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rag_core.models.embedder import Embedder
from rag_core.schemas import Filter, GroupFilter
from rag_core.sheets.columns import Column
from rag_core.sheets.planning import amounts, periods
from rag_core.sheets.planning.grammar import LESS
from rag_core.sheets.planning.lexicon import Lexicon, lexicon_of
from rag_core.sheets.planning.likeness import with_likeness
from rag_core.sheets.planning.links import OPERATIONS, SILENT, Link, Linking, Placed, Span
from rag_core.sheets.planning.scanning import Scanner
from rag_core.sheets.tables import Table
from rag_core.text.terms import without_particle

BEAM = 40
_MOST_LINKS = 6
_MOST_UNKNOWN = 3
_LONGEST_PHRASE = 4
_LARGEST_LIMIT = 100
_SKIPPING = -0.5
_ALSO_IN_A_HEADER = 0.2
_A_WORD = re.compile(r"[가-힣]{2}|[A-Za-z]+")


def spans_of(question: str, table: Table) -> list[Span]:
    lexicon = lexicon_of(table)
    spans = Scanner(question, lexicon).spans()
    has_strangers = any(not span.links or span.may_be("number") for span in spans)
    if has_strangers and is_about(spans) and (rare := lexicon.among_many(_phrases(question))):
        return Scanner(question, lexicon, rare).spans()
    return spans


def is_about(spans: list[Span]) -> bool:
    """Says whether any word is the table's own."""
    return any(
        (link.column or link.kind == "rows") and link.how != "any table" for span in spans for link in span.links
    )


def linkings(spans: list[Span], table: Table, embedder: Embedder | None) -> list[Linking]:
    """Gives the best few by the sum of their links' scores."""
    lexicon = lexicon_of(table)
    asks_for_a_figure = any(span.may_be(*OPERATIONS) for span in spans)
    if embedder and asks_for_a_figure and is_about(spans) and sum(not span.links for span in spans) <= _MOST_UNKNOWN:
        spans = [span if span.links else with_likeness(span, lexicon, embedder) for span in spans]
    beam: list[tuple[float, tuple[Link, ...]]] = [(0, ())]
    for span in spans:
        options = _options(span, spans, lexicon)
        grown = [(score + link.score * size_of(span), (*links, link)) for score, links in beam for link in options]
        beam = sorted(grown, key=lambda pair: -pair[0])[:BEAM]
    return [_linking(table, spans, links, score) for score, links in beam]


def size_of(span: Span) -> int:
    return max(1, len(_A_WORD.findall(span.text)))


def _phrases(question: str) -> list[str]:
    words = [word.strip('?,.!"“”').removesuffix("'s") for word in question.split()]
    runs = [" ".join(words[n : n + size]) for n in range(len(words)) for size in range(1, _LONGEST_PHRASE + 1)]
    return [*runs, *map(without_particle, runs)]


def _linking(table: Table, spans: list[Span], links: tuple[Link, ...], score: float) -> Linking:
    placed, silent, glue = [], [], ""
    for span, link in zip(spans, links, strict=True):
        if link.kind in SILENT:
            silent.append(Placed(span, link))
            glue = link.how or (glue if link.kind == "fill" else link.kind)
        else:
            placed.append(Placed(span, link, glue))
            glue = ""
    return Linking(table, placed, silent, score)


def _options(span: Span, spans: list[Span], lexicon: Lexicon) -> list[Link]:
    """A span that has no silent meaning may also be skipped, at a cost."""
    links = [with_column for link in span.links for with_column in _with_columns(link, span, spans, lexicon)]
    links = sorted(links, key=lambda link: -link.score)
    silent = [link for link in links if link.kind in SILENT][:1]
    was = (links[0].kind if links else span.links[0].kind) if span.links else "unknown"
    was = "unknown" if links and links[0].how == "likeness" else was
    return [link for link in links if link.kind not in SILENT][:_MOST_LINKS] + (
        silent or [Link("skip", _SKIPPING, how=was)]
    )


def _with_columns(link: Link, span: Span, spans: list[Span], lexicon: Lexicon) -> Iterator[Link]:
    """Gives a time, an amount or a superlative each column that it could be about."""
    dates = [column for column in lexicon.table.columns if column.kind == "date"]
    if link.kind == "time":
        for column in dates:
            if test := _time_test(link, column, spans):
                how = "weekday" if test.op == "weekday" else "time"
                yield Link("condition", 0.8 + _named_near(column, span, spans), column, how, test)
    elif link.kind == "period":
        yield from (replace(link, column=column, score=0.8 + _named_near(column, span, spans)) for column in dates)
    elif link.kind in ("bound", "number"):
        yield from _amount_links(link, span, spans, lexicon)
    elif link.kind in ("top", "bottom") and link.detail:
        names = [name for name in lexicon.names(link.detail) if name.column and name.column.kind in ("number", "date")]
        yield from (replace(name, kind=link.kind, how="superlative") for name in names)
        yield Link(link.kind, 0.2, how="loose")
    elif link.kind == "more":  # In "Which has more, A or B?", it ranks.
        yield from (link, Link("bottom" if LESS.search(span.text) else "top", 0.5, how="comparative"))
    elif link.kind in ("best", "worst"):
        high, low = ("top", "bottom") if link.kind == "best" else ("bottom", "top")
        yield from (Link(high, how="high is good"), Link(low, how="low is good"))
    elif link.test and link.column:
        yield replace(link, score=link.score + _named_near(link.column, span, spans) / 2)
    else:
        yield link


def _time_test(link: Link, column: Column, spans: list[Span]) -> Filter | None:
    if not isinstance(link.detail, periods.Stretch):
        return Filter(op="weekday", column=column.name, values=link.detail) if "day" in column.date_parts else None
    stretches = [other.detail for span in spans for other in span.links if isinstance(other.detail, periods.Stretch)]
    year = next((stretch.last.year for stretch in stretches if stretch.last.year), None)
    return periods.as_filter(link.detail, column, year) if link.detail.needs <= column.date_parts else None


def _amount_links(link: Link, span: Span, spans: list[Span], lexicon: Lexicon) -> Iterator[Link]:
    bound: amounts.Bound = link.detail
    hinted = {name.column for name in lexicon.names(bound.hint)} if bound.hint else set()
    # A number that stands in a header, as in "2024 Revenue", more likely names that column.
    weight = _ALSO_IN_A_HEADER if bound.is_bare and span.may_be("name") else 1
    for column in lexicon.table.columns:
        is_numeric = column.kind == "number" or (
            column.kind == "identifier" and column.profile.numbers and not bound.is_bare
        )
        if is_numeric and (test := amounts.as_filter(bound, column)):
            fits = column in hinted or amounts.shares_family(bound, column) or (bound.is_money and column.is_money)
            score = 0.3 + _named_near(column, span, spans) + 0.3 * fits + 0.1 * amounts.is_within_span(test, column)
            yield Link("condition", weight * score, column, link.kind, test, detail=fits)
    low, high = (amount and amount.value for amount in (bound.low, bound.high))
    if not bound.is_bare:
        strict = {"excludes_low": bound.is_strict, "excludes_high": bound.is_strict}
        yield Link("having", 0.6, detail=GroupFilter(low=low, high=high, **strict))
    elif (
        low
        and low == high == int(low)
        and 0 < low <= _LARGEST_LIMIT
        and any(other.may_be("top", "bottom", "best", "worst", "more") for other in spans)
    ):
        yield Link("limit", detail=int(low))


def _named_near(column: Column, span: Span, spans: list[Span]) -> float:
    spoken = [other for other in spans if other is span or any(link.kind not in SILENT for link in other.links)]
    distances = [
        abs(n - spoken.index(span))
        for n, other in enumerate(spoken)
        if other is not span and any(link.column is column and link.kind == "name" for link in other.links)
    ]
    return 0.5 / min(distances) if distances else 0
