"""The `verify` and `check` commands."""

from pathlib import Path

import click

import rag_core
from rag_core.cli.asking import Row, print_json, read_rows
from rag_core.cli.reporting import ProgressLine, remark, t
from rag_core.cli.saving import WordFile, save_as_word
from rag_core.errors import InputError, UnreadableFileError
from rag_core.messages import known, say
from rag_core.schemas import Answer


@click.command(help=t("help.verify"))
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--collection", metavar="NAME", help=t("help.ask_collection"))
@click.option("--document", "documents", metavar="DOCUMENT", multiple=True, help=t("help.ask_document"))
@click.option("--out", type=WordFile(), help=t("help.verify_out"))
@click.option("--json", "as_json", is_flag=True, help=t("help.ask_json"))
def verify(file: Path, collection: str | None, documents: tuple[str, ...], out: Path | None, as_json: bool) -> None:
    from rag_core.library.preview import preview
    from rag_core.library.sources import from_file

    if out and out.exists() and file.exists() and out.samefile(file):
        raise click.UsageError(t("verifying.would_overwrite"))
    library = rag_core.Library()
    try:
        text, unread, _ = preview(from_file(file), library.settings)
    except UnreadableFileError as error:
        raise InputError(say("library.cannot_read", path=file, cause=error)) from error
    answer = rag_core.Assistant(library).verify(
        text, ProgressLine(), collection=collection, documents=documents or None
    )
    answer = answer.model_copy(update={"notices": [*unread, *answer.notices]})
    if out:
        save_as_word(answer, out)
    if as_json:
        print_json(answer.model_dump(mode="json"))
    else:
        _print_verdicts(answer)


def _print_verdicts(answer: Answer) -> None:
    from rag_core.quoting.verdicts import outcome_of, remark_on, tally

    signs = {"confirmed": "✓", "contradicted": "✗", "unconfirmed": "?", "not_found": "?", None: " "}
    language = known(answer.trace.language)
    for notice in answer.notices:
        remark(say("answers.note", language, message=notice.message))
    for sentence in answer.sentences:
        click.echo(f"{signs[outcome_of(sentence)]} {sentence.text}")
        for line in remark_on(sentence, answer, language):
            click.echo(f"    {line}")
    click.echo(f"\n{tally(answer, language)} {say(f'checks.checked_by_{answer.checked_by}', language)}")


class BatchClaim(Row):
    claim: str
    evidence: str | list[str]


@click.command(help=t("help.check"))
@click.option("--batch", required=True, type=click.Path(path_type=Path), help=t("help.check_batch"))
def check(batch: Path) -> None:
    from rag_core.guardrails.checker import Checker
    from rag_core.models.chat_model import ChatModel
    from rag_core.models.local_models import LocalModels

    rows = read_rows(batch, BatchClaim)
    settings = rag_core.Settings()
    checker = Checker(settings, LocalModels.chosen_in(settings), ChatModel(settings) if settings.llm else None)
    checker.fetch_model(ProgressLine())
    for row in rows:
        checked = checker.check_against(row.claim, [row.evidence] if isinstance(row.evidence, str) else row.evidence)
        print_json({"id": row.id, "supported": checked.is_confirmed, "reason": checked.reason})
