"""Inspector: how an answer was made, from its own trace."""

import streamlit as st

from pages.widgets import conversation, markup
from pages.widgets.markup import Html, tag
from rag_core.schemas import Answer, CandidateTrace, SearchTrace

MEASURES = {
    "best_logit": "Best rerank logit",
    "coverage": "Share of the question's terms found",
    "closeness": "Closeness in meaning",
    "answer_margin": "Answer span against no answer",
    "strength": "Strength of evidence (below 0 declines)",
}


def bar(share: float) -> Html:
    return tag("span", css="fn-bar", style=f"width: {share * 9:.2f}rem")


def show_route(answer: Answer) -> None:
    st.subheader("Route", anchor=False)
    markup.show_text(answer.route.reason, "fn-quiet")
    chances = sorted(answer.trace.route_probabilities.items(), key=lambda pair: -pair[1])
    st.html(markup.table(["Class", "Probability", ""], [(name, f"{p:.2f}", bar(p)) for name, p in chances]))
    if answer.trace.evidence:
        rows = [(MEASURES.get(name, name), f"{value:.2f}") for name, value in answer.trace.evidence.items()]
        st.html(markup.table(["Evidence", ""], rows))


def show_steps(answer: Answer) -> None:
    st.subheader("Steps", anchor=False)
    searches = iter(answer.trace.searches)
    timed = []
    for step in answer.trace.steps:
        timed.append((step.name.replace("_", " "), step.seconds))
        if step.name == "search" and (search := next(searches, None)):
            timed += [(f"\u2003↳ {stage}", seconds) for stage, seconds in search.seconds.items()]
    rows = [(name, f"{seconds * 1000:,.0f} ms", bar(seconds / answer.seconds)) for name, seconds in timed]
    st.html(markup.table(["Step", "Time", ""], rows))


def show_search(answer: Answer, search: SearchTrace) -> None:
    st.subheader("Passages", anchor=False)
    markup.show_text(f"Searched for: {search.query}", "fn-quiet")
    header = ["#", "Passage", "Keyword (rank)", "Vector (rank)", "Fused", "Rerank", "Use"]
    st.html(markup.table(header, [candidate_row(n, each, answer) for n, each in enumerate(search.candidates, 1)]))
    st.caption("A dash means that the stage did not see the passage. Reranking stops once a passage is clearly right.")


def candidate_row(rank: int, candidate: CandidateTrace, answer: Answer) -> list[object]:
    passage = next((each for each in answer.passages if each.passage_id == candidate.passage_id), None)
    opening = " ".join(passage.text.split())[:110] if passage else ""
    cited = "".join(f"[{each.n}]" for each in answer.citations if each.passage_id == candidate.passage_id)
    return [
        rank,
        markup.joined([f"{candidate.source} ({candidate.passage_id})", tag("div", opening, css="fn-quiet")]),
        scored(candidate.keyword_score, candidate.keyword_rank),
        scored(candidate.vector_score, candidate.vector_rank),
        scored(candidate.fused_score),
        scored(candidate.rerank_score),
        f"cited {cited}" if cited else f"same as {candidate.duplicate_of}" if candidate.duplicate_of else "",
    ]


def show_model(answer: Answer) -> None:
    st.subheader("Language model", anchor=False)
    calls = [
        (
            call.purpose,
            ", ".join(f"[{n}] {passage}" for n, passage in sorted(call.sources.items())),
            call.prompt_tokens,
            call.reply,
        )
        for call in answer.trace.model_calls
    ]
    st.html(markup.table(["Step", "Passages in the prompt", "Tokens", "Reply"], calls))
    checks = [
        (check.text, ", ".join(map(str, check.markers)), check.support, check.reason) for check in answer.trace.checks
    ]
    if checks:
        st.html(markup.table(["Sentence", "Its markers", "Verdict", "Why"], checks))


def scored(score: float | None, rank: int | None = None) -> str:
    return "–" if score is None else f"{score:.2f} ({rank})" if rank else f"{score:.2f}"


def main() -> None:
    st.title("Inspector", anchor=False)
    chat = conversation.current()
    if not chat.exchanges:
        st.info("Ask a question in the chat, then come here to see how its answer was made.")
        return
    labels = [f"{n}. {question[:120]}" for n, (question, _) in enumerate(chat.exchanges, 1)]
    answer = chat.exchanges[labels.index(st.selectbox("Question", labels, index=chat.selected))][1]
    figures = {
        "Route": answer.route.type,
        "Confidence": f"{answer.route.confidence:.0%}",
        "Outcome": "declined" if answer.refused else "answered",
        "Time": f"{answer.seconds:.2f} s",
    }
    for column, (name, value) in zip(st.columns(len(figures)), figures.items(), strict=True):
        column.metric(name, value, border=True)
    left, right = st.columns(2, gap="large")
    with left:
        show_route(answer)
    with right:
        show_steps(answer)
    if answer.trace.model_calls:
        show_model(answer)
    for search in answer.trace.searches:
        show_search(answer, search)


main()
