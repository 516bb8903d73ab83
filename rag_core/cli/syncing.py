"""`sync`."""

import sys
import time
from collections import Counter
from pathlib import Path

import click

import rag_core
from rag_core.cli.adding import fill_vectors, report, say_who_sees
from rag_core.cli.reporting import ProgressLine, remark, t
from rag_core.errors import FootnoteError
from rag_core.messages import say

_POLL_SECONDS = 2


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
    remark(say("commands.watching", folder=folder))
    said: list[object] = []
    try:
        while True:
            try:
                results = library.sync(folder, quick=quick, on_progress=ProgressLine())
                for result in (result for result in results if result not in said or not result.cause):
                    report(result)
                said = [*results]
            except FootnoteError as error:  # the folder may come back
                if said != [str(error)]:
                    remark(str(error))
                said = [str(error)]
            time.sleep(_POLL_SECONDS)
    except KeyboardInterrupt:
        sys.exit(0)
