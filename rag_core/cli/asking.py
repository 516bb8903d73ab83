"""`ask`."""

import json
from pathlib import Path

import click

import rag_core
from rag_core.cli.batches import Row, read_rows
from rag_core.cli.reporting import ProgressLine, remark
from rag_core.errors import DocumentNotFoundError, InputError
from rag_core.schemas import Answer, Turn

_CLOSEST_SHOWN = 3
_GROUPS = {"provision": ("Provisions", "조문"), "case": ("Cases", "판례")}


class Question(Row):
    question: str
    history: list[Turn] | None = None
    documents: list[str] | None = None
    """Ids or sources. They take the place of `--document`."""


@click.command()
@click.argument("question", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print the whole answer as JSON.")
@click.option("--collection", metavar="NAME", help="Search only this collection.")
@click.option(
    "--document", "documents", metavar="DOCUMENT", multiple=True, help="Search only this document; repeatable."
)
@click.option(
    "--batch", type=click.Path(path_type=Path), help="Answer a file of JSON lines: id, question, history, documents."
)
def ask(
    question: str | None, as_json: bool, collection: str | None, documents: tuple[str, ...], batch: Path | None
) -> None:
    """Answer a question from the documents, with its sources."""
    if (question is None) == (batch is None):
        raise click.UsageError("Give either a QUESTION or --batch FILE.")
    rows = read_rows(batch, Question) if batch else [Question(question=click.format_filename(question or ""))]
    library = rag_core.Library()
    assistant = rag_core.Assistant(library)
    if library.is_read_only:
        remark(f"The data folder {library.settings.data} is read-only: questions are answered, and nothing is changed.")
    _check_documents(rows, batch, library, collection)
    if library.scope(collection=collection, documents=documents or None):
        assistant.warm_up(ProgressLine())
    for row in rows:
        within = (documents or None) if row.documents is None else row.documents
        answer = assistant.ask(row.question, row.history, collection=collection, documents=within)
        if batch or as_json:
            click.echo(
                json.dumps(({"id": row.id} if batch else {}) | answer.model_dump(mode="json"), ensure_ascii=False)
            )
        else:
            _print(answer)


def _check_documents(
    rows: list[Question], batch: Path | None, library: "rag_core.Library", collection: str | None
) -> None:
    """Before any answer, so that a long batch does not fail half-way."""
    for n, row in enumerate(rows, 1):
        try:
            if row.documents:
                library.scope(collection=collection, documents=row.documents)
        except DocumentNotFoundError as error:
            raise InputError(f"{batch}, row {n}: {error}") from error


def _print(answer: Answer) -> None:
    if answer.trace.standalone_question:
        remark(f"Searched for: {answer.trace.standalone_question}")
    for notice in answer.notices:
        remark(f"Note: {notice.message}")
    click.echo(answer.answer)
    is_korean = answer.trace.language == "ko"
    if answer.acts:
        click.echo(("\n관련 법령: " if is_korean else "\nActs: ") + "; ".join(answer.acts))
    if answer.citations:
        click.echo("\n출처:" if is_korean else "\nSources:")
        for group, citations in answer.grouped_citations().items():
            if group:
                click.echo(_GROUPS[group][is_korean])
            for citation in citations:
                click.echo(f"[{citation.n}] {citation.place}")
    elif answer.refused and answer.passages:
        click.echo("\n가장 가까운 구절:" if is_korean else "\nClosest passages:")
        for passage in answer.passages[:_CLOSEST_SHOWN]:
            click.echo(f"- {passage.place}: {' '.join(passage.text.split())[:160]}…")
