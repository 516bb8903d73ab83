"""The saved test cases, or a file of questions, run and compared with the previous run."""

import streamlit as st

from pages.widgets import markup, session, status
from pages.widgets.clicks import part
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
    if rows := _changed_or_failing(run, previous, cases):
        names = ("changed_or_failing", "verdict", "now", "answer_before", "answer_now")
        st.html(markup.table([t(f"inspector_page.{name}") for name in names], rows, "fn-results"))
    else:
        markup.show_notice(t("inspector_page.every_case_passes"), "success")


def _changed_or_failing(run: Run, previous: Run | None, cases: list[Case]) -> list[tuple[str, ...]]:
    """Returns a row for each verdict that has changed or fails, with the mended and broken ones first.

    An answer that was saved with its case was right at the time, so it can count as broken in its first run.
    """
    changed = {(result.id, name) for result, name, _ in run.changes_since(previous)}
    saved_answers = {case.id: case.kept_answer for case in cases if case.kept_answer}
    answers_before = {result.id: result.answer for result in (previous.results if previous else [])} | saved_answers
    rows = []
    for result in run.results:
        for name, passed in result.verdicts.items():
            has_changed = (result.id, name) in changed
            if passed and not has_changed:
                continue
            if passed:
                state = "mended"
            elif has_changed or result.id in saved_answers:
                state = "broken"
            else:
                state = "fails"
            answer_before = answers_before.get(result.id, "")
            answer_now = localised(result.error) if result.error else result.answer
            rows.append(
                (result.question, term(name, "figure"), t(f"inspector_page.{state}"), answer_before, answer_now)
            )
    return sorted(rows, key=lambda row: row[2] == t("inspector_page.fails"))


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
