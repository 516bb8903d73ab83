"""The `backup`, `restore` and `doctor` commands."""

from pathlib import Path

import click

import rag_core
from rag_core.cli.reporting import remark, t
from rag_core.errors import FootnoteError
from rag_core.messages import of_terminal, say, translated


@click.command(help=t("help.backup"))
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--despite-damage", is_flag=True, help=t("help.backup_despite_damage"))
def backup(file: Path, despite_damage: bool) -> None:

    damage = rag_core.Library().backup(file, despite_damage=despite_damage)
    click.echo(f"wrote {click.format_filename(file)} ({file.stat().st_size / 2**20:,.1f} MB)")
    _report_damage(damage)


@click.command(help=t("help.restore"))
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--replace", is_flag=True, help=t("help.restore_replace"))
@click.option("--despite-damage", is_flag=True, help=t("help.restore_despite_damage"))
@click.option("--old-access", is_flag=True, help=t("help.restore_old_access"))
def restore(file: Path, replace: bool, despite_damage: bool, old_access: bool) -> None:

    from rag_core.library.backups import damaged_originals

    old_library_folder = rag_core.Library.restore(
        file,
        replace=replace,
        despite_damage=despite_damage,
        old_access=old_access,
        on_notice=lambda notice: remark(notice.message),
    )
    if old_library_folder:
        remark(say("commands.old_library", folder=old_library_folder))
    library = rag_core.Library()
    click.echo(f"restored {len(library.documents()):,} documents")
    if despite_damage:
        _report_damage(damaged_originals(library.store))


def _report_damage(damage: list[str]) -> None:
    for cause in damage:
        remark(say("commands.left_out", cause=cause))


@click.command(help=t("help.doctor"))
def doctor() -> None:

    from rag_core.server.doctor import examine

    failed = []
    for finding in examine(rag_core.Settings()):
        click.echo(f"{finding.state:8}{finding.subject:16}{translated(finding.message, of_terminal())}")
        if finding.state == "failed":
            failed.append(finding.subject)
    if failed:
        raise FootnoteError(say("commands.need_mending", names=", ".join(failed)))
