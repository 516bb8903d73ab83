"""One answer's trace, from its route to its guardrails."""

import streamlit as st

from pages.widgets import candidates, diagrams, markup
from pages.widgets.markup import Html, tag
from pages.widgets.words import t
from rag_core.schemas import Answer, Exchange, ReferenceTrace

_MEASURES = {
    "chance": ("Chance that the best place answers", "가장 가까운 부분이 답일 확률"),
    "least_to_be_sure": ("… needed to be sure", "… 확신에 필요한 값"),
    "worth_showing": ("Chance that the documents bear on it", "문서가 질문과 관련될 확률"),
    "least_to_show": ("… needed not to decline", "… 답변에 필요한 값"),
    "place_share": ("The best passage's share of the ranking", "가장 좋은 구절의 비중"),
    "relevance": ("Reranker, on the best sentence", "가장 좋은 문장의 재순위 점수"),
    "mean_relevance": ("Reranker, on the best five", "상위 다섯 문장의 재순위 점수"),
    "top_closeness": ("Closeness in meaning", "의미 유사도"),
    "lead_coverage": ("Share of the question's terms in the best passage", "가장 좋은 구절의 질문 용어 포함 비율"),
    "words_elsewhere": ("Share of its terms that only other passages have", "다른 구절에만 있는 질문 용어 비율"),
    "quiz_doubt": (
        "The reranker's doubt, as far as it sounds like a quiz",
        "상식 문제에 가까운 만큼 반영한 재순위 모델의 의심",
    ),
    "word_missed": ("How much a word that the passage lacks matters", "구절에 없는 낱말의 중요도"),
    "unknown_name": ("It has a name that the passages lack", "구절에 없는 이름이 질문에 있음"),
    "question_length": ("Terms in the question (logarithm)", "질문의 용어 수(로그)"),
    "pointing": ("Answer finder, from −1 to 1", "정답 구간 확신도(−1~1)"),
    # In the traces of version 0.1.0.
    "best_logit": ("Best rerank logit", "최고 재순위 로짓"),
    "needed_logit": ("Logit below which it declines", "거절 기준 로짓"),
    "coverage": ("Share of the question's terms found", "질문 용어 포함 비율"),
    "closeness": ("Closeness in meaning", "의미 유사도"),
    "answer_margin": ("Answer span against no answer", "정답 구간 확신도"),
    "strength": ("Strength of evidence (below 0 declines)", "근거 강도(0 미만이면 거절)"),
}
_SEARCHING = ("search", "follow_names")
_OUTCOMES = {
    "sure": ("sure", "확실"),
    "unsure": ("unsure", "불확실"),
    "none": ("declined", "거절"),
    None: ("small talk", "잡담"),
}


def show(exchange: Exchange, answer: Answer) -> None:
    figures = {
        t("Class", "분류"): answer.route.type,
        t("Confidence", "확신도"): f"{answer.route.confidence:.0%}",
        t("Outcome", "결과"): t(*_OUTCOMES[answer.certainty]),
        t("Time", "시간"): f"{answer.seconds:.2f} s",
    }
    markup.show_figures(figures)
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.subheader(t("Path through the workflow", "작업 흐름의 경로"), anchor=False)
        diagrams.show_workflow([step.name for step in answer.trace.steps])
    with right:
        _show_understanding(answer)
    _show_time(answer)
    if answer.passages:
        candidates.show(answer)
    if answer.trace.references and (answer.trace.references.parsed or answer.trace.references.edges):
        _show_references(answer.trace.references)
    if answer.trace.model_calls:
        _show_model(answer)
    _show_guardrails(answer)


def _bar(share: float, offset: float = 0) -> Html:
    return tag("div", tag("span", css="fn-bar", style=f"margin-left:{offset:.1%};width:{share:.1%}"), css="fn-track")


def _show_understanding(answer: Answer) -> None:
    trace = answer.trace
    st.subheader(t("Question", "질문"), anchor=False)
    forms = {
        t("As asked", "원래 질문"): trace.question,
        t("Standalone", "독립 질문"): trace.standalone_question,
        t("Rephrased", "바꾼 질문"): trace.rephrased_question,
        t("Wants", "답의 형태"): trace.shape and trace.shape.replace("_", " "),
    }
    st.html(markup.table([], [(name, text or "–") for name, text in forms.items()]))
    st.subheader(t("Class", "분류"), anchor=False)
    markup.show_text(answer.route.reason, "fn-quiet")
    chances = sorted(trace.route_probabilities.items(), key=lambda pair: -pair[1])
    st.html(markup.table([], [(name, f"{p:.2f}", _bar(p)) for name, p in chances]))
    if trace.evidence:
        st.subheader(t("Evidence", "근거"), anchor=False)
        st.html(
            markup.table(
                [], [(t(*_MEASURES.get(name, (name, name))), f"{value:.2f}") for name, value in trace.evidence.items()]
            )
        )


def _show_time(answer: Answer) -> None:
    st.subheader(t("Time", "시간"), anchor=False)
    searches, timed, clock = list(answer.trace.searches), [], 0.0
    # The first search step may search several times. Each later one searches once.
    left = sum(step.name in _SEARCHING for step in answer.trace.steps)
    for step in answer.trace.steps:
        timed.append((step.name.replace("_", " "), clock, step.seconds))
        start, own = clock, []
        if step.name in _SEARCHING:
            left -= 1
            own, searches = searches[: len(searches) - left], searches[len(searches) - left :]
        for stage, seconds in (stage for search in own for stage in search.seconds.items()):
            timed.append((f"\u2003↳ {stage}", start, seconds))
            start += seconds
        clock += step.seconds
    total = max((start + seconds for _, start, seconds in timed), default=0) or 1
    st.html(
        markup.table(
            [],
            [
                (name, f"{seconds * 1000:,.0f} ms", _bar(seconds / total, start / total))
                for name, start, seconds in timed
            ],
            "fn-waterfall",
        )
    )


def _show_references(trace: ReferenceTrace) -> None:
    st.subheader(t("Reference graph", "참조 그래프"), anchor=False)
    flags = {
        t("fell back to all documents", "전체 문서로 확대"): trace.fallback,
        t("no provision found", "조문 없음"): trace.no_provision,
        t("no case found", "판례 없음"): trace.no_case,
    }
    facts = {
        t("References", "참조"): "; ".join(trace.parsed),
        t("Search held to", "검색 범위"): ", ".join(trace.constraints),
        t("Provisions", "조문"): "; ".join(trace.provisions),
        t("Cases", "판례"): ", ".join(trace.cases),
        t("Best similarity", "최고 유사도"): f"{trace.best_similarity:.2f}" if trace.best_similarity else "",
        t("Flags", "표시"): ", ".join(name for name, is_set in flags.items() if is_set),
        t("Errors", "오류"): " ".join(filter(None, [trace.graph_error, trace.vector_error])),
    }
    left, right = st.columns([3, 2], gap="large")
    with left:
        diagrams.show_neighbourhood(trace.edges)
    right.html(markup.table([], [(name, fact) for name, fact in facts.items() if fact]))


def _show_model(answer: Answer) -> None:
    st.subheader(t("The agent's steps", "에이전트의 단계"), anchor=False)
    places = {passage.passage_id: passage.place for passage in answer.passages}
    rows = [
        (
            f"{n}. {call.purpose}",
            markup.joined(
                tag("div", f"[{number}] {places.get(passage, passage)}")
                for number, passage in sorted(call.sources.items())
            ),
            markup.joined(
                [
                    *(tag("div", places.get(each, each)) for each in call.trimmed),
                    t(f"{call.turns_trimmed} messages", f"메시지 {call.turns_trimmed}개") * bool(call.turns_trimmed),
                ]
            )
            or "–",
            f"{call.prompt_tokens:,}",
            tag("div", call.reply, css="fn-text"),
        )
        for n, call in enumerate(answer.trace.model_calls, 1)
    ]
    st.html(
        markup.table(
            [
                t("Step", "단계"),
                t("In the prompt", "프롬프트에 넣은 구절"),
                t("Trimmed", "뺀 것"),
                t("Tokens", "토큰"),
                t("Reply", "응답"),
            ],
            rows,
        )
    )


def _show_guardrails(answer: Answer) -> None:
    rows: list[tuple[str, str, str]] = [(check.text, check.support, check.reason) for check in answer.trace.checks]
    rows = rows or [(each.text, str(each.support), "") for each in answer.sentences if each.layout != "heading"][:30]
    st.subheader(t("Guardrails", "검증"), anchor=False)
    st.html(markup.table([t("Sentence", "문장"), t("Verdict", "판정"), t("Why", "이유")], rows))
    if answer.notices:
        st.html(markup.table([t("Notice", "알림"), ""], [(notice.code, notice.message) for notice in answer.notices]))
