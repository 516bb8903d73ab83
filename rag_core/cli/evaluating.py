"""The `eval` command."""

import json
from pathlib import Path

import click

import rag_core
from rag_core.cli.asking import read_file
from rag_core.cli.reporting import ProgressLine, remark, t
from rag_core.errors import FootnoteError, InputError
from rag_core.messages import joined, say
from rag_core.schemas import Progress, Run


@click.command("eval", help=t("help.evaluate"))
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option("--need", metavar="FIGURE>=N", multiple=True, help=t("help.eval_need"))
@click.option("--user", default="", metavar="NAME", help=t("help.eval_user"))
@click.option("--json", "as_json", is_flag=True, help=t("help.eval_json"))
def evaluate(file: Path | None, need: tuple[str, ...], user: str, as_json: bool) -> None:

    from rag_core import evaluation

    try:
        evaluation.shortfalls({}, need)  # This checks the form of `--need` before the long run.
    except InputError as error:
        raise click.UsageError(str(error)) from error
    library = rag_core.Library()
    progress = ProgressLine()
    saved = library.cases(user)
    path = file / "questions.jsonl" if file and file.is_dir() else file
    cases = evaluation.parse_cases(read_file(path), str(path)) if path else saved.all()
    name = click.format_filename(path.resolve()) if path else ""
    previous = next(iter(saved.runs(name)), None)
    run = evaluation.evaluate(
        rag_core.Assistant(library),
        cases,
        lambda done, total: progress(Progress(stage="asking", done=done, total=total)),
    )
    saved.add_run(run, name)
    changes = run.changes_since(previous)
    figures = run.figures | {"broken": len({result.id for result, _, passed in changes if not passed})}
    if as_json:
        changed = [{"id": result.id, "verdict": verdict, "passed": passed} for result, verdict, passed in changes]
        report = {"figures": figures, "previous": previous.figures if previous else None, "changed": changed}
        click.echo(json.dumps(report | run.model_dump(mode="json"), ensure_ascii=False))
    else:
        _print_run(run, previous)
    if missed := evaluation.shortfalls(figures, need):
        raise FootnoteError("; ".join(missed))


def _print_run(run: Run, previous: Run | None) -> None:
    before = previous.figures if previous else {}
    click.echo(f"{'cases':15} {len(run.results)}")
    for name, value in run.figures.items():
        line = f"{name:15} {value:.3f}"
        if name in before:
            line += f"  (was {before[name]:.3f})"
        click.echo(line)
    for result, verdict, passed in run.changes_since(previous):
        click.echo(f"{'mended' if passed else 'broken'} {verdict}: {result.id} {result.question}")
    for result in run.results:
        if result.error:
            remark(joined([result.id, result.error], ": "))
    if failed := sum(result.model_failed for result in run.results):
        remark(say("inspector_page.no_model_answered", count=failed, total=len(run.results)))
