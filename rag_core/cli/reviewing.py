"""The `review` and `diff` commands."""

from pathlib import Path

import click

import rag_core
from rag_core.cli.reporting import ProgressLine, remark, t
from rag_core.cli.saving import check_folder_of, save
from rag_core.errors import InputError
from rag_core.messages import of_terminal, say
from rag_core.schemas import Review


@click.command(help=t("help.review"))
@click.argument("asked", metavar="QUESTION...", nargs=-1)
@click.option("--questions", "listed", type=click.Path(path_type=Path), metavar="FILE", help=t("help.review_questions"))
@click.option("--list", "shipped", type=click.Choice(["contracts", "leases", "policies"]), help=t("help.review_list"))
@click.option("--collection", metavar="NAME", help=t("help.ask_collection"))
@click.option("--document", "documents", metavar="DOCUMENT", multiple=True, help=t("help.ask_document"))
@click.option("--out", type=click.Path(path_type=Path, dir_okay=False), metavar="FILE", help=t("help.review_out"))
@click.option("--json", "as_json", is_flag=True, help=t("help.as_json"))
def review(
    asked: tuple[str, ...],
    listed: Path | None,
    shipped: str | None,
    collection: str | None,
    documents: tuple[str, ...],
    out: Path | None,
    as_json: bool,
) -> None:
    from rag_core.review.exports import exporter_for
    from rag_core.review.question_lists import questions_for

    if not (asked or listed or shipped):
        raise click.UsageError(t("reviews.no_questions"))
    questions = [*map(click.format_filename, asked), *_lines(listed)]
    if shipped:
        questions += questions_for(shipped, of_terminal())
    export = exporter_for(out.suffix) if out else None
    if out:
        check_folder_of(out)
    assistant = rag_core.Assistant(rag_core.Library())
    table = assistant.review(questions, ProgressLine(), collection=collection, documents=documents or None)
    cells = (cell for row in table.rows for cell in row.cells if cell)
    for message in dict.fromkeys(notice.message for cell in cells for notice in cell.notices):
        remark(message)
    if out and export:
        save(out, export(table, of_terminal()))
    if as_json:
        click.echo(table.model_dump_json())
    elif not out:
        _print_review(table)


@click.command(help=t("help.diff"))
@click.argument("old")
@click.argument("new", required=False)
@click.option("--json", "as_json", is_flag=True, help=t("help.as_json"))
def diff(old: str, new: str | None, as_json: bool) -> None:
    comparison = rag_core.Library().diff(old, new)
    if as_json:
        click.echo(comparison.model_dump_json())
        return
    if not comparison.changes:
        remark(say("versions.none", old=comparison.old, new=comparison.new))
    for change in comparison.changes:
        matters = ", ".join(say(f"versions.matter_{matter}") for matter in change.matters)
        click.echo(" · ".join(filter(None, [say(f"versions.{change.kind}"), change.heading, matters])))
        if change.old and change.kind != "moved":
            click.echo(f"- {_marked(change.old, change.old_marks, '[-', '-]')}")
        if change.new:
            sign = " " if change.kind == "moved" else "+"
            click.echo(f"{sign} {_marked(change.new, change.new_marks, '{+', '+}')}")
        click.echo()


def _marked(text: str, marks: list[tuple[int, int]], opening: str, closing: str) -> str:
    for start, end in reversed(marks):
        text = f"{text[:start]}{opening}{text[start:end]}{closing}{text[end:]}"
    return text


def _lines(path: Path | None) -> list[str]:
    from rag_core.reading.decoding import decode

    try:
        return decode(path.read_bytes()).splitlines() if path else []
    except OSError as error:
        raise InputError(say("reviews.not_read", path=path, cause=error.strerror)) from error


def _print_review(table: Review) -> None:
    from rag_core.review.cells import cells_of

    for row in table.rows:
        click.echo(row.source)
        for question, cell in zip(table.questions, cells_of(row, "en"), strict=True):
            page = say("answers.page", page=cell.page) if cell.page else ""
            facts = dict.fromkeys(filter(None, [cell.answer, cell.status_in("en"), page]))
            line = f"  {question} {' · '.join(facts)}"
            if cell.quote:
                line += f"\n    “{' '.join(cell.quote.split())}”"
            click.echo(line)
        click.echo()
