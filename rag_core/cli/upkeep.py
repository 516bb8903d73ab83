"""`backup`, `restore` and `doctor`."""

from pathlib import Path

import click

import rag_core
from rag_core.cli.reporting import remark
from rag_core.errors import FootnoteError


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def backup(file: Path) -> None:
    """Write the whole library to one file. The app may be running."""
    rag_core.Library().backup(file)
    click.echo(f"wrote {click.format_filename(file)} ({file.stat().st_size / 2**20:,.1f} MB)")


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--replace", is_flag=True, help="Set aside the library that is there now.")
def restore(file: Path, replace: bool) -> None:
    """Check a backup, and make it the library."""
    if aside := rag_core.Library.restore(file, replace=replace):
        remark(f"The library that was there is now in {aside}. Delete that folder once you are sure.")
    click.echo(f"restored {len(rag_core.Library().documents()):,} documents")


@click.command()
def doctor() -> None:
    """Check the store, the models, OCR and the language model, and say how to mend each."""
    from rag_core.serving.doctor import examine

    failed = []
    for finding in examine(rag_core.Settings()):
        click.echo(f"{finding.state:8}{finding.subject:16}{finding.message}")
        failed += [finding.subject] * (finding.state == "failed")
    if failed:
        raise FootnoteError(f"These need mending: {', '.join(failed)}.")
