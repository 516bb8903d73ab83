"""One answer's trace, from its route to its guardrails."""

from collections import Counter

import streamlit as st

from pages.widgets import markup
from pages.widgets.inspector import diagrams, ranking_table
from pages.widgets.markup import Html, tag
from pages.widgets.phrases import language, localised, t, term
from rag_core.messages import has
from rag_core.models.token_counts import estimate
from rag_core.schemas import Answer, Exchange, ModelCall, ReferenceTrace


def show(exchange: Exchange, answer: Answer) -> None:
    figures = {
        t("every_page.class"): t(f"routes.name_{answer.route.type}"),
        t("inspector_page.confidence"): f"{answer.route.confidence:.0%}",
        t("inspector_page.outcome"): term(answer.certainty or "small_talk", "outcome"),
        t("inspector_page.time"): t("inspector_page.seconds", seconds=answer.seconds),
    }
    markup.show_figures(figures)
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.subheader(t("inspector_page.workflow_path"), anchor=False)
        diagrams.show_workflow([step.name for step in answer.trace.steps])
    with right:
        _show_understanding(answer)
    _show_time(answer)
    if answer.trace.tool_calls:
        _show_tools(answer)
    if answer.passages:
        ranking_table.show(answer)
    if answer.trace.references and (answer.trace.references.parsed or answer.trace.references.edges):
        _show_references(answer.trace.references)
    if answer.trace.model_calls:
        _show_model(answer)
    _show_guardrails(answer)


def _bar(share: float, offset: float = 0) -> Html:
    return tag("div", tag("span", css="fn-bar", style=f"margin-left:{offset:.1%};width:{share:.1%}"), css="fn-track")


def _show_understanding(answer: Answer) -> None:
    trace = answer.trace
    st.subheader(t("inspector_page.question"), anchor=False)
    forms = {
        t("inspector_page.as_asked"): trace.question,
        t("inspector_page.standalone"): trace.standalone_question,
        t("inspector_page.rephrased"): trace.rephrased_question,
        t("inspector_page.wants"): trace.shape and term(trace.shape),
    }
    st.html(markup.table([], [(name, text or "–") for name, text in forms.items()]))
    st.subheader(t("every_page.class"), anchor=False)
    markup.show_text(localised(answer.route.reason), "fn-quiet")
    chances = sorted(trace.route_probabilities.items(), key=lambda pair: -pair[1])
    st.html(markup.table([], [(t(f"routes.name_{name}"), f"{chance:.2f}", _bar(chance)) for name, chance in chances]))
    if named := {name: value for name, value in trace.evidence.items() if has(f"inspector_page.signal_{name}")}:
        st.subheader(t("inspector_page.evidence"), anchor=False)
        st.html(markup.table([], [(term(name, "signal"), f"{value:.2f}") for name, value in named.items()]))


def _show_time(answer: Answer) -> None:
    st.subheader(t("inspector_page.time"), anchor=False)
    stages: Counter[str] = Counter()
    for search in answer.trace.searches:
        stages.update(search.seconds)
    timed = []
    clock = 0.0
    for step in answer.trace.steps:
        timed.append((term(step.name), clock, step.seconds))
        start = clock
        clock += step.seconds
        # If the stages add up to more than this step, later steps searched too, so they are not shown under it.
        if step.name == "search" and sum(stages.values()) <= step.seconds:
            for stage, seconds in stages.items():
                timed.append((f"\u2003↳ {term(stage)}", start, seconds))
                start += seconds
    total = max((start + seconds for _, start, seconds in timed), default=0) or 1
    rows = [(name, f"{seconds * 1000:,.0f} ms", _bar(seconds / total, start / total)) for name, start, seconds in timed]
    st.html(markup.table([], rows, "fn-waterfall"))


def _show_tools(answer: Answer) -> None:
    st.subheader(t("inspector_page.tools"), anchor=False)
    header = [t("inspector_page.tool"), t("inspector_page.asked_for"), t("inspector_page.passages_given"), ""]
    rows = [
        (term(call.tool), call.subject, f"{call.sources:,}", f"{call.seconds * 1000:,.0f} ms")
        for call in answer.trace.tool_calls
    ]
    st.html(markup.table(header, rows))


def _show_references(trace: ReferenceTrace) -> None:
    st.subheader(t("inspector_page.reference_graph"), anchor=False)
    flags = {
        t("inspector_page.fell_back"): trace.fallback,
        t("inspector_page.no_provision_found"): trace.no_provision,
        t("inspector_page.no_case_found"): trace.no_case,
    }
    facts = {
        t("inspector_page.references"): "; ".join(trace.parsed),
        t("inspector_page.search_held_to"): ", ".join(trace.constraints),
        t("answers.group_provision"): "; ".join(trace.provisions),
        t("answers.group_case"): ", ".join(trace.cases),
        t("inspector_page.best_similarity"): f"{trace.best_similarity:.2f}" if trace.best_similarity else "",
        t("inspector_page.flags"): ", ".join(name for name, is_set in flags.items() if is_set),
        t("inspector_page.errors"): " ".join(map(localised, filter(None, [trace.graph_error, trace.vector_error]))),
    }
    left, right = st.columns([3, 2], gap="large")
    with left:
        diagrams.show_neighbourhood(trace.edges)
    right.html(markup.table([], [(name, fact) for name, fact in facts.items() if fact]))


def _show_model(answer: Answer) -> None:
    """Shows each call: what was new in its prompt, what it cost, and the reply."""
    st.subheader(t("inspector_page.agent_s_steps"), anchor=False)
    places = {passage.passage_id: passage.place_in(language()) for passage in answer.passages}
    calls, rows = answer.trace.model_calls, []
    for n, call in enumerate(calls, 1):
        summary = tag("summary", t("inspector_page.sources_given", count=len(call.sources)))
        sources = [f"[{number}] {places.get(passage_id, passage_id)}" for number, passage_id in call.sources.items()]
        prompt = tag("details", summary, tag("div", call.prompt or "\n".join(sources), css="fn-text fn-prompt"))
        trimmed: list[str] = [tag("div", places.get(passage_id, passage_id)) for passage_id in call.trimmed]
        if call.turns_trimmed:
            trimmed.append(t("inspector_page.messages", count=call.turns_trimmed))
        tokens = f"{call.prompt_tokens:,} + {_reply_tokens(call):,}"
        reply = tag("div", call.reply, css="fn-text fn-prompt")
        rows.append((f"{n}. {term(call.purpose)}", prompt, markup.joined(trimmed) or "–", tokens, reply))
    total = f"{sum(call.prompt_tokens for call in calls):,} + {sum(map(_reply_tokens, calls)):,}"
    header = [
        t("inspector_page.step"),
        t("inspector_page.in_the_prompt"),
        t("inspector_page.trimmed"),
        t("inspector_page.tokens_in_and_out"),
        t("inspector_page.reply"),
    ]
    st.html(markup.table(header, [*rows, (t("inspector_page.in_all"), "", "", total, "")], "fn-calls"))


def _reply_tokens(call: ModelCall) -> int:
    return call.reply_tokens or estimate(call.reply)


def _show_guardrails(answer: Answer) -> None:
    rows: list[tuple[str, str, str]] = [
        (check.text, term(check.finding or check.support), localised(check.reason)) for check in answer.trace.checks
    ]
    if not rows:
        sentences = [sentence for sentence in answer.sentences if sentence.layout != "heading"]
        rows = [(sentence.text, term(sentence.support), "") for sentence in sentences[:30]]
    st.subheader(t("inspector_page.guardrails"), anchor=False)
    st.html(markup.table([t("inspector_page.sentence"), t("inspector_page.verdict"), t("inspector_page.why")], rows))
    st.html(tag("div", *(markup.notice(localised(notice.message)) for notice in answer.notices)))
