"""Each candidate's rank at each stage of search, as a chart and a table."""

import streamlit as st

from pages.widgets import markup
from pages.widgets.markup import Html, joined, tag
from pages.widgets.words import t
from rag_core.models.reranker import probability
from rag_core.schemas import Answer, CandidateTrace, Passage, SearchTrace

_CHARTED = 10


def show(answer: Answer) -> None:
    searches = answer.trace.searches
    # The search that stood is the one whose order the answer has.
    first = [passage.passage_id for passage in answer.passages[:2]]
    stood = sorted(searches, key=lambda search: [each.passage_id for each in search.candidates[:2]] == first)
    traced = {each.passage_id: each for search in stood for each in search.candidates}
    st.subheader(t("Passages", "구절"), anchor=False)
    if stood:
        left, right = st.columns(2, gap="large")
        with left:
            _show_ranks(answer, stood[-1])
        with right:
            _show_scores(answer, stood[-1])
    st.html(_table(answer, [(each.passage_id, traced.get(each.passage_id)) for each in answer.passages], "fn-final"))
    st.caption(
        t(
            "A dash means that the stage did not see the passage. Its rerank score is that of its best sentence.",
            "줄표는 그 단계에서 다루지 않은 구절입니다. 재순위 점수는 그 구절에서 가장 좋은 문장의 점수입니다.",
        )
    )
    for n, search in enumerate(searches, 1):
        title = t(
            f"All {len(search.candidates)} candidates of search {n}: {search.query}",
            f"{n}번째 검색의 후보 {len(search.candidates)}개: {search.query}",
        )
        st.html(
            tag(
                "details",
                tag("summary", title),
                _table(answer, [(each.passage_id, each) for each in search.candidates]),
            )
        )


def _rerank_ranks(candidates: list[CandidateTrace]) -> dict[str, int]:
    scored = sorted(
        (each for each in candidates if each.rerank_score is not None), key=lambda each: -(each.rerank_score or 0)
    )
    return {each.passage_id: rank for rank, each in enumerate(scored, 1)}


def _table(answer: Answer, entries: list[tuple[str, CandidateTrace | None]], css: str = "") -> Html:
    passages, reranked = (
        {each.passage_id: each for each in answer.passages},
        _rerank_ranks([each for _, each in entries if each]),
    )
    rows = []
    for n, (name, each) in enumerate(entries, 1):
        pairs = (
            [
                (each.keyword_score, each.keyword_rank),
                (each.vector_score, each.vector_rank),
                (each.fused_score, each.fused_rank),
                (each.rerank_score, reranked.get(name)),
            ]
            if each
            else [(None, None)] * 4
        )
        cited = "".join(f"[{citation.n}]" for citation in answer.citations if citation.passage_id == name)
        use = (
            f"{t('cited', '인용')} {cited}" if cited else f"= {each.duplicate_of}" if each and each.duplicate_of else ""
        )
        rows.append([n, _named(name, each, passages.get(name)), *(_scored(*pair) for pair in pairs), use])
    stages = [f"{stage} ({t('rank', '순위')})" for stage in _stages()]
    return markup.table(["#", t("Passage", "구절"), *stages, t("Use", "쓰임")], rows, f"fn-candidates {css}")


def _stages() -> list[str]:
    return [t("Keyword", "키워드"), t("Vector", "벡터"), t("Fusion", "결합"), t("Rerank", "재순위")]


def _named(name: str, candidate: CandidateTrace | None, passage: Passage | None) -> Html:
    source = passage.source if passage else candidate.source if candidate else ""
    opening = " ".join(passage.text.split())[:110] if passage else ""
    return joined([tag("span", f"{source} ({name})", **{"data-passage": name}), tag("div", opening, css="fn-quiet")])


def _scored(score: float | None, rank: int | None) -> str:
    return "–" if score is None else f"{score:.2f} ({rank})" if rank else f"{score:.2f}"


def _colour() -> dict[str, object]:
    return {"condition": {"test": "datum.cited", "value": "#2f8f88"}, "value": "#9aa3a7"}


def _show_ranks(answer: Answer, search: SearchTrace) -> None:
    cited, reranked = {each.passage_id for each in answer.citations}, _rerank_ranks(search.candidates)
    points = [
        {"passage": each.passage_id, "stage": stage, "rank": rank, "cited": each.passage_id in cited}
        for each in search.candidates[:_CHARTED]
        for stage, rank in zip(
            _stages(),
            (each.keyword_rank, each.vector_rank, each.fused_rank, reranked.get(each.passage_id)),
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
            "title": t("Rank", "순위"),
        },
        "detail": {"field": "passage"},
        "color": _colour(),
        "tooltip": [{"field": "passage"}, {"field": "rank"}],
    }
    if points:
        st.vega_lite_chart(points, {"mark": {"type": "line", "point": True}, "encoding": encoding, "height": 220})


def _show_scores(answer: Answer, search: SearchTrace) -> None:
    cited = {each.passage_id for each in answer.citations}
    bars = [
        {"passage": each.passage_id, "score": each.rerank_score, "cited": each.passage_id in cited}
        for each in search.candidates
        if each.rerank_score is not None
    ]
    across = {"type": "quantitative", "scale": {"domain": [0, 1]}}
    encoding = {
        "x": {"field": "score", "title": t("Rerank score", "재순위 점수"), **across},
        "y": {"field": "passage", "type": "nominal", "sort": None, "title": None},
        "color": _colour(),
    }
    layers: list[dict[str, object]] = [{"mark": "bar", "encoding": encoding}]
    if (needed := answer.trace.evidence.get("needed_logit")) is not None:
        at = {"x": {"datum": probability(needed), **across}}
        words = t("declines below this", "이 아래면 거절")
        layers.append({"mark": {"type": "rule", "strokeDash": [4, 3], "color": "#c8493c"}, "encoding": at})
        layers.append(
            {"mark": {"type": "text", "text": words, "align": "left", "y": -8, "color": "#c8493c"}, "encoding": at}
        )
    if bars:
        st.vega_lite_chart(bars, {"layer": layers, "height": 220})
