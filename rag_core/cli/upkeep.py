"""`backup`, `restore` and `doctor`."""

from pathlib import Path

import click

import rag_core
from rag_core.cli.reporting import remark
from rag_core.errors import FootnoteError


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--despite-damage", is_flag=True, help="If originals are damaged, save the rest to a new file.")
def backup(file: Path, despite_damage: bool) -> None:
    """Write the whole library to one file. The app may be running."""
    damage = rag_core.Library().backup(file, despite_damage=despite_damage)
    click.echo(f"wrote {click.format_filename(file)} ({file.stat().st_size / 2**20:,.1f} MB)")
    _name(damage)


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--replace", is_flag=True, help="Set aside the library that is there now.")
@click.option("--despite-damage", is_flag=True, help="If originals are damaged, restore the rest.")
def restore(file: Path, replace: bool, despite_damage: bool) -> None:
    """Check a backup, and make it the library."""
    from rag_core.library.backups import damaged_originals

    if aside := rag_core.Library.restore(file, replace=replace, despite_damage=despite_damage):
        remark(f"The library that was there is now in {aside}. Delete that folder once you are sure.")
    library = rag_core.Library()
    click.echo(f"restored {len(library.documents()):,} documents")
    _name(damaged_originals(library.store) if despite_damage else [])


def _name(damage: list[str]) -> None:
    for each in damage:
        remark(f"Left out: {each}. The text that was read from it is kept.")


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
