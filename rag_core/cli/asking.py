"""The `ask` command, and batches of JSON lines."""

import json
from pathlib import Path
from typing import Any, TypeVar

import click
from pydantic import BaseModel

import rag_core
from rag_core.cli import quick_start
from rag_core.cli.reporting import ProgressLine, described, remark, t
from rag_core.cli.saving import WordFile, save_as_word
from rag_core.errors import FootnoteError, InputError, cause_of
from rag_core.messages import known, say
from rag_core.reading.decoding import parse_rows
from rag_core.schemas import Answer, Turn, Within

_CLOSEST_SHOWN = 3


class Row(BaseModel):
    id: Any = None


R = TypeVar("R", bound=Row)


def read_rows(path: Path, shape: type[R]) -> list[R]:
    return parse_rows(read_file(path), str(path), shape)


def read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(say("library.cannot_read", path=path, cause=cause_of(error))) from error


class BatchQuestion(Row):
    question: str
    history: list[Turn] | None = None
    documents: list[str] | None = None
    """These document ids or sources take the place of `--document` for this question."""


@click.command(help=t("help.ask"))
@click.argument("question", required=False)
@click.option("--json", "as_json", is_flag=True, help=t("help.ask_json"))
@click.option("--collection", metavar="NAME", help=t("help.ask_collection"))
@click.option("--document", "documents", metavar="DOCUMENT", multiple=True, help=t("help.ask_document"))
@click.option("--batch", type=click.Path(path_type=Path), help=t("help.ask_batch"))
@click.option("--out", type=WordFile(), help=t("help.ask_out"))
def ask(
    question: str | None,
    as_json: bool,
    collection: str | None,
    documents: tuple[str, ...],
    batch: Path | None,
    out: Path | None,
) -> None:
    if (question is None) == (batch is None) or (batch and out):
        raise click.UsageError(t("help.question_or_batch"))
    rows = read_rows(batch, BatchQuestion) if batch else []
    within = Within(collection=collection, documents=documents or None)
    with quick_start.loading():
        library = rag_core.Library()
        assistant = rag_core.Assistant(library)
        if library.is_read_only:
            remark(say("commands.read_only", folder=library.settings.data))
        if library.scope(**within):
            assistant.warm_up(ProgressLine())
    if batch:
        _answer_batch(assistant, rows, within)
        return
    answer = assistant.ask(click.format_filename(question or ""), **within)
    if out:
        save_as_word(answer, out)
    if as_json:
        print_json(answer.model_dump(mode="json"))
    else:
        _print_answer(answer)


def _answer_batch(assistant: "rag_core.Assistant", rows: list[BatchQuestion], within: Within) -> None:
    """Prints a JSON line for each question. One that fails gets a line that says why, and the rest go on."""
    failures = []
    for n, row in enumerate(rows, 1):
        scope = within if row.documents is None else within | {"documents": row.documents}
        try:
            outcome = assistant.ask(row.question, row.history, **scope).model_dump(mode="json")
        except Exception as error:
            outcome = {"error": described(error)}
            failures.append((n, outcome["error"]))
        print_json({"id": row.id} | outcome)
    if failures:
        n, cause = failures[0]
        raise FootnoteError(say("commands.questions_failed", failed=len(failures), total=len(rows), n=n, cause=cause))


def print_json(value: object) -> None:
    click.echo(json.dumps(value, ensure_ascii=False))


def _print_answer(answer: Answer) -> None:
    if answer.trace.standalone_question and not answer.checked_by:
        remark(say("commands.searched_for", question=answer.trace.standalone_question))
    language = known(answer.trace.language)
    for notice in answer.notices:
        remark(say("answers.note", language, message=notice.message))
    click.echo(answer.answer)
    if answer.acts:
        click.echo(f"\n{say('answers.acts', language)}: {'; '.join(answer.acts)}")
    if answer.citations:
        click.echo(f"\n{say('answers.sources', language)}:")
        for group, citations in answer.grouped_citations().items():
            if group:
                click.echo(say(f"answers.group_{group}", language))
            for citation in citations:
                click.echo(" ".join(filter(None, [f"[{citation.n}]", citation.place_in(language), citation.address])))
    elif answer.refused and answer.passages:
        click.echo(f"\n{say('answers.closest_passages', language)}:")
        for passage in answer.passages[:_CLOSEST_SHOWN]:
            click.echo(f"- {passage.place_in(language)}: {' '.join(passage.text.split())[:160]}…")
