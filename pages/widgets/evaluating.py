"""The saved test cases, or a file of questions, run and compared with the previous run."""

import streamlit as st

from pages.widgets import markup, services, status
from pages.widgets.clicks import part
from pages.widgets.words import counted, t
from rag_core.schemas import Case, Progress, Run

_FIGURES = {
    "found": ("Evidence found", "근거 검색"),
    "attempted": ("Attempted", "답변 시도"),
    "correct": ("Correct", "정답"),
    "declined": ("Rightly declined", "올바른 거절"),
    "median_seconds": ("Median time", "중간 응답 시간"),
}


@st.fragment
@part
def show() -> None:
    from rag_core import evaluation  # it brings the whole workflow with it

    saved = services.cases()
    file = st.file_uploader(
        t("A questions.jsonl, to run instead of the saved cases", "저장된 케이스 대신 실행할 questions.jsonl"),
        ["jsonl"],
        key="questions",
    )
    name, cases = (file.name, evaluation.parse_cases(file.getvalue(), file.name)) if file else ("", saved.all())
    if not cases:
        st.info(
            t(
                "No test cases yet. Mark an answer as right in the chat, or pick the source that it should have used.",
                "아직 테스트 케이스가 없습니다. 대화에서 답변에 ‘맞아요’를 누르거나 정답 출처를 골라 주세요.",
            )
        )
        return
    if st.button(f"{t('Run', '실행:')} {counted(len(cases), 'case', '케이스 {}개')}", type="primary", key="evaluate"):
        place = st.empty()

        def report(done: int, total: int) -> None:
            with place:
                status.show_progress(Progress(stage="asking", done=done, total=total))

        saved.add_run(evaluation.evaluate(services.current().assistant, cases, report), name)
        place.empty()
    if runs := saved.runs(name):
        _show_run(runs[0], runs[1] if len(runs) > 1 else None)
    if not file:
        _show_cases(cases)


def _show_run(run: Run, previous: Run | None) -> None:
    def shown(name: str, value: float) -> str:
        return f"{value:.2f} s" if name == "median_seconds" else f"{value:.0%}"

    before = {
        name: t(f"was {shown(name, value)}", f"이전 {shown(name, value)}")
        for name, value in (previous.figures if previous else {}).items()
    }
    markup.show_figures(
        {t(*_FIGURES[name]): shown(name, value) for name, value in run.figures.items()},
        [before.get(name, "") for name in run.figures],
    )
    changed = {(result.id, name) for result, name, _ in run.changes_since(previous)}
    rows = [
        (
            result.question,
            t(*_FIGURES[name]),
            t("mended", "고쳐짐")
            if passed
            else t("broken", "깨짐")
            if (result.id, name) in changed
            else t("fails", "실패"),
            result.error or "",
        )
        for result in run.results
        for name, passed in result.verdicts.items()
        if (result.id, name) in changed or not passed
    ]
    if rows:
        st.html(
            markup.table(
                [
                    t("Cases that changed or fail", "바뀌었거나 실패한 케이스"),
                    t("Verdict", "판정"),
                    t("Now", "현재"),
                    "",
                ],
                sorted(rows, key=lambda row: row[2] == t("fails", "실패")),
            )
        )
    else:
        markup.show_notice(t("Every case passes.", "모든 케이스가 통과했습니다."), "success")


def _show_cases(cases: list[Case]) -> None:
    with st.expander(t("The saved cases", "저장된 케이스")):
        declines = t("should be declined", "거절해야 함")
        rows = [
            (
                case.question,
                ", ".join(dict.fromkeys(each.source for each in case.evidence)) if case.answerable else declines,
            )
            for case in cases
        ]
        st.html(markup.table([t("Question", "질문"), t("Source", "출처")], rows))
        names = {case.id: f"{case.question[:100]} ({case.id})" for case in cases}
        unwanted = st.multiselect(
            t("Cases to delete", "삭제할 케이스"),
            list(names),
            format_func=lambda name: names.get(name, name),
            placeholder="",
        )
        if st.button(t("Delete them", "삭제"), disabled=not unwanted):
            for name in unwanted:
                services.cases().delete(name)
            st.rerun()
