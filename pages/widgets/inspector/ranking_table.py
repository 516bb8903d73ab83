"""Each candidate's rank at each stage of search, as a chart and a table."""

import streamlit as st

from pages.widgets import markup
from pages.widgets.markup import Html, joined, tag
from pages.widgets.phrases import t, term
from rag_core.schemas import Answer, CandidateTrace, Passage, SearchTrace

_CHARTED = 10


def show(answer: Answer) -> None:
    searches = answer.trace.searches
    # The charts show the last search that begins with the answer's first two passages, or else the last of all.
    first_two = [passage.passage_id for passage in answer.passages[:2]]
    best_match_last = sorted(
        searches, key=lambda search: [candidate.passage_id for candidate in search.candidates[:2]] == first_two
    )
    st.subheader(t("every_page.passages"), anchor=False)
    if best_match_last:
        left, right = st.columns(2, gap="large")
        with left:
            _show_ranks(answer, best_match_last[-1])
        with right:
            _show_scores(answer, best_match_last[-1])
    final = [(passage.passage_id, answer.place_of(passage.passage_id)[1]) for passage in answer.passages]
    st.html(_table(answer, final, "fn-final"))
    st.caption(t("inspector_page.table_hint"))
    for n, search in enumerate(searches, 1):
        title = t("inspector_page.all_candidates", count=len(search.candidates), n=n, query=search.query)
        st.html(
            tag(
                "details",
                tag("summary", title),
                _table(answer, [(candidate.passage_id, candidate) for candidate in search.candidates]),
            )
        )


def _rerank_ranks(candidates: list[CandidateTrace]) -> dict[str, int]:
    scored = sorted(
        (candidate for candidate in candidates if candidate.rerank_score is not None),
        key=lambda candidate: -(candidate.rerank_score or 0),
    )
    return {candidate.passage_id: rank for rank, candidate in enumerate(scored, 1)}


def _table(answer: Answer, entries: list[tuple[str, CandidateTrace | None]], css: str = "") -> Html:
    passages = {passage.passage_id: passage for passage in answer.passages}
    reranked = _rerank_ranks([candidate for _, candidate in entries if candidate])
    rows = []
    for n, (passage_id, candidate) in enumerate(entries, 1):
        if candidate:
            scores = [
                _score_cell(candidate.keyword_score, candidate.keyword_rank),
                _score_cell(candidate.vector_score, candidate.vector_rank),
                _score_cell(candidate.fused_score, candidate.fused_rank),
                _score_cell(candidate.rerank_score, reranked.get(passage_id)),
            ]
        else:
            scores = ["–"] * 4
        cited = "".join(f"[{citation.n}]" for citation in answer.citations if citation.passage_id == passage_id)
        use = ""
        if cited:
            use = f"{t('inspector_page.cited')} {cited}"
        elif candidate and candidate.duplicate_of:
            use = f"= {candidate.duplicate_of}"
        chance = f"{candidate.chance:.3f}" if candidate and candidate.chance else "–"
        rows.append(
            [
                (candidate and candidate.rank) or n,
                _passage_cell(passage_id, candidate, passages.get(passage_id)),
                *scores,
                chance,
                _placed_by(answer, candidate),
                use,
            ]
        )
    stages = [f"{stage} ({t('inspector_page.rank_in_brackets')})" for stage in _stages()]
    return markup.table(
        [
            "#",
            t("inspector_page.passage"),
            *stages,
            t("inspector_page.chance"),
            t("inspector_page.placed_by"),
            t("inspector_page.use"),
        ],
        rows,
        f"fn-candidates {css}",
    )


def _placed_by(answer: Answer, candidate: CandidateTrace | None) -> str:
    if candidate is None or candidate.placed_by is None:
        return "–"
    searches = answer.trace.searches
    n = next(n for n, search in enumerate(searches, 1) if any(other is candidate for other in search.candidates))
    placing = term(candidate.placed_by, "placing")
    return f"{placing} ({t('inspector_page.in_search', n=n)})" if len(searches) > 1 else placing


def _stages() -> list[str]:
    return [
        t("inspector_page.keyword"),
        t("inspector_page.vector"),
        t("inspector_page.fusion"),
        t("inspector_page.rerank"),
    ]


def _passage_cell(passage_id: str, candidate: CandidateTrace | None, passage: Passage | None) -> Html:
    source = opening = ""
    if passage:
        source = passage.source
        opening = " ".join(passage.text.split())[:110]
    elif candidate:
        source = candidate.source
    return joined(
        [tag("span", f"{source} ({passage_id})", **{"data-passage": passage_id}), tag("div", opening, css="fn-quiet")]
    )


def _score_cell(score: float | None, rank: int | None) -> str:
    if score is None:
        return "–"
    return f"{score:.2f} ({rank})" if rank else f"{score:.2f}"


def _colour() -> dict[str, object]:
    return {"condition": {"test": "datum.cited", "value": "#2f8f88"}, "value": "#9aa3a7"}


def _show_ranks(answer: Answer, search: SearchTrace) -> None:
    cited = {citation.passage_id for citation in answer.citations}
    reranked = _rerank_ranks(search.candidates)
    points = [
        {"passage": candidate.passage_id, "stage": stage, "rank": rank, "cited": candidate.passage_id in cited}
        for candidate in search.candidates[:_CHARTED]
        for stage, rank in zip(
            _stages(),
            (candidate.keyword_rank, candidate.vector_rank, candidate.fused_rank, reranked.get(candidate.passage_id)),
            strict=True,
        )
        if rank
    ]
    scale = {
        "type": "log",
        "reverse": True,
        "domain": [1, max([10, *(int(str(point["rank"])) for point in points)])],
        "nice": False,
    }
    encoding = {
        "x": {"field": "stage", "type": "ordinal", "sort": _stages(), "title": None, "axis": {"labelAngle": 0}},
        "y": {
            "field": "rank",
            "type": "quantitative",
            "scale": scale,
            "axis": {"values": [1, 2, 3, 5, 10, 20, 50]},
            "title": t("inspector_page.rank"),
        },
        "detail": {"field": "passage"},
        "color": _colour(),
        "tooltip": [{"field": "passage"}, {"field": "rank"}],
    }
    if points:
        st.vega_lite_chart(points, {"mark": {"type": "line", "point": True}, "encoding": encoding, "height": 220})


def _show_scores(answer: Answer, search: SearchTrace) -> None:
    cited = {citation.passage_id for citation in answer.citations}
    bars = [
        {"passage": candidate.passage_id, "score": candidate.rerank_score, "cited": candidate.passage_id in cited}
        for candidate in search.candidates
        if candidate.rerank_score is not None
    ]
    across = {"type": "quantitative", "scale": {"domain": [0, 1]}}
    encoding = {
        "x": {"field": "score", "title": t("inspector_page.rerank_score"), **across},
        "y": {"field": "passage", "type": "nominal", "sort": None, "title": None},
        "color": _colour(),
    }
    if bars:
        st.vega_lite_chart(bars, {"mark": "bar", "encoding": encoding, "height": 220})
