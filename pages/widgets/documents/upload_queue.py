"""The uploads that wait or have failed, and the bin."""

import streamlit as st

from pages.widgets import markup, session, sharing
from pages.widgets.clicks import Click, button
from pages.widgets.markup import Html, tag
from pages.widgets.phrases import language, t
from rag_core.library.bin import DAYS_KEPT
from rag_core.messages import listed
from rag_core.schemas import Job

_WAITING_SHOWN = 8
_CLASH_CHOICES = ("replace", "replace_and_erase", "keep_both")


def act(click: Click) -> None:
    """Carries out a click on the queue. A click that names no job applies to all the failed jobs, or all the held."""
    visit = session.current()
    uploads = visit.library.uploads
    state = "failed" if click.action in ("retry", "dismiss") else "held"
    jobs = [job.job_id for job in uploads.jobs([click.on] if click.on else None) if job.state == state]
    if click.action == "retry":
        uploads.retry(click.on)
    elif click.action in ("dismiss", "cancel"):
        uploads.dismiss(jobs)
    elif click.action in _CLASH_CHOICES:
        uploads.decide(jobs, keep_both=click.action == "keep_both", erase_earlier=click.action == "replace_and_erase")
    visit.wake()


def html() -> Html:
    jobs = session.current().library.uploads.jobs()
    waiting = sorted((job for job in jobs if not job.is_finished), key=lambda job: job.state != "reading")
    to_decide = [job for job in jobs if session.current().rights.may_write(job.collection)]
    failed = [job for job in to_decide if job.cause]
    held = [job for job in to_decide if job.state == "held"]
    rows = [_choice(held, 0)] if len(held) > 1 else []
    rows += [_choice([job], job.job_id) for job in held]
    if waiting or failed:
        summary = tag("span", t("documents_page.queue", waiting=len(waiting), failed=len(failed)), css="fn-quiet")
        dismiss_all = button("dismiss", 0, t("documents_page.dismiss_all")) if len(failed) > 1 else ""
        rows.append(tag("li", summary, dismiss_all))
    states = {"waiting": t("documents_page.waiting"), "reading": t("documents_page.reading")}
    rows += [
        tag("li", tag("span", job.source), tag("span", states[job.state], css="fn-quiet"))
        for job in waiting[:_WAITING_SHOWN]
    ]
    rows += map(_failure, failed)
    return tag("ul", *rows, css="fn-queue", tabindex="0") if rows else Html()


def _choice(jobs: list[Job], on: int) -> Html:
    """Asks what to do with files whose names are taken. `on` is the job's id, or 0 for all the held jobs."""
    names = listed([job.source for job in jobs], language())
    clash = t("documents_page.name_clash", names=names, collection=sharing.label(jobs[0].collection))
    question = clash if on else t("documents_page.for_all", count=len(jobs))
    buttons = (button(name, on, t(f"documents_page.{name}")) for name in (*_CLASH_CHOICES, "cancel"))
    return tag("li", markup.notice(question), tag("span", *buttons, css="fn-row"))


def _failure(job: Job) -> Html:
    buttons = (button(name, job.job_id, t(f"documents_page.{name}")) for name in ("retry", "dismiss"))
    failure = t(
        "documents_page.not_added_to", source=job.source, collection=sharing.label(job.collection), cause=job.cause
    )
    cause = markup.notice(failure, "error")
    return tag("li", cause, tag("span", *buttons, css="fn-row"))


def show_bin() -> None:
    library = session.current().library
    if not (binned := library.bin()):
        return
    with st.expander(t("documents_page.bin", count=len(binned)), icon=":material/delete:"):
        markup.show_text(t("documents_page.bin_hint", days=DAYS_KEPT), "fn-quiet")
        header = [t("every_page.name"), t("every_page.collection"), t("documents_page.kept_until")]
        rows = [(gone.source, sharing.label(gone.collection), f"{gone.until:%Y-%m-%d}") for gone in binned]
        st.html(markup.table(header, rows))
        # The key names what was on show, so a click never erases a document that has arrived since.
        ids = [gone.document_id for gone in binned]
        if st.button(t("documents_page.empty_bin"), key=f"empty-bin-{hash(tuple(ids))}"):
            library.empty_bin(ids)
            st.rerun()
