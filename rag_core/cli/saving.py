"""Writes the file that `--out` names."""

from pathlib import Path
from typing import Any

import click

from rag_core.cli.reporting import t
from rag_core.errors import InputError
from rag_core.messages import say
from rag_core.schemas import Answer
from rag_core.whole_files import write_export


class WordFile(click.ParamType[Path]):
    """The name is checked before the work begins, so that none is lost to a slip in it."""

    name = "file"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        path = Path(value)
        if path.suffix.lower() != ".docx":
            self.fail(t("verifying.only_word"), param, ctx)
        check_folder_of(path)
        return path


def check_folder_of(path: Path) -> None:
    if not path.parent.is_dir():
        raise InputError(say("library.not_a_folder", folder=path.parent))


def save_as_word(answer: Answer, path: Path) -> None:
    from rag_core.quoting.word import as_word

    save(path, as_word(answer))


def save(path: Path, content: bytes) -> None:
    try:
        write_export(path, content)
    except OSError as error:
        raise InputError(say("reviews.not_written", path=path, cause=error.strerror)) from error
