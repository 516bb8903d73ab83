"""`python -m benchmarks SET...` measures Footnote beside two stock pipelines. docs/speed.md describes the parts."""

import platform
import tempfile
from pathlib import Path

import click

from benchmarks.busy import busy
from benchmarks.comparing import adding, answers
from benchmarks.first_word import first_word
from benchmarks.on_ray import on_ray
from benchmarks.scale import scale
from benchmarks.sets import Set
from benchmarks.starting import contending, starting
from rag_core import Settings
from rag_core.models.backends.runtime import CORES, device

PARTS = {
    "adding": adding,
    "answers": answers,
    "starting": starting,
    "first-word": first_word,
    "contending": contending,
    "busy": busy,
    "scale": scale,
    "ray": on_ray,
}


@click.command()
@click.argument("sets", metavar="SET...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--part",
    "parts",
    multiple=True,
    type=click.Choice(list(PARTS)),
    help="Repeatable. Default: all but contending and ray.",
)
@click.option("--limit", default=60, show_default=True, type=click.IntRange(1), help="Questions from each set.")
@click.option("--work", type=click.Path(path_type=Path), help="Keep the libraries here between runs.")
def main(sets: tuple[Path, ...], parts: tuple[str, ...], limit: int, work: Path | None) -> None:
    """A SET is a folder with docs/ and questions.jsonl. Unless asked for, busy and scale run on the last alone."""
    if Settings().database_url or Settings().store_url:
        raise click.UsageError("Unset FOOTNOTE_DATABASE_URL and FOOTNOTE_STORE_URL: it would fill that library.")
    for folder in sets:
        for path in (folder / "docs", folder / "questions.jsonl"):
            if not path.exists():
                raise click.UsageError(f"{path} is missing.")
    click.echo(f"{platform.system()} {platform.machine()}, {CORES} cores, models on {device()}")
    with tempfile.TemporaryDirectory() as scratch:
        for folder in sets:
            dataset = Set(folder.resolve(), (work or Path(scratch)).resolve() / folder.resolve().name, limit)
            dataset.work.mkdir(parents=True, exist_ok=True)
            default_parts = ["adding", "answers", "starting", "first-word"]
            if folder == sets[-1]:
                default_parts += ["busy", "scale"]
            for part in parts or default_parts:
                click.echo(f"\n{dataset.folder.name}, {part}")
                for line in PARTS[part](dataset):
                    click.echo(f"  {line}")


if __name__ == "__main__":
    main()
