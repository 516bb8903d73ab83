"""The saved test cases, or a file of questions, run and compared with the previous run."""

import streamlit as st

from pages.widgets import markup, session, status
from pages.widgets.clicks import part
from pages.widgets.markup import joined, tag
from pages.widgets.phrases import localised, t, term
from rag_core.schemas import Case, Progress, Run
from rag_core.server.access.tokens import local_time


@st.fragment
@part
def show() -> None:
    from rag_core import evaluation  # it brings the whole workflow with it
    from rag_core.evaluation.runs import stamp_of

    saved = session.cases()
    file = st.file_uploader(
        t("inspector_page.questions_file"),
        ["jsonl"],
        key="questions",
    )
    name = file.name if file else ""
    cases = evaluation.parse_cases(file.getvalue(), file.name) if file else saved.all()
    if not cases:
        st.info(t("inspector_page.no_cases"))
        return
    if st.button(t("inspector_page.run_cases", count=len(cases)), type="primary", key="evaluate"):
        place = st.empty()

        def report(done: int, total: int) -> None:
            with place:
                status.show_progress(Progress(stage="asking", done=done, total=total))

        saved.add_run(evaluation.evaluate(session.current().assistant, cases, report), name)
        place.empty()
    if runs := saved.runs(name):
        markup.show_text(t("inspector_page.ran_at", when=local_time(runs[0].finished.timestamp())), "fn-quiet")
        if runs[0].stamp != stamp_of(session.current().library):
            markup.show_notice(t("inspector_page.stale"))
        _show_run(runs[0], runs[1] if len(runs) > 1 else None, cases)
    if not file:
        _show_cases(cases)


def _show_run(run: Run, previous: Run | None, cases: list[Case]) -> None:
    def shown(name: str, value: float) -> str:
        return t("inspector_page.seconds", seconds=value) if name == "median_seconds" else f"{value:.0%}"

    before = {
        name: t("inspector_page.was", value=shown(name, value))
        for name, value in (previous.figures if previous else {}).items()
    }
    markup.show_figures(
        {term(name, "figure"): shown(name, value) for name, value in run.figures.items()},
        [before.get(name, "") for name in run.figures],
    )
    asked = {(result.id, result.question) for result in run.results}
    if not_run := sum((case.id, case.question) not in asked for case in cases):
        markup.show_notice(t("inspector_page.not_yet_run", count=not_run))
    if unanswered := sum(result.model_failed for result in run.results):
        markup.show_notice(t("inspector_page.no_model_answered", count=unanswered, total=len(run.results)), "error")
    if rows := _changed_or_failing(run, previous, cases):
        names = ("changed_or_failing", "now", "answer_before", "answer_now")
        st.html(markup.table([t(f"inspector_page.{name}") for name in names], rows, "fn-results"))
    elif not (not_run or unanswered):
        markup.show_notice(t("inspector_page.every_case_passes"), "success")


def _changed_or_failing(run: Run, previous: Run | None, cases: list[Case]) -> list[list[str]]:
    """Returns a row for each case that has changed or fails, with the broken ones first and the mended ones last.

    An answer that was saved with its case was right at the time, so it can count as broken in its first run.
    """
    changes = {(result.id, passed) for result, _, passed in run.changes_since(previous)}
    saved_answers = {case.id: case.kept_answer for case in cases if case.kept_answer}
    answers_before = {result.id: result.answer for result in (previous.results if previous else [])} | saved_answers
    rows: dict[str, list[list[str]]] = {state: [] for state in ("broken", "fails", "mended")}
    for result in run.results:
        failed = [term(name, "figure") for name, passed in result.verdicts.items() if not passed]
        if failed:
            state = "broken" if (result.id, False) in changes or result.id in saved_answers else "fails"
        elif (result.id, True) in changes:
            state = "mended"
        else:
            continue
        why = (
            localised(result.error) if result.error else failed and t("inspector_page.not_met", names=", ".join(failed))
        )
        verdict = joined(
            [
                tag("span", t(f"inspector_page.{state}"), css=f"fn-state fn-{state}"),
                tag("div", why or "", css="fn-quiet"),
            ]
        )
        rows[state].append(
            [
                result.question,
                verdict,
                markup.rendered(answers_before.get(result.id, "")),
                markup.rendered(result.answer),
            ]
        )
    return [row for of_state in rows.values() for row in of_state]


def _show_cases(cases: list[Case]) -> None:
    with st.expander(t("inspector_page.the_saved_cases")):
        declines = t("inspector_page.should_be_declined")
        rows = [
            (
                case.question,
                ", ".join(dict.fromkeys(source.source for source in case.evidence)) if case.answerable else declines,
            )
            for case in cases
        ]
        st.html(markup.table([t("inspector_page.question"), t("inspector_page.source")], rows))
        names = {case.id: f"{case.question[:100]} ({case.id})" for case in cases}
        unwanted = st.multiselect(
            t("inspector_page.cases_to_delete"),
            list(names),
            format_func=lambda name: names.get(name, name),
            placeholder="",
        )
        if st.button(t("inspector_page.delete_them"), disabled=not unwanted):
            for name in unwanted:
                session.cases().delete(name)
            st.rerun()
