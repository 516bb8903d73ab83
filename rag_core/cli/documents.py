"""`add`, `list`, `remove` and `read`."""

import json
import sys
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

import rag_core
from rag_core.cli.reporting import ProgressLine, remark
from rag_core.errors import FootnoteError, ModelError, UnreadableFileError
from rag_core.schemas import DOCUMENT_CLASSES, AddResult, DocumentClass


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--collection", metavar="NAME", help="The collection to add to.")
@click.option("--class", "document_class", type=click.Choice(DOCUMENT_CLASSES), help="Whose words these are.")
@click.option("--title", help="The title by which answers credit it.")
@click.option("--author", help="Its author.")
@click.option("--year", type=click.IntRange(-9999, 9999), help="The year it was written.")
@click.option("--quick", is_flag=True, help="Return once keyword search works; vectors are filled in later.")
@click.option("--ray", metavar="ADDRESS", help="Parse and embed on this Ray cluster; `local` starts one here.")
def add(
    paths: tuple[str, ...],
    collection: str | None,
    document_class: DocumentClass | None,
    quick: bool,
    ray: str | None,
    **credits: Any,
) -> None:
    """Add files and folders, skipping what is unchanged."""
    library, progress = rag_core.Library(), ProgressLine()
    with nullcontext() if ray is None else rag_core.Cluster(ray) as cluster:
        results = library.add(
            paths,
            collection=collection,
            document_class=document_class,
            quick=True,
            on_progress=progress,
            cluster=cluster,
        )
        for result in results:
            report(result)
            if result.document_id and any(value is not None for value in credits.values()):
                library.describe(result.document_id, **credits)
        counts = Counter(result.status for result in results)
        click.echo(", ".join(f"{count} {status}" for status, count in counts.items()) or "No files found")
        if not quick:
            fill_vectors(library, cluster)
    if counts["failed"]:
        sys.exit(1)


def fill_vectors(library: "rag_core.Library", cluster: "rag_core.Cluster | None" = None) -> None:
    try:
        library.fill_vectors(ProgressLine(), cluster=cluster)
    except ModelError as error:
        raise FootnoteError(f"{error} The documents are stored, and searchable by keyword.") from error


def report(result: AddResult) -> None:
    if result.cause:
        remark(f"{result.source}: {'skipped' if result.status == 'skipped' else 'not added'}: {result.cause}")
    elif result.status != "unchanged":
        click.echo(f"{result.status} {result.document_id} {result.source}")
    for notice in result.notices:
        remark(f"{result.source}: {notice.message}")


@click.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print an array of objects.")
def list_documents(as_json: bool) -> None:
    """List the documents."""
    documents = rag_core.Library().documents()
    if as_json:
        click.echo(json.dumps([document.model_dump(mode="json") for document in documents], ensure_ascii=False))
        return
    if not documents:
        remark("There are no documents yet. Add some with `footnote add PATH`.")
        return
    rows = [("ID", "COLLECTION", "CLASS", "PASSAGES", "STATUS", "SOURCE")]
    rows += [(d.document_id, d.collection, d.document_class, str(d.passages), d.status, d.source) for d in documents]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


@click.command()
@click.argument("documents", metavar="DOCUMENT...", nargs=-1, required=True)
def remove(documents: tuple[str, ...]) -> None:
    """Erase documents, by id or by a source that names only one."""
    for document in rag_core.Library().remove(documents):
        click.echo(f"removed {document.document_id} {document.source}")
    remark("Past answers keep their quotes.")


@click.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
def read(file: Path) -> None:
    """Print a file's text as it would be indexed. Stores nothing."""
    from rag_core.library.preview import preview

    try:
        text, notices = preview(file, rag_core.Settings())
    except UnreadableFileError as error:
        raise FootnoteError(f"{file.name}: not read: {error}") from error
    click.echo(text)
    for notice in notices:
        remark(f"{file.name}: {notice.message}")
