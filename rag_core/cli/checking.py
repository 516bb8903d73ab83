"""`check`."""

import json
from pathlib import Path

import click

import rag_core
from rag_core.cli.batches import Row, read_rows
from rag_core.cli.reporting import ProgressLine, t


class Claim(Row):
    claim: str
    evidence: str | list[str]


@click.command(help=t("help.check"))
@click.option("--batch", required=True, type=click.Path(path_type=Path), help=t("help.check_batch"))
def check(batch: Path) -> None:

    from rag_core.guardrails import support
    from rag_core.models.checker import Entailer
    from rag_core.models.model_files import model_folder

    rows, settings = read_rows(batch, Claim), rag_core.Settings()
    entailer = Entailer(settings.checker, settings.runtime)
    model_folder(entailer.name, ProgressLine())
    for row in rows:
        verdict = support.check(
            row.claim, row.evidence if isinstance(row.evidence, str) else "\n".join(row.evidence), entailer
        )
        click.echo(
            json.dumps({"id": row.id, "supported": verdict.supported, "reason": verdict.reason}, ensure_ascii=False)
        )
