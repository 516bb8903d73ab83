"""The `add`, `sync`, `list`, `remove`, `bin` and `read` commands."""

import json
import sys
import time
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

import rag_core
from rag_core.cli.reporting import ProgressLine, remark, t
from rag_core.errors import FootnoteError, ModelError, UnreadableFileError
from rag_core.messages import joined, say
from rag_core.schemas import DOCUMENT_CLASSES, AddResult, DocumentClass, Notice, ReadingReport

_POLL_SECONDS = 2


@click.command(help=t("help.add"))
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--collection", metavar="NAME", help=t("help.add_collection"))
@click.option("--class", "document_class", type=click.Choice(DOCUMENT_CLASSES), help=t("help.add_class"))
@click.option("--title", help=t("help.add_title"))
@click.option("--author", help=t("help.add_author"))
@click.option("--year", type=click.IntRange(-9999, 9999), help=t("help.add_year"))
@click.option("--quick", is_flag=True, help=t("help.add_quick"))
@click.option("--site", is_flag=True, help=t("help.add_site"))
@click.option("--limit", default=50, type=click.IntRange(1, 1000), help=t("help.add_limit"))
@click.option("--ray", metavar="ADDRESS", help=t("help.add_ray"))
def add(
    paths: tuple[str, ...],
    collection: str | None,
    document_class: DocumentClass | None,
    quick: bool,
    site: bool,
    limit: int,
    ray: str | None,
    **credits: Any,
) -> None:
    from rag_core.library.web.addresses import is_address

    sites = list(filter(is_address, paths)) if site else []
    if site and not sites:
        raise click.UsageError(t("help.site_needs_an_address"))
    library = rag_core.Library()
    progress = ProgressLine()
    with nullcontext() if ray is None else rag_core.Cluster(ray) as cluster:
        options: dict[str, Any] = {"collection": collection, "document_class": document_class, "on_progress": progress}
        results = library.add([path for path in paths if path not in sites], quick=True, cluster=cluster, **options)
        for address in sites:
            results += library.add_address(address, site=True, limit=limit, quick=True, **options)
        for result in results:
            report(result)
            if result.document_id and any(value is not None for value in credits.values()):
                library.describe(result.document_id, **credits)
        counts = Counter(result.status for result in results)
        click.echo(", ".join(f"{count} {status}" for status, count in counts.items()) or "No files found")
        say_who_sees(library, results)
        if not quick:
            fill_vectors(library, cluster)
    if counts["failed"]:
        sys.exit(1)


def say_who_sees(library: "rag_core.Library", results: list[AddResult]) -> None:
    """Says who can see each collection that got new documents.

    Anyone with an account can start a collection, so its name does not say whose it is.
    """
    from rag_core.server.access.permissions import Permissions

    permissions = Permissions(library)
    added = {result.document_id for result in results if result.status == "added"}
    if not added or not permissions.groups():
        return
    collections = {document.collection for document in library.documents() if document.document_id in added}
    for collection in sorted(collections):
        if people := permissions.of(collection):
            remark(say("commands.open_to", collection=collection, names=", ".join(people)))


def fill_vectors(library: "rag_core.Library", cluster: "rag_core.Cluster | None" = None) -> None:
    try:
        library.fill_vectors(ProgressLine(), cluster=cluster)
    except ModelError as error:
        raise FootnoteError(say("commands.stored_without_vectors", cause=error)) from error


def report(result: AddResult) -> None:
    if result.cause:
        key = "commands.skipped" if result.status == "skipped" else "commands.not_added"
        remark(say(key, source=result.source, cause=result.cause))
    elif result.status != "unchanged":
        click.echo(f"{result.status} {result.document_id} {result.source}")
    _remark_on(result.source, result.notices, result.report)


def _remark_on(source: str, notices: list[Notice], report: ReadingReport | None) -> None:
    lines = [notice.message for notice in notices]
    if report:
        lines += [warning.message for warning in report.warnings()]
        lines += report.facts()
    for line in lines:
        remark(joined([source, line], ": "))


@click.command("list", help=t("help.list_documents"))
@click.option("--json", "as_json", is_flag=True, help=t("help.as_json"))
def list_documents(as_json: bool) -> None:

    documents = rag_core.Library().documents()
    if as_json:
        click.echo(json.dumps([document.model_dump(mode="json") for document in documents], ensure_ascii=False))
        return
    if not documents:
        remark(say("commands.no_documents"))
        return
    rows = [("ID", "COLLECTION", "CLASS", "PASSAGES", "STATUS", "SOURCE")]
    rows += [
        (
            document.document_id,
            document.collection,
            document.document_class,
            str(document.passages),
            document.status,
            document.source,
        )
        for document in documents
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


@click.command(help=t("help.remove"))
@click.argument("documents", metavar="DOCUMENT...", nargs=-1, required=True)
@click.option("--earlier", is_flag=True, help=t("help.remove_earlier"))
def remove(documents: tuple[str, ...], earlier: bool) -> None:
    library = rag_core.Library()
    if not earlier:
        for document in library.remove(documents):
            click.echo(f"removed {document.document_id} {document.source}")
        return
    for revision in library.scope(documents=documents):
        count = library.erase_earlier(f"d{revision.document}")
        click.echo(f"removed {count} earlier of d{revision.document} {revision.source}")


@click.command("bin", help=t("help.bin"))
@click.option("--empty", is_flag=True, help=t("help.bin_empty"))
def show_bin(empty: bool) -> None:
    library = rag_core.Library()
    documents = library.empty_bin() if empty else library.bin()
    for document in documents:
        state = "removed" if empty else f"until {document.until:%Y-%m-%d}"
        click.echo(f"{state} {document.document_id} {document.source}")
    if not documents:
        remark(say("commands.bin_is_empty"))


@click.command(help=t("help.read"))
@click.argument("file", type=click.Path(path_type=Path, readable=False))
def read(file: Path) -> None:

    from rag_core.library.preview import preview
    from rag_core.library.sources import from_file

    try:
        text, notices, reading = preview(from_file(file), rag_core.Settings())
    except UnreadableFileError as error:
        raise FootnoteError(say("commands.not_read", name=file.name, cause=error)) from error
    click.echo(text)
    _remark_on(file.name, notices, reading)


@click.command(help=t("help.sync"))
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--collection", metavar="NAME", help=t("help.sync_collection"))
@click.option("--watch", is_flag=True, help=t("help.sync_watch"))
@click.option("--quick", is_flag=True, help=t("help.sync_quick"))
def sync(folder: Path, collection: str | None, watch: bool, quick: bool) -> None:

    library = rag_core.Library()
    results = library.sync(folder, collection=collection, quick=True, on_progress=ProgressLine())
    for result in results:
        report(result)
    counts = Counter(result.status for result in results)
    click.echo(", ".join(f"{count} {status}" for status, count in counts.items()) or "No files found")
    say_who_sees(library, results)
    if watch:
        _watch(library, folder, quick)
    elif not quick:
        fill_vectors(library)
    sys.exit(bool(counts["failed"]))


def _watch(library: "rag_core.Library", folder: Path, quick: bool) -> None:
    """Syncs a folder until it is interrupted. A problem that lasts from one sync to the next is reported once."""
    remark(say("commands.watching", folder=folder))
    last_reported: list[object] = []
    try:
        while True:
            try:
                results = library.sync(folder, quick=quick, on_progress=ProgressLine())
                for result in results:
                    if result not in last_reported or not result.cause:
                        report(result)
                last_reported = [*results]
            except FootnoteError as error:  # The folder may come back, so the watch goes on.
                if last_reported != [str(error)]:
                    remark(str(error))
                last_reported = [str(error)]
            time.sleep(_POLL_SECONDS)
    except KeyboardInterrupt:
        sys.exit(0)
